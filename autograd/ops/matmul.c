/* The matrix product, of two matrices or of two batches of them:
 *
 *     y = a b          [rows, depth] [depth, columns] gives [rows, columns]
 *     da += dy bᵀ      dx is short for x's gradient, d loss / d x
 *     db += aᵀ dy */
#include "autograd/ops/ops.h"
#include "autograd/product.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

static void matmul_forward(ag_tensor *y)
{
    const ag_tensor *a = y->inputs[0], *b = y->inputs[1];
    ag_set_product(y, ag_data_of(y), ag_data_of(a), ag_data_of(b));
}

static void matmul_backward(ag_tensor *y)
{
    const ag_tensor *a = y->inputs[0], *b = y->inputs[1];
    if (a->needs_grad)
        ag_add_product(y, ag_grad_of(a), ag_grad_of(y), ag_transposed(ag_data_of(b)));
    if (b->needs_grad)
        ag_add_product(y, ag_grad_of(b), ag_transposed(ag_data_of(a)), ag_grad_of(y));
}

static double matmul_flops(const ag_tensor *y)
{
    return 2.0 * ag_count(y) * ag_size(y->inputs[0], -1);
}

static bool shapes_fit(ag_shape a, ag_shape b)
{
    if (b.rank < 2 || (b.rank > 2 && b.rank != a.rank))
        return false;
    for (int axis = 0; axis < b.rank - 2; axis++)
        if (a.size[axis] != b.size[axis])
            return false;
    return a.size[a.rank - 1] == b.size[b.rank - 2];
}

ag_tensor *ag_matmul(ag_tensor *a, ag_tensor *b)
{
    static const ag_op op = {.name = "matmul",
                             .forward = matmul_forward,
                             .backward = matmul_backward,
                             .reads_strides = true,
                             .onnx = "MatMul(a, b)",
                             .flops = matmul_flops};
    const int last = ag_axis("matmul", a, -1), depth = a->shape.size[last];
    ag_require_alive("matmul", b);
    if (!shapes_fit(a->shape, b->shape))
        ag_fail("matmul: cannot multiply %s by %s, which must be a matrix with %d rows, or a batch "
                "of them like the first",
                ag_shape_text(a->shape).text, ag_shape_text(b->shape).text, depth);
    ag_shape shape = a->shape;
    shape.size[last] = ag_size(b, -1);

    if (a->shape.rank != b->shape.rank) /* one matrix for all: a is just a list of rows */
        return ag_reshape(ag_matmul(ag_reshape(a, AG_SHAPE(ag_count(a) / depth, depth)), b), shape);
    return ag_apply(&op, shape, 2, (ag_tensor *[]){a, b}, (ag_attributes){0});
}
