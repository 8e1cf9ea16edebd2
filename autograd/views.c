/* A view shares the numbers of its base, and may have gaps between its own. */
#include <string.h>

#include "autograd/tape.h"

ag_tensor *ag_apply_view(const ag_op *op, ag_tensor *x, ag_shape shape, ag_attributes attributes)
{
    ag_tensor *view = ag_record(op, shape, 1, &x, attributes);
    x = view->inputs[0];
    view->base = x->base;
    view->data = x->data;
    memcpy(view->stride, x->stride, sizeof x->stride);
    op->forward(view);
    return view;
}

/* ---- y = x, without the gaps;  dx += dy ---- */

/* Where that row of x's last axis begins. */
static ptrdiff_t row_start(const ag_tensor *x, int row)
{
    ptrdiff_t offset = 0;
    for (int axis = x->shape.rank - 2; axis >= 0; axis--) {
        offset += row % x->shape.size[axis] * x->stride[axis];
        row /= x->shape.size[axis];
    }
    return offset;
}

static void copy_forward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0];
    const ptrdiff_t width = ag_size(x, -1), stride = x->stride[x->shape.rank - 1];
    for (int row = 0, rows = ag_count(x) / width; row < rows; row++) {
        const ag_real *from = x->data + row_start(x, row);
        ag_real *restrict to = y->data + row * width;
        for (int i = 0; i < width; i++)
            to[i] = from[i * stride];
    }
}

static void copy_backward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0];
    const ptrdiff_t width = ag_size(x, -1), stride = x->stride[x->shape.rank - 1];
    for (int row = 0, rows = ag_count(x) / width; row < rows; row++) {
        ag_real *restrict dx = x->grad + row_start(x, row);
        const ag_real *dy = y->grad + row * width;
        for (int i = 0; i < width; i++)
            dx[i * stride] += dy[i];
    }
}

ag_tensor *ag_dense(ag_tensor *x)
{
    static const ag_op op = {.name = "copy",
                             .forward = copy_forward,
                             .backward = copy_backward,
                             .reads_strides = true,
                             .onnx = "a"};
    ag_require_alive("copy", x);
    return ag_is_dense(x) ? x : ag_apply(&op, x->shape, 1, &x, (ag_attributes){0});
}
