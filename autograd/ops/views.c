/* Views copy nothing and have no backward: a view's gradient is a part of its base's. */
#include "autograd/ops/ops.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

static void slice_forward(ag_tensor *view)
{
    view->data += view->attributes.start * view->stride[view->attributes.axis];
}

ag_tensor *ag_slice(ag_tensor *x, int axis, int start, int end)
{
    static const ag_op op = {.name = "slice",
                             .onnx = "Slice(a, start, end, axis)",
                             .forward = slice_forward,
                             .reads_strides = true};
    axis = ag_axis("slice", x, axis);
    if (start < 0 || end <= start || end > x->shape.size[axis])
        ag_fail("slice: %d to %d is not a range within axis %d of %s", start, end, axis,
                ag_shape_text(x->shape).text);
    ag_shape shape = x->shape;
    shape.size[axis] = end - start;
    return ag_apply_view(&op, x, shape, (ag_attributes){.axis = axis, .start = start});
}

ag_tensor *ag_chunk(ag_tensor *x, int index, int count)
{
    int width = x->shape.size[ag_axis("chunk", x, -1)];
    if (index < 0 || index >= count || width % count != 0)
        ag_fail("chunk: the last axis of %s has no part %d of %d equal parts",
                ag_shape_text(x->shape).text, index, count);
    return ag_slice(x, -1, index * (width / count), (index + 1) * (width / count));
}

/* The two axes trade strides. They are in the attributes `axis` and `start`. */
static void transpose_forward(ag_tensor *view)
{
    int axis = view->attributes.axis, other_axis = view->attributes.start;
    view->stride[axis] = view->inputs[0]->stride[other_axis];
    view->stride[other_axis] = view->inputs[0]->stride[axis];
}

ag_tensor *ag_transpose(ag_tensor *x, int axis, int other_axis)
{
    static const ag_op op = {.name = "transpose",
                             .onnx = "Transpose(a, perm=swapped)",
                             .forward = transpose_forward,
                             .reads_strides = true};
    axis = ag_axis("transpose", x, axis);
    other_axis = ag_axis("transpose", x, other_axis);
    ag_shape shape = x->shape;
    shape.size[axis] = x->shape.size[other_axis];
    shape.size[other_axis] = x->shape.size[axis];
    return ag_apply_view(&op, x, shape, (ag_attributes){.axis = axis, .start = other_axis});
}

static void reshape_forward(ag_tensor *view)
{
    ag_set_dense_shape(view, view->shape);
}

ag_tensor *ag_reshape(ag_tensor *x, ag_shape shape)
{
    static const ag_op op = {
        .name = "reshape", .onnx = "Reshape(a, shape)", .forward = reshape_forward};
    ag_require_alive("reshape", x);
    if (ag_shape_count(shape) != ag_count(x))
        ag_fail("reshape: %s and %s differ in their number of elements",
                ag_shape_text(x->shape).text, ag_shape_text(shape).text);
    return ag_apply_view(&op, x, shape, (ag_attributes){0});
}

ag_tensor *ag_unsqueeze(ag_tensor *x, int axis)
{
    ag_require_alive("unsqueeze", x);
    ag_shape shape = {.rank = x->shape.rank + 1};
    if (shape.rank > AG_MAX_RANK || axis < -shape.rank || axis >= shape.rank)
        ag_fail("unsqueeze: %s cannot get an axis %d", ag_shape_text(x->shape).text, axis);
    axis += axis < 0 ? shape.rank : 0;
    for (int i = 0; i < shape.rank; i++)
        shape.size[i] = i == axis ? 1 : x->shape.size[i - (i > axis)];
    return ag_reshape(x, shape);
}

/* The axis that goes is in the attributes. The others keep their strides, so nothing is copied. */
static void squeeze_forward(ag_tensor *view)
{
    for (int axis = view->attributes.axis; axis < view->shape.rank; axis++)
        view->stride[axis] = view->inputs[0]->stride[axis + 1];
}

ag_tensor *ag_squeeze(ag_tensor *x, int axis)
{
    static const ag_op op = {.name = "reshape",
                             .onnx = "Reshape(a, shape)",
                             .forward = squeeze_forward,
                             .reads_strides = true};
    axis = ag_axis("squeeze", x, axis);
    if (x->shape.size[axis] != 1)
        ag_fail("squeeze: axis %d of %s is not of size 1", axis, ag_shape_text(x->shape).text);
    ag_shape shape = {.rank = x->shape.rank - 1};
    for (int i = 0; i < shape.rank; i++)
        shape.size[i] = x->shape.size[i + (i >= axis)];
    return ag_apply_view(&op, x, shape, (ag_attributes){.axis = axis});
}
