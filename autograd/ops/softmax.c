/* softmax(x)_i = e^x_i / Σ_j e^x_j, and its relatives.
 *
 * e^x overflows a float at x = 89. Subtracting the row's largest value first changes nothing on
 * paper, and keeps every exponent at or below 0. */
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

enum { EXP_COST = 4 }; /* in additions, for ag_parallel */

/* softmax(x)_i = e^(x_i - largest) / sum */
typedef struct {
    ag_real largest, sum;
} normalizer;

AG_INLINE normalizer normalize(int width, const ag_real *x)
{
    ag_real largest = ag_largest(width, x), sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < width; i++)
        sum += ag_exp_of(x[i] - largest);
    return (normalizer){largest, sum};
}

static int width_of(const ag_tensor *y)
{
    const ag_shape *shape = &y->inputs[0]->shape;
    return shape->size[shape->rank - 1];
}

static void for_each_row(ag_tensor *y, void (*rows)(void *job, int begin, int end))
{
    ag_parallel(ag_count(y->inputs[0]) / width_of(y), EXP_COST * width_of(y), rows, y);
}

/* The ops work on rows, so another axis is turned to the end, and back afterwards. */
static ag_tensor *along_axis(const ag_op *op, ag_tensor *x, int axis)
{
    bool last = ag_axis(op->name, x, axis) == x->shape.rank - 1;
    ag_tensor *rows = last ? x : ag_transpose(x, axis, -1);
    ag_tensor *y = ag_apply(op, rows->shape, 1, &rows, (ag_attributes){0});
    return last ? y : ag_transpose(y, axis, -1);
}

/* ---- y = softmax(x);  dx_i = y_i (dy_i - Σ_j y_j dy_j) ---- */

AG_VECTORIZED static void softmax_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = width_of(node);
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *x = node->inputs[0]->data + row * width;
        ag_real *restrict y = node->data + row * width;
        normalizer n = normalize(width, x);
        for (int i = 0; i < width; i++)
            y[i] = ag_exp_of(x[i] - n.largest) / n.sum;
    }
}

AG_VECTORIZED static void softmax_gradient_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = width_of(node);
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *y = node->data + row * width, *dy = node->grad + row * width;
        ag_real *restrict dx = node->inputs[0]->grad + row * width;
        ag_real expected = ag_dot(width, y, 1, dy, 1);
        for (int i = 0; i < width; i++)
            dx[i] += y[i] * (dy[i] - expected);
    }
}

static void softmax_forward(ag_tensor *y)
{
    for_each_row(y, softmax_rows);
}

static void softmax_backward(ag_tensor *y)
{
    for_each_row(y, softmax_gradient_rows);
}

ag_tensor *ag_softmax(ag_tensor *x, int axis)
{
    static const ag_op op = {.name = "softmax",
                             .onnx = "Softmax(a)",
                             .forward = softmax_forward,
                             .backward = softmax_backward};
    return along_axis(&op, x, axis);
}

/* ---- y = log softmax(x);  dx_i = dy_i - e^y_i Σ_j dy_j ---- */

AG_VECTORIZED static void log_softmax_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = width_of(node);
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *x = node->inputs[0]->data + row * width;
        ag_real *restrict y = node->data + row * width;
        normalizer n = normalize(width, x);
        ag_real log_sum = log((double)n.sum);
        for (int i = 0; i < width; i++)
            y[i] = (x[i] - n.largest) - log_sum;
    }
}

AG_VECTORIZED static void log_softmax_gradient_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = width_of(node);
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *y = node->data + row * width, *dy = node->grad + row * width;
        ag_real *restrict dx = node->inputs[0]->grad + row * width;
        ag_real total = ag_total(width, dy);
        for (int i = 0; i < width; i++)
            dx[i] += dy[i] - ag_exp_of(y[i]) * total;
    }
}

static void log_softmax_forward(ag_tensor *y)
{
    for_each_row(y, log_softmax_rows);
}

static void log_softmax_backward(ag_tensor *y)
{
    for_each_row(y, log_softmax_gradient_rows);
}

ag_tensor *ag_log_softmax(ag_tensor *x, int axis)
{
    static const ag_op op = {.name = "log_softmax",
                             .onnx = "LogSoftmax(a)",
                             .forward = log_softmax_forward,
                             .backward = log_softmax_backward};
    return along_axis(&op, x, axis);
}

/* ---- y = -Σ_i t_i log softmax(x)_i;  dx_i = dy (softmax(x)_i - t_i) ----
 * t is 1 at the target, except that smoothing spreads a share of that evenly over all classes.
 * One op rather than three, since the vocabulary makes these the largest tensors of a step. */

AG_VECTORIZED static void cross_entropy_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = width_of(node);
    normalizer *saved = node->saved;
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *x = node->inputs[0]->data + row * width;
        int target = (int)node->inputs[1]->data[row];
        normalizer n = saved[row] = normalize(width, x);
        ag_real smoothing = node->attributes.constant, total = 0;
        if (smoothing > 0) {
#pragma omp simd reduction(+ : total)
            for (int i = 0; i < width; i++)
                total += x[i] - n.largest;
        }
        node->data[row] = log((double)n.sum) - (1 - smoothing) * (x[target] - n.largest) -
                          smoothing * total / width;
    }
}

AG_VECTORIZED static void cross_entropy_gradient_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = width_of(node);
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *x = node->inputs[0]->data + row * width;
        ag_real *restrict dx = node->inputs[0]->grad + row * width;
        const normalizer n = ((const normalizer *)node->saved)[row];
        const ag_real dy = node->grad[row], share = dy / n.sum;
        const ag_real smoothing = node->attributes.constant, spread = dy * smoothing / width;
        for (int i = 0; i < width; i++)
            dx[i] += share * ag_exp_of(x[i] - n.largest) - spread;
        dx[(int)node->inputs[1]->data[row]] -= dy * (1 - smoothing);
    }
}

static void cross_entropy_forward(ag_tensor *y)
{
    for (int row = 0; row < y->shape.size[0]; row++)
        ag_id("cross_entropy", y->inputs[1], row, width_of(y));
    y->saved = ag_scratch(ag_count(y) * sizeof(normalizer));
    for_each_row(y, cross_entropy_rows);
}

static void cross_entropy_backward(ag_tensor *y)
{
    if (y->inputs[0]->needs_grad)
        for_each_row(y, cross_entropy_gradient_rows);
}

ag_tensor *ag_smoothed_cross_entropy(ag_tensor *logits, ag_tensor *targets, ag_real smoothing)
{
    static const ag_op op = {.name = "cross_entropy",
                             .forward = cross_entropy_forward,
                             .backward = cross_entropy_backward};
    if (ag_size(logits, 0) != ag_size(targets, 0) || logits->shape.rank != 2 ||
        targets->shape.rank != 1)
        ag_fail("cross_entropy: needs logits [rows, classes] and targets [rows], not %s and %s",
                ag_shape_text(logits->shape).text, ag_shape_text(targets->shape).text);
    return ag_apply(&op, targets->shape, 2, (ag_tensor *[]){logits, targets},
                    (ag_attributes){.constant = smoothing});
}

ag_tensor *ag_cross_entropy(ag_tensor *logits, ag_tensor *targets)
{
    return ag_smoothed_cross_entropy(logits, targets, 0);
}
