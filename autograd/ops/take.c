/* Ops on positions: whole numbers, held in tensors, that name places along axis 1. */
#include <math.h>
#include <string.h>

#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

static void floor_forward(ag_tensor *y)
{
    const ag_real *x = y->inputs[0]->data;
    for (size_t i = 0, count = ag_count(y); i < count; i++)
        y->data[i] = isnan(x[i]) ? 0 : floor((double)x[i]);
}

ag_tensor *ag_floor(ag_tensor *x)
{
    static const ag_op op = {.name = "floor", .onnx = "Floor(a)", .forward = floor_forward};
    ag_require_alive("floor", x);
    return ag_apply(&op, x->shape, 1, &x, (ag_attributes){0});
}

/* Where positions[i] lies in x, counted in cells of x's first two axes. */
static size_t cell_of(const ag_tensor *y, int i, const ag_tensor *from)
{
    const ag_tensor *x = y->inputs[0], *positions = y->inputs[1];
    size_t row = i / positions->shape.size[1];
    if (from)
        row = ag_id(y->op->name, from, row, x->shape.size[0]);
    return row * x->shape.size[1] + ag_id(y->op->name, positions, i, x->shape.size[1]);
}

AG_VECTORIZED static void accumulate(ag_real *restrict to, const ag_real *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

/* ---- y[r][j] = x[r][positions[r][j]];  dx[r][positions[r][j]] += dy[r][j] ---- */

static void take_forward(ag_tensor *y)
{
    const ag_tensor *from = y->input_count > 2 ? y->inputs[2] : NULL;
    size_t count = ag_count(y->inputs[1]), width = ag_count(y) / count;
    for (size_t i = 0; i < count; i++)
        memcpy(y->data + i * width, y->inputs[0]->data + cell_of(y, i, from) * width,
               width * sizeof(ag_real));
}

static void take_backward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0], *from = y->input_count > 2 ? y->inputs[2] : NULL;
    size_t count = ag_count(y->inputs[1]), width = ag_count(y) / count;
    for (size_t i = 0; x->needs_grad && i < count; i++)
        accumulate(x->grad + cell_of(y, i, from) * width, y->grad + i * width, width);
}

ag_tensor *ag_take(ag_tensor *x, ag_tensor *positions, ag_tensor *from)
{
    static const ag_op op = {.name = "take",
                             .onnx = "GatherND(a, Unsqueeze(int(b), [-1]), batch_dims=1)",
                             .forward = take_forward,
                             .backward = take_backward};
    ag_axis("take", x, 1);
    int rows = from ? (int)ag_count(from) : ag_size(x, 0);
    if (ag_size(positions, 0) != rows || positions->shape.rank != 2)
        ag_fail("take: the positions must be [%d, n], not %s", rows,
                ag_shape_text(positions->shape).text);
    ag_shape shape = x->shape;
    shape.size[0] = rows;
    shape.size[1] = ag_size(positions, 1);
    return ag_apply(&op, shape, from ? 3 : 2, (ag_tensor *[]){x, positions, from},
                    (ag_attributes){0});
}

/* ---- y = x, then y[r][positions[r][j]] += values[r][j];
 *      dx += dy,  dvalues[r][j] += dy[r][positions[r][j]] ---- */

static void add_at_forward(ag_tensor *y)
{
    const ag_tensor *values = y->inputs[2];
    memcpy(y->data, y->inputs[0]->data, ag_count(y) * sizeof(ag_real));
    for (size_t i = 0, count = ag_count(values); i < count; i++)
        y->data[cell_of(y, i, NULL)] += values->data[i];
}

static void add_at_backward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0], *values = y->inputs[2];
    if (x->needs_grad)
        accumulate(x->grad, y->grad, ag_count(y));
    for (size_t i = 0, count = ag_count(values); values->needs_grad && i < count; i++)
        values->grad[i] += y->grad[cell_of(y, i, NULL)];
}

ag_tensor *ag_add_at(ag_tensor *x, ag_tensor *positions, ag_tensor *values)
{
    static const ag_op op = {.name = "add_at",
                             .onnx = "ScatterElements(a, int(b), c, axis=1, reduction='add')",
                             .forward = add_at_forward,
                             .backward = add_at_backward};
    ag_shape expected = AG_SHAPE(ag_size(x, 0), ag_size(values, -1));
    ag_require_alive("add_at", positions);
    if (x->shape.rank != 2 || !ag_shape_equal(positions->shape, expected) ||
        !ag_shape_equal(values->shape, expected))
        ag_fail("add_at: needs x [rows, length], and positions and values [rows, n], not %s, %s "
                "and %s",
                ag_shape_text(x->shape).text, ag_shape_text(positions->shape).text,
                ag_shape_text(values->shape).text);
    return ag_apply(&op, x->shape, 3, (ag_tensor *[]){x, positions, values}, (ag_attributes){0});
}
