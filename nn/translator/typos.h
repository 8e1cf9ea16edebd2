/* To correct spelling, a model must learn which words exist. From a few misspellings of each, it
 * mostly learns to copy. So training makes up more, by mistyping the targets. */
#ifndef NN_TRANSLATOR_TYPOS_H
#define NN_TRANSLATOR_TYPOS_H

#include "nn/translator/translator.h"

/* The target as a source, with a few letters left out, added, replaced or swapped with the next.
 * Free it with nn_sentence_free. */
nn_sentence nn_mistype(const nn_translator *translator, nn_sentence target, ag_random *random);

#endif
