#include "autograd/tensor.h"

#include <limits.h>

#include "autograd/scope.h"

size_t ag_count(const ag_tensor *x)
{
    ag_require_alive("count", x);
    return ag_shape_count(x->shape);
}

int ag_axis(const char *op, const ag_tensor *x, int axis)
{
    ag_require_alive(op, x);
    if (axis < -x->shape.rank || axis >= x->shape.rank)
        ag_fail("%s: %s has no axis %d", op, ag_shape_text(x->shape).text, axis);
    return axis < 0 ? axis + x->shape.rank : axis;
}

int ag_size(const ag_tensor *x, int axis)
{
    return x->shape.size[ag_axis("size", x, axis)];
}

bool ag_is_dense(const ag_tensor *x)
{
    ptrdiff_t stride = 1;
    for (int axis = x->shape.rank - 1; axis >= 0; axis--) {
        if (x->shape.size[axis] > 1 && x->stride[axis] != stride)
            return false;
        stride *= x->shape.size[axis];
    }
    return true;
}

void ag_set_dense_shape(ag_tensor *x, ag_shape shape)
{
    ptrdiff_t stride = 1;
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        x->stride[axis] = stride;
        stride *= shape.size[axis];
        if (shape.size[axis] < 1 || stride > INT_MAX)
            ag_fail("a tensor has from 1 to %d elements, so it cannot have the shape %s", INT_MAX,
                    ag_shape_text(shape).text);
    }
    x->shape = shape;
}

ptrdiff_t ag_offset(const ag_tensor *x, size_t index)
{
    ag_require_alive("element", x);
    if (index >= ag_count(x))
        ag_fail("element %zu is outside %s", index, ag_shape_text(x->shape).text);
    ptrdiff_t offset = 0;
    for (int axis = x->shape.rank - 1; axis >= 0; axis--) {
        offset += (ptrdiff_t)(index % x->shape.size[axis]) * x->stride[axis];
        index /= x->shape.size[axis];
    }
    return offset;
}

ag_real ag_value(const ag_tensor *x, size_t index)
{
    ptrdiff_t offset = ag_offset(x, index);
    return x->data[offset];
}

ag_real ag_gradient(const ag_tensor *x, size_t index)
{
    ptrdiff_t offset = ag_offset(x, index);
    return x->grad ? x->grad[offset] : 0;
}

void ag_require_alive(const char *op, const ag_tensor *x)
{
    const char *advice = "before the tape was reset, and is gone. Only parameters outlive a step: "
                         "copy out the numbers that you need";
    if (!x)
        ag_fail("%s: the tensor is NULL", op);
    if (!x->alive && x->op)
        ag_fail("%s: the tensor %s was made by %s %s", op, ag_shape_text(x->shape).text,
                x->op->name, advice);
    if (!x->alive) /* so long ago that nothing of it is left */
        ag_fail("%s: the tensor was made %s", op, advice);
}

void ag_require_shape(const char *what, const ag_tensor *x, ag_shape shape)
{
    if (!x || !ag_shape_equal(x->shape, shape))
        ag_fail("%s must be %s, not %s", what, ag_shape_text(shape).text,
                x ? ag_shape_text(x->shape).text : "NULL");
}
