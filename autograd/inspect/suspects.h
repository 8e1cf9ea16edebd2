/* Reading the tape for what is suspicious in any computation. Each function looks at the tensors
 * from `first` to the end of the tape, and returns the first suspect, or NULL. */
#ifndef AUTOGRAD_INSPECT_SUSPECTS_H
#define AUTOGRAD_INSPECT_SUSPECTS_H

#include "autograd/tensor.h"

/* A result other than y that no op reads. Ops that only move numbers about do not count, nor does
 * the last round of a loop. */
const ag_tensor *ag_find_unused(const ag_tensor *first, ag_tensor *y);

/* A tanh, sigmoid or relu that has next to no slope for at least `share` of its numbers, over all
 * time steps. It passes no gradient there. */
const ag_tensor *ag_find_flat(const ag_tensor *first, double share);

/* A reshape that moves an axis, which only a transpose can do without mixing the numbers up. */
const ag_tensor *ag_find_reshape_for_transpose(const ag_tensor *first);

/* Whether x was made by the op of that name. */
bool ag_made_by(const ag_tensor *x, const char *op);

#endif
