/* Words that a model treats alike have embeddings that point the same way:
 *
 *     similarity(a, b) = a · b / (|a| |b|),  the cosine of the angle between them */
#ifndef NN_INSPECT_NEIGHBOURS_H
#define NN_INSPECT_NEIGHBOURS_H

#include "nn/translator/translator.h"

typedef struct {
    int id;
    float similarity; /* from -1 to 1 */
} nn_neighbour;

/* The `count` tokens nearest to token `id` in that side's embedding, nearest first: an array of
 * nn_neighbour, for g_array_unref. It leaves out the token itself and the special ones. The table
 * is the one that the tape shows the model looking tokens up in. This resets the tape. */
GArray *nn_neighbours(const nn_translator *translator, nn_side side, int id, int count);

#endif
