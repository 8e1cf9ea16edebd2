/* A tensor is an array of numbers that remembers which op made it, and from what.
 *
 * A parameter, or weight, is a tensor that no op made. It lasts from one training step to the next,
 * and all other tensors last for one step. A view is a tensor that owns no numbers, but shows those
 * of another in a different arrangement, as a slice or a transpose does. */
#ifndef AUTOGRAD_TENSOR_H
#define AUTOGRAD_TENSOR_H

#include "autograd/shape.h"

typedef struct ag_tensor ag_tensor;

/* A kind of operation, such as "add". Define one of your own and pass it to ag_apply. */
typedef struct {
    const char *name;
    /* Fills y->data from y->inputs. */
    void (*forward)(ag_tensor *y);
    /* Adds y->grad's share to the grad of each input that needs_grad. NULL if none flows back. */
    void (*backward)(ag_tensor *y);

    /* The rest is optional. */
    bool reads_strides; /* if false, a view with gaps is copied first, so data[i] is element i */
    const char *onnx;   /* for export: the same in ONNX's terms, such as "Mul(a, Sigmoid(a))" */
    double (*flops)(const ag_tensor *y); /* for profiles: the arithmetic in forward */
} ag_op;

/* What an op needs to know besides its inputs. */
typedef struct {
    int axis, start;
    ag_real constant;
} ag_attributes;

struct ag_tensor {
    ag_real *data;                 /* ag_real is float, or double in a build for checking */
    ag_real *grad;                 /* d loss / d data, laid out like data; NULL before backward */
    ag_shape shape;                /* the number of axes, and the size of each */
    ptrdiff_t stride[AG_MAX_RANK]; /* elements from one index to the next, along each axis */
    ag_tensor *base;               /* for a view, the tensor that owns the numbers; else itself */
    bool needs_grad;               /* it is a parameter that learns, or depends on one */

    /* How it was made. */
    const ag_op *op; /* NULL for a parameter */
    ag_tensor **inputs;
    int input_count;
    ag_attributes attributes;
    void *saved;                  /* whatever forward leaves for backward, from ag_scratch */
    ag_tensor *previous, *next;   /* the tensors that were made just before and after it */
    const struct ag_scope *scope; /* the layer that made it, such as "decoder/step 3/attention" */
    const char *name;             /* a parameter's path, or the label from ag_name */

    /* For catching mistakes. */
    bool alive;            /* false once its step has ended */
    bool differentiated;   /* backward has already run from this loss */
    unsigned long version; /* tells whether a parameter changed after a tensor was made from it */

    /* Only a parameter has these. */
    bool frozen;          /* training must leave it as it is */
    struct ag_fast *fast; /* copies of it that speed up products */
};

static inline bool ag_is_parameter(const ag_tensor *x)
{
    return x->op == NULL;
}

/* The number of elements, and the size of one axis. Axis -1 is the last. */
size_t ag_count(const ag_tensor *x);
int ag_size(const ag_tensor *x, int axis);

/* Element `index`, counted row by row, and its gradient (0 where backward did not reach). */
ag_real ag_value(const ag_tensor *x, size_t index);
ag_real ag_gradient(const ag_tensor *x, size_t index);

/* Where that element lies in data and in grad. In a dense tensor, that is at `index` itself. */
ptrdiff_t ag_offset(const ag_tensor *x, size_t index);
bool ag_is_dense(const ag_tensor *x);
void ag_set_dense_shape(ag_tensor *x, ag_shape shape);

/* These abort, with that text, if x is gone, has another shape or has no such axis. ag_axis turns
 * -1 into the number of the last axis. */
void ag_require_alive(const char *op, const ag_tensor *x);
void ag_require_shape(const char *what, const ag_tensor *x, ag_shape shape);
int ag_axis(const char *op, const ag_tensor *x, int axis);

#endif
