/* y = a b;  da += dy bᵀ,  db += aᵀ dy */
#include <string.h>

#include "autograd/backward.h"
#include "autograd/fast/gemm.h"
#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

typedef enum { VALUE, GRADIENT_A, GRADIENT_B } wanted;

typedef struct {
    ag_tensor *y;
    wanted wanted;
} batch_job;

/* Matrix number `index` of x's batch, within `numbers`: x's data or its grad. */
static ag_matrix matrix_of(const ag_tensor *x, ag_real *numbers, int index)
{
    int row = x->shape.rank - 2, column = row + 1;
    for (int axis = row - 1; axis >= 0; axis--) {
        numbers += index % x->shape.size[axis] * x->stride[axis];
        index /= x->shape.size[axis];
    }
    /* The stride of an axis of size 1 means nothing; 1 lets ag_gemm take its fastest loop. */
    int rows = x->shape.size[row], columns = x->shape.size[column];
    return (ag_matrix){numbers, rows, columns, rows > 1 || columns > 1 ? x->stride[row] : 1,
                       columns > 1 ? x->stride[column] : 1};
}

/* Packing a weight pays if it is multiplied again and again. */
static ag_tensor *weight_to_pack(const ag_tensor *y)
{
    ag_tensor *base = y->inputs[1]->base;
    bool shared = y->shape.rank == 2 && ag_is_parameter(base);
    return shared && (y->repeated || base->frozen) ? base : NULL;
}

static void multiply_batch(void *job, int begin, int end)
{
    const ag_tensor *y = ((batch_job *)job)->y, *a = y->inputs[0], *b = y->inputs[1];
    for (int i = begin; i < end; i++) {
        ag_matrix a_values = matrix_of(a, a->data, i), b_values = matrix_of(b, b->data, i);
        switch (((batch_job *)job)->wanted) {
        case VALUE:
            ag_gemm((ag_product){a_values, b_values, matrix_of(y, y->data, i), false,
                                 weight_to_pack(y)});
            break;
        case GRADIENT_A:
            ag_gemm((ag_product){matrix_of(y, y->grad, i), ag_matrix_transpose(b_values),
                                 matrix_of(a, a->grad, i), true, weight_to_pack(y)});
            break;
        case GRADIENT_B:
            ag_gemm((ag_product){ag_matrix_transpose(a_values), matrix_of(y, y->grad, i),
                                 matrix_of(b, b->grad, i), true, NULL});
        }
    }
}

static double matmul_flops(const ag_tensor *y)
{
    return 2.0 * ag_count(y) * ag_size(y->inputs[0], -1);
}

static void multiply(ag_tensor *y, wanted wanted)
{
    size_t batch = ag_count(y) / ag_size(y, -1) / ag_size(y, -2);
    ag_parallel(batch, matmul_flops(y) / 2 / batch, multiply_batch, &(batch_job){y, wanted});
}

static void matmul_forward(ag_tensor *y)
{
    multiply(y, VALUE);
}

static void matmul_backward(ag_tensor *y)
{
    const ag_tensor *a = y->inputs[0], *b = y->inputs[1];
    if (a->needs_grad)
        multiply(y, GRADIENT_A);
    /* Deferring copies a and dy, to spare a pass over db: worth it unless db is the smaller. */
    bool worth_deferring = weight_to_pack(y) && ag_count(a) + ag_count(y) < 4 * ag_count(b);
    if (b->needs_grad && !(worth_deferring && ag_defer(y)))
        multiply(y, GRADIENT_B);
}

/* Appends the rows of `part` to `stack`. */
static void append_rows(ag_matrix *stack, ag_matrix part)
{
    for (int i = 0; i < part.rows; i++) {
        const ag_real *from = part.data + i * part.row_stride;
        ag_real *to = stack->data + stack->rows++ * stack->row_stride;
        if (part.column_stride == 1)
            memcpy(to, from, part.columns * sizeof(ag_real));
        else
            for (int j = 0; j < part.columns; j++)
                to[j] = from[j * part.column_stride];
    }
}

/* A weight used at every time step has the gradient Σ_t a_tᵀ dy_t. That is one product of the a_t
 * and the dy_t, each stacked: much faster than many thin ones, each of which rewrites all of db. */
static void matmul_backward_deferred(ag_tensor *const group[], int count)
{
    enum { MOST_ROWS = 1024 }; /* in one stack, to bound the memory */
    static _Thread_local ag_arena arena;
    ag_tensor *b = group[0]->inputs[1];
    int depth = b->shape.size[0], width = b->shape.size[1];
    for (int first = 0, end = 0; first < count; first = end) {
        size_t rows = 0;
        while (end < count && rows < MOST_ROWS)
            rows += group[end++]->shape.size[0];
        ag_arena_reset(&arena);
        ag_matrix a = {ag_arena_take(&arena, rows * depth * sizeof(ag_real)), 0, depth, depth, 1};
        ag_matrix dy = {ag_arena_take(&arena, rows * width * sizeof(ag_real)), 0, width, width, 1};
        for (int i = first; i < end; i++) {
            append_rows(&a, matrix_of(group[i]->inputs[0], group[i]->inputs[0]->data, 0));
            append_rows(&dy, matrix_of(group[i], group[i]->grad, 0));
        }
        ag_gemm((ag_product){ag_matrix_transpose(a), dy, matrix_of(b, b->grad, 0), true, NULL});
    }
}

ag_tensor *ag_matmul(ag_tensor *a, ag_tensor *b)
{
    static const ag_op op = {.name = "matmul",
                             .onnx = "MatMul(a, b)",
                             .forward = matmul_forward,
                             .backward = matmul_backward,
                             .reads_strides = true,
                             .backward_deferred = matmul_backward_deferred,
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
