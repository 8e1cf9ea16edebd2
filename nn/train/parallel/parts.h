/* A batch's gradient is the sum of its parts' gradients, each weighed by its share of the target
 * tokens. So a batch can be worked through a part at a time, or by several threads or machines at
 * once. */
#ifndef NN_TRAIN_PARALLEL_PARTS_H
#define NN_TRAIN_PARALLEL_PARTS_H

#include "nn/train/trainer.h"

/* Adds the gradient of the pairs first, first + stride, ... to the parameters, and returns their
 * share of the batch's loss. With 0 and 1 that is the whole batch.
 *
 * The longest batch sets a training's peak memory, so pairs that cost more than
 * trainer->most_cost go in several parts. The tape is cleared, and `batch` with it. */
double nn_backward_in_parts(const nn_trainer *trainer, nn_batch batch, int first, int stride);

/* A little more than a typical batch costs; or more yet, for a model so small that it is cheap. */
double nn_most_cost(const nn_dataset *dataset, int batch_size, size_t parameters);

#endif
