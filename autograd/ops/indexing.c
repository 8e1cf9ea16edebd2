/* Ops that move whole rows about. Each one's backward moves the gradient the opposite way. */
#include <string.h>

#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

int ag_id(const char *op, const ag_tensor *ids, int i, int limit)
{
    ag_real id = ids->data[i];
    if (!(id >= 0 && id < limit) || id != (int)id)
        ag_fail("%s: id %d is %g, but must be a whole number from 0 to %d", op, i, id, limit - 1);
    return (int)id;
}

AG_VECTORIZED static void add_to(ag_real *restrict to, const ag_real *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

static size_t row_width(const ag_tensor *x)
{
    return ag_count(x) / x->shape.size[0];
}

/* x's shape with another number of rows. */
static ag_shape with_rows(const char *op, const ag_tensor *x, const ag_tensor *ids, int rows)
{
    ag_axis(op, x, 0);
    if (ids->shape.rank != 1)
        ag_fail("%s: the ids must be a list, not %s", op, ag_shape_text(ids->shape).text);
    ag_shape shape = x->shape;
    shape.size[0] = rows;
    return shape;
}

/* ---- y[i] = table[ids[i]];  dtable[ids[i]] += dy[i] ---- */

static void gather_forward(ag_tensor *y)
{
    const ag_tensor *table = y->inputs[0], *ids = y->inputs[1];
    size_t width = row_width(y);
    for (int i = 0; i < y->shape.size[0]; i++) {
        int row = ag_id("gather", ids, i, table->shape.size[0]);
        memcpy(y->data + i * width, table->data + row * width, width * sizeof(ag_real));
    }
}

static void gather_backward(ag_tensor *y)
{
    const ag_tensor *table = y->inputs[0], *ids = y->inputs[1];
    size_t width = row_width(y);
    for (int i = 0; table->needs_grad && i < y->shape.size[0]; i++)
        add_to(table->grad + (int)ids->data[i] * width, y->grad + i * width, width);
}

ag_tensor *ag_gather(ag_tensor *table, ag_tensor *ids)
{
    static const ag_op op = {.name = "gather",
                             .onnx = "Gather(a, int(b))",
                             .forward = gather_forward,
                             .backward = gather_backward};
    ag_shape shape = with_rows("gather", table, ids, ag_size(ids, 0));
    return ag_apply(&op, shape, 2, (ag_tensor *[]){table, ids}, (ag_attributes){0});
}

/* ---- y[ids[i]] += x[i];  dx[i] += dy[ids[i]] ---- */

static void scatter_forward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0], *ids = y->inputs[1];
    size_t width = row_width(y);
    memset(y->data, 0, ag_count(y) * sizeof(ag_real));
    for (int i = 0; i < x->shape.size[0]; i++) {
        int row = ag_id("scatter", ids, i, y->shape.size[0]);
        add_to(y->data + row * width, x->data + i * width, width);
    }
}

static void scatter_backward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0], *ids = y->inputs[1];
    size_t width = row_width(y);
    for (int i = 0; x->needs_grad && i < x->shape.size[0]; i++)
        add_to(x->grad + i * width, y->grad + (int)ids->data[i] * width, width);
}

ag_tensor *ag_scatter(ag_tensor *x, ag_tensor *ids, int rows)
{
    static const ag_op op = {.name = "scatter",
                             .onnx = "ScatterElements(ConstantOfShape(shape), "
                                     "Transpose(Expand(int(b), Shape(Transpose(a)))), "
                                     "a, reduction='add')",
                             .forward = scatter_forward,
                             .backward = scatter_backward};
    if (ag_size(x, 0) != ag_size(ids, 0))
        ag_fail("scatter: %s needs an id for each row, not %s", ag_shape_text(x->shape).text,
                ag_shape_text(ids->shape).text);
    ag_shape shape = with_rows("scatter", x, ids, rows);
    return ag_apply(&op, shape, 2, (ag_tensor *[]){x, ids}, (ag_attributes){0});
}

/* ---- Seen as a matrix whose rows begin at the axis, y is its parts side by side ---- */

static size_t width_from(const ag_tensor *x, int axis)
{
    size_t width = 1;
    for (; axis < x->shape.rank; axis++)
        width *= x->shape.size[axis];
    return width;
}

static void concat_forward(ag_tensor *y)
{
    size_t width = width_from(y, y->attributes.axis), rows = ag_count(y) / width, column = 0;
    for (int i = 0; i < y->input_count; i++) {
        const ag_tensor *part = y->inputs[i];
        size_t part_width = ag_count(part) / rows;
        for (size_t row = 0; row < rows; row++)
            memcpy(y->data + row * width + column, part->data + row * part_width,
                   part_width * sizeof(ag_real));
        column += part_width;
    }
}

static void concat_backward(ag_tensor *y)
{
    size_t width = width_from(y, y->attributes.axis), rows = ag_count(y) / width, column = 0;
    for (int i = 0; i < y->input_count; i++) {
        const ag_tensor *part = y->inputs[i];
        size_t part_width = ag_count(part) / rows;
        for (size_t row = 0; part->needs_grad && row < rows; row++)
            add_to(part->grad + row * part_width, y->grad + row * width + column, part_width);
        column += part_width;
    }
}

ag_tensor *ag_concat_all(int count, ag_tensor *const parts[], int axis)
{
    static const ag_op op = {.name = "concat",
                             .onnx = "Concat(inputs, axis=axis)",
                             .forward = concat_forward,
                             .backward = concat_backward};
    if (count < 1)
        ag_fail("concat: there is nothing to join");
    axis = ag_axis("concat", parts[0], axis);
    ag_shape shape = parts[0]->shape;
    for (int i = 1; i < count; i++) {
        ag_shape expected = shape;
        expected.size[axis] = parts[i]->shape.size[ag_axis("concat", parts[i], axis)];
        if (!ag_shape_equal(parts[i]->shape, expected))
            ag_fail("concat: %s and %s may differ only along axis %d",
                    ag_shape_text(parts[0]->shape).text, ag_shape_text(parts[i]->shape).text, axis);
        shape.size[axis] += expected.size[axis];
    }
    return count == 1 ? parts[0]
                      : ag_apply(&op, shape, count, parts, (ag_attributes){.axis = axis});
}

ag_tensor *ag_concat(ag_tensor *a, ag_tensor *b, int axis)
{
    return ag_concat_all(2, (ag_tensor *[]){a, b}, axis);
}
