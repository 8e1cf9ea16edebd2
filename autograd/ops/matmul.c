/* y = a b;  da += dy bᵀ,  db += aᵀ dy */
#include "autograd/accelerator.h"
#include "autograd/fast/deferred.h"
#include "autograd/fast/parallel.h"
#include "autograd/fast/weights.h"
#include "autograd/ops/ops.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

static ag_matrix values(const ag_tensor *x, int index)
{
    return ag_matrix_of(x, x->data, index);
}

static ag_matrix gradient(const ag_tensor *x, int index)
{
    return ag_matrix_of(x, x->grad, index);
}

/* Each of these three works on the matrices of the batch from `begin` up to `end`. */

static void multiply(void *job, int begin, int end)
{
    const ag_tensor *y = job, *a = y->inputs[0], *b = y->inputs[1];
    for (int i = begin; i < end; i++)
        ag_accelerator->multiply(
            (ag_product){values(a, i), values(b, i), values(y, i), false, ag_weight_to_pack(y)});
}

static void add_to_da(void *job, int begin, int end)
{
    const ag_tensor *y = job, *a = y->inputs[0], *b = y->inputs[1];
    for (int i = begin; i < end; i++)
        ag_accelerator->multiply((ag_product){gradient(y, i), ag_matrix_transpose(values(b, i)),
                                              gradient(a, i), true, ag_weight_to_pack(y)});
}

static void add_to_db(void *job, int begin, int end)
{
    const ag_tensor *y = job, *a = y->inputs[0], *b = y->inputs[1];
    for (int i = begin; i < end; i++)
        ag_accelerator->multiply((ag_product){ag_matrix_transpose(values(a, i)), gradient(y, i),
                                              gradient(b, i), true, NULL});
}

static double matmul_flops(const ag_tensor *y)
{
    return 2.0 * ag_count(y) * ag_size(y->inputs[0], -1);
}

static void for_each_matrix(ag_tensor *y, void (*work)(void *job, int begin, int end))
{
    size_t batch = ag_count(y) / ag_size(y, -1) / ag_size(y, -2);
    ag_parallel(batch, matmul_flops(y) / 2 / batch, work, y);
}

static void matmul_forward(ag_tensor *y)
{
    for_each_matrix(y, multiply);
}

static void matmul_backward(ag_tensor *y)
{
    if (y->inputs[0]->needs_grad)
        for_each_matrix(y, add_to_da);
    if (y->inputs[1]->needs_grad && !ag_defer(y))
        for_each_matrix(y, add_to_db);
}

ag_tensor *ag_matmul(ag_tensor *a, ag_tensor *b)
{
    static const ag_op op = {.name = "matmul",
                             .onnx = "MatMul(a, b)",
                             .forward = matmul_forward,
                             .backward = matmul_backward,
                             .reads_strides = true,
                             .flops = matmul_flops};
    int last = ag_axis("matmul", a, -1), depth = a->shape.size[last];
    ag_require_alive("matmul", b);
    ag_shape shape = a->shape, expected = b->shape.rank == 2 ? b->shape : a->shape;
    if (expected.rank >= 2 && b->shape.rank >= 2) {
        shape.size[last] = expected.size[expected.rank - 1] = ag_size(b, -1);
        expected.size[expected.rank - 2] = depth;
    }
    if (b->shape.rank < 2 || !ag_shape_equal(b->shape, expected))
        ag_fail("matmul: cannot multiply %s by %s, which must be a matrix with %d rows, or a batch "
                "of them like the first",
                ag_shape_text(a->shape).text, ag_shape_text(b->shape).text, depth);

    if (a->shape.rank != b->shape.rank) /* one matrix for all: a is just a list of rows */
        return ag_reshape(ag_matmul(ag_reshape(a, AG_SHAPE(ag_count(a) / depth, depth)), b), shape);
    return ag_apply(&op, shape, 2, (ag_tensor *[]){a, b}, (ag_attributes){0});
}
