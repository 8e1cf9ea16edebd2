/* The matrix product, where training spends nearly all of its time. */
#ifndef AUTOGRAD_PRODUCT_H
#define AUTOGRAD_PRODUCT_H

#include "autograd/tensor.h"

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

/* Matrix number `index` of x [batch..., rows, columns], within `numbers`: x's data or its grad. */
ag_matrix ag_matrix_of(const ag_tensor *x, ag_real *numbers, int index);

typedef struct {
    ag_matrix a, b, c; /* c = a b */
    bool accumulate;   /* c += a b instead */
    ag_tensor *weight; /* the parameter that b lies in, if it is worth packing; else NULL */
} ag_product;

/* The definition. Every faster form is tested against it. */
void ag_gemm_plain(ag_product product);

#endif
