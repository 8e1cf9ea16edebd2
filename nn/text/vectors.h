/* Word vectors that were trained elsewhere, in the text format of word2vec, fastText and GloVe:
 *
 *     400000 3                 the count and the width; GloVe has no such line
 *     the 0.418 0.249 -0.412
 *
 * Such files are large, so they are read once, and only a vocabulary's own words are kept. */
#ifndef NN_TEXT_VECTORS_H
#define NN_TEXT_VECTORS_H

#include "nn/text/vocab.h"

typedef struct {
    int width;

    /* nn_vectors_read sets these. */
    float *rows;    /* [vocabulary, width] */
    bool *found;    /* [vocabulary] */
    char *checksum; /* SHA-256 of the lines that were taken */

    char *name, *first_line; /* private, like the reader */
    struct nn_line_reader *reader;
} nn_vectors;

/* Reads as far as the width. The path is as in lines.h. */
nn_vectors *nn_vectors_open(const char *path, GError **error);

/* Reads the rest. A token gets the vector of its own spelling, or else the first in another case.
 * It is an error if no token gets one. */
bool nn_vectors_read(nn_vectors *vectors, const nn_vocab *vocab, GError **error);

void nn_vectors_free(nn_vectors *vectors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_vectors, nn_vectors_free)

#endif
