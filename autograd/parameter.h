/* Parameters: the tensors that training changes. */
#ifndef AUTOGRAD_PARAMETER_H
#define AUTOGRAD_PARAMETER_H

#include "autograd/tensor.h"

/* A tensor of zeros that outlives the tape and collects a gradient. Its name is the current layer
 * path followed by `name`. */
ag_tensor *ag_parameter(const char *name, ag_shape shape);
void ag_parameter_free(ag_tensor *parameter);

/* A frozen parameter is read-only, and training leaves it so. Unfreezing makes it writable. */
void ag_freeze(ag_tensor *parameter, bool frozen);

/* A read-only parameter gets no gradient. Products keep a packed copy of it, and several threads
 * can share it. A loaded model's parameters are read-only, until training begins. */
void ag_set_read_only(ag_tensor *parameter, bool read_only);

static inline bool ag_is_read_only(const ag_tensor *x)
{
    return ag_is_parameter(x) && !x->needs_grad;
}

/* Says that the numbers were written to, as the optimizers and files do. Any packed copy is
 * dropped, and backward refuses a loss that was computed from the old numbers. */
void ag_parameter_changed(ag_tensor *parameter);

#endif
