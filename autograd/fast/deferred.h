/* A weight that is used at every time step has the gradient Σ_t a_tᵀ dy_t. That is one product of
 * the a_t and the dy_t, each stacked: much faster than many thin ones, each of which rewrites all
 * of the weight's gradient. So those are put off until the backward pass ends. */
#ifndef AUTOGRAD_FAST_DEFERRED_H
#define AUTOGRAD_FAST_DEFERRED_H

#include "autograd/tensor.h"

void ag_deferring_begin(void);
void ag_deferring_end(void);

/* For the backward of the product y = a b. If this returns true, b's gradient is taken care of. */
bool ag_defer(ag_tensor *y);

/* If so, y's gradient is still needed. */
bool ag_was_just_deferred(const ag_tensor *y);

#endif
