/* Reverse-mode differentiation: the chain rule, applied from the end of the tape to its start. */
#ifndef AUTOGRAD_BACKWARD_H
#define AUTOGRAD_BACKWARD_H

#include "autograd/tensor.h"

/* Sets x->grad = d loss / d x for every tensor on the tape that leads to `loss`, a single number,
 * and adds to the grad of every parameter. A second call for the same loss is refused. */
void ag_backward(ag_tensor *loss);

/* The same for parameters, faster and in less memory: the gradient of an intermediate is dropped
 * as soon as it has been passed on. It is ag_backward with the context's `lean` switched on. */
void ag_backward_lean(ag_tensor *loss);

#endif
