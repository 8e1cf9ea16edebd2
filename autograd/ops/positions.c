/* Ops for computing with positions. */
#include <tgmath.h>

#include "autograd/fast/pointwise.h"
#include "autograd/ops/ops.h"
#include "autograd/tape.h"

/* ---- y[i] = i ---- */

static void range_forward(ag_tensor *y)
{
    for (int i = 0; i < y->shape.size[0]; i++)
        y->data[i] = i;
}

ag_tensor *ag_range(int count)
{
    static const ag_op op = {
        .name = "range", .onnx = "float(Range(0, Squeeze(shape), 1))", .forward = range_forward};
    return ag_apply(&op, AG_SHAPE(count), 0, NULL, (ag_attributes){0});
}

/* ---- y = sin x;  dx = dy cos x ---- */

static void sin_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = sin(run->a[i]);
}

static void sin_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] * cos(run->a[i]);
}

ag_tensor *ag_sin(ag_tensor *x)
{
    static const ag_pointwise_op op = {
        {AG_POINTWISE("sin"), .onnx = "Sin(a)"}, .value = sin_value, .gradient = {sin_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}
