/* The weights that belong to single words: an embedding's rows, an output layer's columns. They can
 * be started from another model's, or from word vectors. No layer has code for this. */
#ifndef NN_TRANSLATOR_WORD_WEIGHTS_H
#define NN_TRANSLATOR_WORD_WEIGHTS_H

#include "nn/text/vectors.h"
#include "nn/translator/translator.h"

/* Gives each parameter the numbers of the parent's that has its name, word by word. A new word
 * starts as <unk> plus its own random start. An NN_ERROR_USAGE if one of the parent's has no place.
 */
bool nn_copy_weights(const nn_translator *translator, const nn_translator *parent, GError **error);

/* Reads the vectors into that side's embedding, all scaled by one factor to the size of its present
 * numbers. Narrower ones fill the first columns. The tokens of `keep`, which may be NULL, keep
 * their rows. Returns how many tokens got a vector, or -1. */
int nn_load_embeddings(const nn_translator *translator, nn_side side, nn_vectors *vectors,
                       const nn_vocab *keep, GError **error);

#endif
