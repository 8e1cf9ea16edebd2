/* y = (x - mean) / deviation along the last axis, where deviation = √(variance + ε)
 * dx = (dy - mean(dy) - y mean(y dy)) / deviation
 *
 * The other primitives could say the same, in eight passes over memory instead of one. */
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/tape.h"

AG_INLINE ag_real mean_of(int width, const ag_real *x)
{
    return ag_total(width, x) / width;
}

AG_VECTORIZED static void normalize_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = ag_size(node, -1);
    ag_real *reciprocals = node->saved; /* of each row's deviation */
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *x = node->inputs[0]->data + row * width, mean = mean_of(width, x);
        ag_real *y = node->data + row * width;
        for (int i = 0; i < width; i++)
            y[i] = x[i] - mean;
        const ag_real variance = ag_dot(width, y, 1, y, 1) / width;
        const ag_real reciprocal = reciprocals[row] = 1 / sqrt(variance + 1e-5);
        for (int i = 0; i < width; i++)
            y[i] *= reciprocal;
    }
}

AG_VECTORIZED static void normalize_gradient_rows(void *job, int begin, int end)
{
    const ag_tensor *node = job;
    const int width = ag_size(node, -1);
    for (size_t row = begin; row < (size_t)end; row++) {
        const ag_real *y = node->data + row * width, *dy = node->grad + row * width;
        ag_real *restrict dx = node->inputs[0]->grad + row * width;
        const ag_real mean = mean_of(width, dy), along_y = ag_dot(width, y, 1, dy, 1) / width;
        const ag_real reciprocal = ((const ag_real *)node->saved)[row];
        for (int i = 0; i < width; i++)
            dx[i] += (dy[i] - mean - y[i] * along_y) * reciprocal;
    }
}

static void normalize_forward(ag_tensor *y)
{
    size_t width = ag_size(y, -1), rows = ag_count(y) / width;
    y->saved = ag_scratch(rows * sizeof(ag_real));
    ag_parallel(rows, 2 * width, normalize_rows, y);
}

static void normalize_backward(ag_tensor *y)
{
    size_t width = ag_size(y, -1);
    ag_parallel(ag_count(y) / width, 2 * width, normalize_gradient_rows, y);
}

ag_tensor *ag_normalize(ag_tensor *x)
{
    static const ag_op op = {.name = "normalize",
                             .onnx = "LayerNormalization(a, Expand(1.0, size), epsilon=1e-5)",
                             .forward = normalize_forward,
                             .backward = normalize_backward};
    int last = ag_axis("normalize", x, -1);
    return ag_apply(&op, x->shape, 1, &x, (ag_attributes){.axis = last});
}
