/* Training shows a pair of prose a little differently in each epoch. The word table links words of
 * the source to words of the target, and a link is changed on both sides at once:
 *
 *     我有三本书。        I have three books .
 *     我有<number>本书。  I have <number> books .    few pairs have real numbers or foreign words
 *     我有三个姐妹。      I have three sisters .     with --swap: rare words get more sentences
 *     我有三本书          I have three books .       people leave the stop off
 */
#ifndef NN_TRANSLATOR_VARIATIONS_H
#define NN_TRANSLATOR_VARIATIONS_H

#include "nn/translator/translator.h"

typedef struct nn_variations nn_variations;

/* The examples must outlive it. */
nn_variations *nn_variations_new(const nn_translator *translator, const nn_example examples[],
                                 int count);
void nn_variations_free(nn_variations *variations);

/* A variation of that example. Free its two sentences with nn_sentence_free. */
nn_example nn_vary(const nn_variations *variations, int example, ag_random *random);

#endif
