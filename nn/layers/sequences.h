/* A batch of sentences of different lengths, without padding.
 *
 * Each token is one row. The rows go by time, and within a time by sentence, longest first:
 *
 *     sentences   a0 a1        rows   b0 a0 c0 | b1 a1 | b2
 *                 b0 b1 b2
 *                 c0
 *
 * So a layer that treats all tokens alike sees one matrix, and a time step is one slice of it. */
#ifndef NN_LAYERS_SEQUENCES_H
#define NN_LAYERS_SEQUENCES_H

#include "autograd/autograd.h"

/* Lives as long as the tape's tensors. */
typedef struct {
    int batch, steps; /* the number of sentences, and the longest one's length */
    int *length;      /* [batch] */
    int *order;       /* [batch]: the sentences' numbers, longest first */
    int *rank;        /* [batch]: each sentence's place in that order */
    int *first_row;   /* [steps + 1]: where each time step begins */

    ag_tensor *places; /* [tokens]: each row's place in a [batch, steps] grid, read row by row */
} nn_packing;

typedef struct {
    ag_tensor *rows; /* [tokens, ...] */
    const nn_packing *packing;
} nn_sequences;

/* A single token of each sentence, as in a step of a search, needs no packing. */
static inline nn_sequences nn_one_token_each(ag_tensor *rows)
{
    return (nn_sequences){rows, NULL};
}

typedef struct {
    const int *ids;
    int length; /* at least 1 */
} nn_sentence;

/* The sentences' ids: rows is [tokens]. */
nn_sequences nn_pack_sentences(int batch, const nn_sentence sentences[]);

/* From [batch, time, ...], leaving out whatever lies past each length. */
nn_sequences nn_pack(ag_tensor *padded, const int lengths[]);

/* To [batch, steps, ...], with zeros past each length. */
ag_tensor *nn_unpack(nn_sequences sequences);

/* The reverse: from [batch, steps, ...], rows that are packed like those of `sequences`. */
ag_tensor *nn_pack_like(nn_sequences sequences, ag_tensor *padded);

/* [tokens]: each token's position in its sentence. */
ag_tensor *nn_token_positions(const nn_packing *packing);

/* [batch, steps]: 1 at real tokens and 0 at padding. */
ag_tensor *nn_padding_mask(const nn_packing *packing);

/* The same sentences with other rows, such as a layer's output. */
static inline nn_sequences nn_with_rows(nn_sequences sequences, ag_tensor *rows)
{
    return (nn_sequences){rows, sequences.packing};
}

/* The row of a sentence's token. */
static inline int nn_row(const nn_packing *packing, int sentence, int time)
{
    return packing->first_row[time] + packing->rank[sentence];
}

#endif
