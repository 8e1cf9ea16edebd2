/* Ops that turn many numbers into one. */
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/tape.h"

/* ---- With x seen as [outer, count, inner]:  y[o][i] = Σ_k x[o][k][i];  dx[o][k][i] += dy[o][i] */

static size_t inner_size(const ag_tensor *y)
{
    return y->stride[y->attributes.axis];
}

static void sum_forward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0];
    size_t inner = inner_size(y), count = x->shape.size[y->attributes.axis];
    for (size_t at = 0, outputs = ag_count(y); at < outputs; at++) {
        const ag_real *first = x->data + at / inner * count * inner + at % inner;
        double sum = 0; /* a float would lose the small terms of a long sum */
        for (size_t k = 0; k < count; k++)
            sum += first[k * inner];
        y->data[at] = sum;
    }
}

static void sum_backward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0];
    size_t inner = inner_size(y), count = x->shape.size[y->attributes.axis];
    for (size_t at = 0, outputs = ag_count(y); at < outputs; at++) {
        ag_real *first = x->grad + at / inner * count * inner + at % inner;
        for (size_t k = 0; k < count; k++)
            first[k * inner] += y->grad[at];
    }
}

ag_tensor *ag_sum_over(ag_tensor *x, int axis)
{
    static const ag_op op = {.name = "sum",
                             .onnx = "ReduceSum(a, axis)",
                             .forward = sum_forward,
                             .backward = sum_backward};
    axis = ag_axis("sum", x, axis);
    ag_shape shape = x->shape;
    shape.size[axis] = 1;
    return ag_apply(&op, shape, 1, &x, (ag_attributes){.axis = axis});
}

ag_tensor *ag_sum(ag_tensor *x)
{
    ag_require_alive("sum", x);
    ag_tensor *list = x->shape.rank == 1 ? x : ag_reshape(x, AG_SHAPE(ag_count(x)));
    return ag_reshape(ag_sum_over(list, 0), AG_SCALAR);
}

ag_tensor *ag_mean(ag_tensor *x)
{
    ag_tensor *sum = ag_sum(x);
    return ag_scale(sum, (ag_real)1 / ag_count(x));
}

/* ---- y[o][i] = max_k x[o][k][i];  dx += dy at the first k that holds it ---- */

static size_t place_of_largest(const ag_tensor *y, size_t at)
{
    const ag_tensor *x = y->inputs[0];
    size_t inner = inner_size(y), count = x->shape.size[y->attributes.axis];
    size_t first = at / inner * count * inner + at % inner, best = first;
    for (size_t place = first; place < first + count * inner; place += inner)
        if (x->data[place] > x->data[best] || isnan(x->data[place]))
            best = place;
    return best;
}

static void max_forward(ag_tensor *y)
{
    for (size_t at = 0, outputs = ag_count(y); at < outputs; at++)
        y->data[at] = y->inputs[0]->data[place_of_largest(y, at)];
}

static void max_backward(ag_tensor *y)
{
    for (size_t at = 0, outputs = ag_count(y); at < outputs; at++)
        y->inputs[0]->grad[place_of_largest(y, at)] += y->grad[at];
}

ag_tensor *ag_max_over(ag_tensor *x, int axis)
{
    static const ag_op op = {.name = "max",
                             .onnx = "GatherElements(a, ArgMax(a, axis=axis), axis=axis)",
                             .forward = max_forward,
                             .backward = max_backward};
    axis = ag_axis("max", x, axis);
    ag_shape shape = x->shape;
    shape.size[axis] = 1;
    return ag_apply(&op, shape, 1, &x, (ag_attributes){.axis = axis});
}

/* ---- The first largest element of each row. It moves in jumps, so it has no gradient. ---- */

AG_VECTORIZED static void argmax_rows(void *job, int begin, int end)
{
    ag_tensor *y = job;
    const ag_tensor *x = y->inputs[0];
    int width = x->shape.size[x->shape.rank - 1];
    for (int row = begin; row < end; row++) {
        const ag_real *values = x->data + (size_t)row * width;
        ag_real largest = ag_largest(width, values);
        int position = 0;
        while (position < width - 1 && values[position] != largest)
            position++;
        y->data[row] = position;
    }
}

static void argmax_forward(ag_tensor *y)
{
    ag_parallel(ag_count(y), ag_size(y->inputs[0], -1), argmax_rows, y);
}

ag_tensor *ag_argmax(ag_tensor *x)
{
    static const ag_op op = {.name = "argmax",
                             .onnx = "float(ArgMax(a, axis=-1, keepdims=0))",
                             .forward = argmax_forward};
    int last_axis = ag_axis("argmax", x, -1);
    ag_shape shape = x->shape;
    shape.rank = last_axis;
    return ag_apply(&op, shape, 1, &x, (ag_attributes){0});
}
