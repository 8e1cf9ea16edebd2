/* The longest batch would set a training's peak memory. So a batch that costs too much is worked
 * through in pieces, one after another, and their gradients add up. */
#ifndef NN_TRAIN_PARALLEL_PIECES_H
#define NN_TRAIN_PARALLEL_PIECES_H

#include "nn/translator/dataset.h"

/* The most that the pieces in hand at one time may cost: a little more than a typical batch, or
 * more yet for a model so small that it is cheap, but never more than fits in memory. */
double nn_most_cost(const nn_translator *translator, const nn_dataset *dataset);

/* Into how many pieces these examples must be cut, for none to cost more than that. */
int nn_count_pieces(int count, const nn_example examples[], double most_cost);

#endif
