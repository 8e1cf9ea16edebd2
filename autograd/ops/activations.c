/* Functions of each element. Most have a derivative that is cheapest to write with their output. */
#include <tgmath.h>

#include "autograd/fast/maths.h"
#include "autograd/fast/pointwise.h"
#include "autograd/ops/ops.h"

/* ---- y = tanh x;  dx = dy (1 - y²) ---- */

AG_VECTORIZED static void tanh_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = ag_tanh_of(run->a[i]);
}

AG_VECTORIZED static void tanh_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] * (1 - run->y[i] * run->y[i]);
}

ag_tensor *ag_tanh(ag_tensor *x)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("tanh"), .onnx = "Tanh(a)"},
                                       .value = tanh_value,
                                       .gradient = {tanh_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}

/* ---- y = 1 / (1 + e^-x);  dx = dy y (1 - y) ---- */

AG_VECTORIZED static void sigmoid_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = ag_sigmoid_of(run->a[i]);
}

AG_VECTORIZED static void sigmoid_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] * run->y[i] * (1 - run->y[i]);
}

ag_tensor *ag_sigmoid(ag_tensor *x)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("sigmoid"), .onnx = "Sigmoid(a)"},
                                       .value = sigmoid_value,
                                       .gradient = {sigmoid_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}

/* ---- y = max(x, 0);  dx = dy where x > 0 ---- */

AG_VECTORIZED static void relu_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i] < 0 ? 0 : run->a[i];
}

AG_VECTORIZED static void relu_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] * (run->a[i] > 0);
}

ag_tensor *ag_relu(ag_tensor *x)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("relu"), .onnx = "Relu(a)"},
                                       .value = relu_value,
                                       .gradient = {relu_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}

/* ---- y = e^x;  dx = dy y ---- */

AG_VECTORIZED static void exp_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = ag_exp_of(run->a[i]);
}

AG_VECTORIZED static void exp_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] * run->y[i];
}

ag_tensor *ag_exp(ag_tensor *x)
{
    static const ag_pointwise_op op = {
        {AG_POINTWISE("exp"), .onnx = "Exp(a)"}, .value = exp_value, .gradient = {exp_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}

/* ---- y = ln x;  dx = dy / x ---- */

AG_VECTORIZED static void log_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = ag_log_of(run->a[i]);
}

AG_VECTORIZED static void log_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] / run->a[i];
}

ag_tensor *ag_log(ag_tensor *x)
{
    static const ag_pointwise_op op = {
        {AG_POINTWISE("log"), .onnx = "Log(a)"}, .value = log_value, .gradient = {log_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}

/* ---- y = √x;  dx = dy / 2y ---- */

AG_VECTORIZED static void sqrt_value(ag_real *restrict y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = sqrt(run->a[i]);
}

AG_VECTORIZED static void sqrt_gradient(ag_real *restrict dx, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        dx[i] += run->dy[i] / (2 * run->y[i]);
}

ag_tensor *ag_sqrt(ag_tensor *x)
{
    static const ag_pointwise_op op = {{AG_POINTWISE("sqrt"), .onnx = "Sqrt(a)"},
                                       .value = sqrt_value,
                                       .gradient = {sqrt_gradient}};
    return ag_pointwise(&op, x, NULL, 0);
}
