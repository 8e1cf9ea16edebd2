/* What all element-wise ops share: broadcasting, views and threads. An op supplies only loops over
 * a run of elements that lie side by side. */
#ifndef AUTOGRAD_FAST_POINTWISE_H
#define AUTOGRAD_FAST_POINTWISE_H

#include "autograd/fast/parallel.h"
#include "autograd/tensor.h"

typedef struct {
    int count;
    const ag_real *a, *b;  /* the inputs; b only if there are two */
    const ag_real *y, *dy; /* the output and its gradient; only in backward */
    ag_real constant;
} ag_run;

typedef void (*ag_kernel)(ag_real *out, const ag_run *run);

typedef struct {
    ag_op op;
    ag_kernel value;       /* writes y */
    ag_kernel gradient[2]; /* add to the gradient of a, and of b; NULL where none flows */
    bool passes_gradient;  /* d y / d input = 1, so an input may take over y's gradient buffer */
} ag_pointwise_op;

void ag_pointwise_forward(ag_tensor *y);
void ag_pointwise_backward(ag_tensor *y);

static inline bool ag_passes_gradient(const ag_op *op)
{
    return op->backward == ag_pointwise_backward && ((const ag_pointwise_op *)op)->passes_gradient;
}

/* The ag_op of an element-wise op. */
#define AG_POINTWISE(op_name)                                                              \
    .name = (op_name), .forward = ag_pointwise_forward, .backward = ag_pointwise_backward, \
    .reads_strides = true

/* Applies the op to a, and to b unless that is NULL. */
ag_tensor *ag_pointwise(const ag_pointwise_op *op, ag_tensor *a, ag_tensor *b, ag_real constant);

#endif
