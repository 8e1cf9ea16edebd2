/* The primitives. Every layer is written with these and nothing else. */
#ifndef AUTOGRAD_OPS_OPS_H
#define AUTOGRAD_OPS_OPS_H

#include "autograd/tape.h"

/* ---- Arithmetic. Shapes broadcast as in NumPy: they line up from the right, and an axis that is
 * missing or of size 1 is repeated. ---- */

ag_tensor *ag_add(ag_tensor *a, ag_tensor *b);
ag_tensor *ag_sub(ag_tensor *a, ag_tensor *b);
ag_tensor *ag_mul(ag_tensor *a, ag_tensor *b);
ag_tensor *ag_div(ag_tensor *a, ag_tensor *b);
ag_tensor *ag_scale(ag_tensor *x, ag_real factor);

/* x where `mask` is not 0, and `filler` elsewhere. */
ag_tensor *ag_mask(ag_tensor *x, ag_tensor *mask, ag_real filler);

/* ---- Functions of each element ---- */

ag_tensor *ag_tanh(ag_tensor *x);
ag_tensor *ag_sigmoid(ag_tensor *x);
ag_tensor *ag_relu(ag_tensor *x);
ag_tensor *ag_exp(ag_tensor *x);
ag_tensor *ag_log(ag_tensor *x);
ag_tensor *ag_sqrt(ag_tensor *x);
ag_tensor *ag_sin(ag_tensor *x);

/* ---- Products ---- */

/* [..., n, k] x [k, m] gives [..., n, m]: one matrix for all rows.
 * [batch..., n, k] x [batch..., k, m] gives [batch..., n, m]: a product for each of the batch. */
ag_tensor *ag_matmul(ag_tensor *a, ag_tensor *b);

/* ---- Sums. An axis can be counted from the end: -1 is the last. ---- */

/* Of all elements: a single number. */
ag_tensor *ag_sum(ag_tensor *x);
ag_tensor *ag_mean(ag_tensor *x);

/* Along one axis, which stays with size 1 so that the result broadcasts against x. */
ag_tensor *ag_sum_over(ag_tensor *x, int axis);

/* The largest element along one axis, which stays in the same way. */
ag_tensor *ag_max_over(ag_tensor *x, int axis);

/* Each row of the last axis, shifted and scaled to mean 0 and variance 1. */
ag_tensor *ag_normalize(ag_tensor *x);

/* ---- Probabilities ---- */

ag_tensor *ag_softmax(ag_tensor *x, int axis);
ag_tensor *ag_log_softmax(ag_tensor *x, int axis);

/* -log softmax(logits)[target] for each row: [rows, classes] and ids [rows] give [rows]. */
ag_tensor *ag_cross_entropy(ag_tensor *logits, ag_tensor *targets);

/* The same with label smoothing: that share of the target is spread evenly over all classes. */
ag_tensor *ag_smoothed_cross_entropy(ag_tensor *logits, ag_tensor *targets, ag_real smoothing);

/* Each element is `value` with the given probability, and otherwise 0. */
ag_tensor *ag_bernoulli(ag_shape shape, ag_real probability, ag_real value);

/* ---- Views: the same memory, seen another way ---- */

/* Indices from `start` up to, but not, `end` along an axis. */
ag_tensor *ag_slice(ag_tensor *x, int axis, int start, int end);

/* Part `index` of `count` equal parts of the last axis. */
ag_tensor *ag_chunk(ag_tensor *x, int index, int count);
ag_tensor *ag_transpose(ag_tensor *x, int axis, int other_axis);

/* The same elements in the same order. A view with gaps is copied first. */
ag_tensor *ag_reshape(ag_tensor *x, ag_shape shape);

/* Adds or removes an axis of size 1. */
ag_tensor *ag_unsqueeze(ag_tensor *x, int axis);
ag_tensor *ag_squeeze(ag_tensor *x, int axis);

/* The same values, through which no gradient flows. */
ag_tensor *ag_detach(ag_tensor *x);

/* ---- Rows and ids ---- */

/* 0, 1, ..., count - 1 */
ag_tensor *ag_range(int count);

/* y[i] = table[ids[i]]: [rows, ...] and ids [n] give [n, ...]. */
ag_tensor *ag_gather(ag_tensor *table, ag_tensor *ids);

/* The reverse, y[ids[i]] += x[i] from zeros: [n, ...] and ids [n] give [rows, ...]. */
ag_tensor *ag_scatter(ag_tensor *x, ag_tensor *ids, int rows);

/* y[r][j] = x[r][positions[r][j]]: [rows, length, ...] and [rows, n] give [rows, n, ...].
 * If `from` [rows] is not NULL, row r reads x[from[r]] instead. */
ag_tensor *ag_take(ag_tensor *x, ag_tensor *positions, ag_tensor *from);

/* x [rows, length], with values[r][j] added at [r][positions[r][j]]; both are [rows, n]. */
ag_tensor *ag_add_at(ag_tensor *x, ag_tensor *positions, ag_tensor *values);

/* The whole number at or below each element. It moves in jumps, so it has no gradient.
 * NaN gives 0, so that a model that has diverged still names a position. */
ag_tensor *ag_floor(ag_tensor *x);

/* The position of the largest value along the last axis, which is dropped. */
ag_tensor *ag_argmax(ag_tensor *x);

/* Joins tensors along an axis. */
ag_tensor *ag_concat(ag_tensor *a, ag_tensor *b, int axis);
ag_tensor *ag_concat_all(int count, ag_tensor *const parts[], int axis);

/* For ops that take ids: element i of the dense `ids`, which must be a whole number below `limit`.
 */
int ag_id(const char *op, const ag_tensor *ids, int i, int limit);

#endif
