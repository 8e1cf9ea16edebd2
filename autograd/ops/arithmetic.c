/* Arithmetic. Beside each op stands its backward: dy is the gradient that arrives from above, and
 * the chain rule multiplies it by the op's own derivative. Gradients are added, never assigned,
 * because a tensor that is used twice gets a share from each use. */
#include "autograd/fast/pointwise.h"
#include "autograd/ops/ops.h"

/* ---- y = a + b;  da = dy,  db = dy ---- */

AG_VECTORIZED static void add_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i] + run->b[i];
}

AG_VECTORIZED static void pass_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i];
}

ag_tensor *ag_add(ag_tensor *a, ag_tensor *b)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("add"), .onnx = "Add(a, b)"},
                                       .value = add_value,
                                       .gradient = {pass_gradient, pass_gradient},
                                       .passes_gradient = true};
    return ag_pointwise(&op, a, b, 0);
}

/* ---- y = a - b;  da = dy,  db = -dy ---- */

AG_VECTORIZED static void sub_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i] - run->b[i];
}

AG_VECTORIZED static void sub_gradient_b(ag_real *restrict db, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        db[i] -= run->dy[i];
}

ag_tensor *ag_sub(ag_tensor *a, ag_tensor *b)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("sub"), .onnx = "Sub(a, b)"},
                                       .value = sub_value,
                                       .gradient = {pass_gradient, sub_gradient_b}};
    return ag_pointwise(&op, a, b, 0);
}

/* ---- y = a b;  da = dy b,  db = dy a ---- */

AG_VECTORIZED static void mul_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i] * run->b[i];
}

AG_VECTORIZED static void mul_gradient_a(ag_real *restrict da, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        da[i] += run->dy[i] * run->b[i];
}

AG_VECTORIZED static void mul_gradient_b(ag_real *restrict db, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        db[i] += run->dy[i] * run->a[i];
}

ag_tensor *ag_mul(ag_tensor *a, ag_tensor *b)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("mul"), .onnx = "Mul(a, b)"},
                                       .value = mul_value,
                                       .gradient = {mul_gradient_a, mul_gradient_b}};
    return ag_pointwise(&op, a, b, 0);
}

/* ---- y = a / b;  da = dy / b,  db = -dy y / b ---- */

AG_VECTORIZED static void div_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i] / run->b[i];
}

AG_VECTORIZED static void div_gradient_a(ag_real *restrict da, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        da[i] += run->dy[i] / run->b[i];
}

AG_VECTORIZED static void div_gradient_b(ag_real *restrict db, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        db[i] -= run->dy[i] * run->y[i] / run->b[i];
}

ag_tensor *ag_div(ag_tensor *a, ag_tensor *b)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("div"), .onnx = "Div(a, b)"},
                                       .value = div_value,
                                       .gradient = {div_gradient_a, div_gradient_b}};
    return ag_pointwise(&op, a, b, 0);
}

/* ---- y = c x;  dx = c dy ---- */

AG_VECTORIZED static void scale_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->constant * run->a[i];
}

AG_VECTORIZED static void scale_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->constant * run->dy[i];
}

ag_tensor *ag_scale(ag_tensor *x, ag_real factor)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("scale"), .onnx = "Mul(a, constant)"},
                                       .value = scale_value,
                                       .gradient = {scale_gradient}};
    return ag_pointwise(&op, x, NULL, factor);
}

/* ---- y = x where the mask is set, else c;  dx = dy where it is set ---- */

AG_VECTORIZED static void mask_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++) {
        const ag_real x = run->a[i], c = run->constant; /* a read within ?: would not vectorize */
        y[i] = run->b[i] != 0 ? x : c;
    }
}

AG_VECTORIZED static void mask_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++) {
        const ag_real dy = run->dy[i];
        dx[i] += run->b[i] != 0 ? dy : 0;
    }
}

ag_tensor *ag_mask(ag_tensor *x, ag_tensor *mask, ag_real filler)
{
    static const ag_pointwise_op op = {
        {AG_POINTWISE("mask"), .onnx = "Where(bool(b), a, constant)"},
        .value = mask_value,
        .gradient = {mask_gradient}};
    ag_require_alive("mask", mask);
    return ag_pointwise(&op, x, mask, filler);
}

/* ---- y = x ---- */

AG_VECTORIZED static void copy_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i];
}

ag_tensor *ag_detach(ag_tensor *x)
{
    static const ag_pointwise_op op = {
        {.name = "detach", .onnx = "a", .forward = ag_pointwise_forward, .reads_strides = true},
        .value = copy_value,
        .gradient = {NULL}};
    return ag_pointwise(&op, x, NULL, 0);
}
