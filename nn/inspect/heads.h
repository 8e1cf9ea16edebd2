/* A Transformer attends to the source in each layer and head. A reading has the top layer's mean.
 */
#ifndef NN_INSPECT_HEADS_H
#define NN_INSPECT_HEADS_H

#include "nn/inspect/reading.h"

/* In place of a number, which counts from 0. */
enum { NN_TOP_LAYER = -1, NN_MEAN_OF_HEADS = -1, NN_EVERY = -2 };

/* Sets the reading's `heads`, which pictures and pages then show in place of its attention.
 * An NN_ERROR_USAGE if the tape shows no such layer or head. */
bool nn_reading_add_heads(nn_reading *reading, const nn_model *model, int layer, int head,
                          GError **error);

#endif
