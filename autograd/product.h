/* The matrix product, where training spends nearly all of its time. */
#ifndef AUTOGRAD_PRODUCT_H
#define AUTOGRAD_PRODUCT_H

#include "autograd/tensor.h"

/* The data or the grad of a tensor [batch..., rows, columns], as a batch of matrices. */
typedef struct {
    const ag_tensor *tensor;
    ag_real *numbers;
    bool transposed;
} ag_matrices;

static inline ag_matrices ag_data_of(const ag_tensor *x)
{
    return (ag_matrices){x, x->data, false};
}

static inline ag_matrices ag_grad_of(const ag_tensor *x)
{
    return (ag_matrices){x, x->grad, false};
}

static inline ag_matrices ag_transposed(ag_matrices m)
{
    return (ag_matrices){m.tensor, m.numbers, !m.transposed};
}

/* c = a b and c += a b, for each matrix of the batch. y is the result of the op that asks. A sum
 * into a parameter's gradient may be put off until the backward pass ends. */
void ag_set_product(ag_tensor *y, ag_matrices c, ag_matrices a, ag_matrices b);
void ag_add_product(ag_tensor *y, ag_matrices c, ag_matrices a, ag_matrices b);

/* ---- For the engine ---- */

/* Element (i, j) is data[i * row_stride + j * column_stride]. */
typedef struct {
    ag_real *data;
    int rows, columns;
    ptrdiff_t row_stride, column_stride;
} ag_matrix;

static inline ag_matrix ag_matrix_transpose(ag_matrix m)
{
    return (ag_matrix){m.data, m.columns, m.rows, m.column_stride, m.row_stride};
}

ag_matrix ag_matrix_of(ag_matrices batch, int index);

typedef struct {
    ag_matrix a, b, c; /* c = a b */
    bool accumulate;   /* c += a b instead */
    ag_tensor *weight; /* the parameter that b lies in, if it is worth packing; else NULL */
} ag_product;

/* The arguments of ag_set_product or ag_add_product: a product for each matrix of the batch. */
typedef struct {
    ag_tensor *y;
    ag_matrices c, a, b;
    bool accumulate;
    int count;
} ag_products;

ag_product ag_product_of(const ag_products *products, int index);

/* The definition. Every faster form is tested against it. */
void ag_gemm_plain(ag_product product);

#endif
