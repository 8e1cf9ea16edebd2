#include "autograd/tensor.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/fast/int8.h"
#include "autograd/fast/weights.h"
#include "autograd/memory.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

size_t ag_shape_count(ag_shape shape)
{
    size_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= shape.size[axis];
    return count;
}

bool ag_shape_equal(ag_shape a, ag_shape b)
{
    return a.rank == b.rank && memcmp(a.size, b.size, a.rank * sizeof(int)) == 0;
}

ag_text ag_shape_text(ag_shape shape)
{
    ag_text result = {"["};
    char *end = result.text + 1;
    for (int axis = 0; axis < shape.rank; axis++)
        end += snprintf(end, 14, axis ? ", %d" : "%d", shape.size[axis]);
    *end = ']';
    return result;
}

size_t ag_count(const ag_tensor *x)
{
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
    if (!x)
        ag_fail("%s: the tensor is NULL", op);
    if (x->expired)
        ag_fail("%s: the tensor %s was made by %s before the tape was reset, and is gone. Only "
                "parameters outlive a step: copy out the numbers that you need",
                op, ag_shape_text(x->shape).text, x->op->name);
}

ag_tensor *ag_parameter(const char *name, ag_shape shape)
{
    ag_tensor *parameter = ag_allocate(sizeof *parameter);
    ag_set_dense_shape(parameter, shape);
    parameter->data = ag_pages_new(ag_count(parameter) * sizeof(ag_real));
    parameter->grad = ag_pages_new(ag_count(parameter) * sizeof(ag_real));
    parameter->needs_grad = true;
    parameter->base = parameter;
    parameter->scope = ag_current_scope();
    parameter->name = ag_join_path(parameter->scope->path, name);
    return parameter;
}

void ag_freeze(ag_tensor *parameter, bool frozen)
{
    ag_forget_packed(parameter);
    if (frozen && !parameter->frozen && parameter->scales) /* it may have been written to */
        ag_quantize(parameter, parameter->scale_axis);
    parameter->frozen = frozen;
    parameter->needs_grad = !frozen;
}

void ag_parameter_free(ag_tensor *parameter)
{
    for (ag_tensor *view = ag_tape_first(); view; view = view->next)
        view->needs_grad &= view->base != parameter; /* so that backward never looks at it */
    ag_forget_packed(parameter);
    free(parameter->scales);
    ag_pages_free(parameter->data, ag_count(parameter) * sizeof(ag_real));
    ag_pages_free(parameter->grad, ag_count(parameter) * sizeof(ag_real));
    free((char *)parameter->name);
    free(parameter);
}
