#include "autograd/product.h"

ag_matrix ag_matrix_of(ag_matrices batch, int index)
{
    const ag_tensor *x = batch.tensor;
    int row = x->shape.rank - 2, column = row + 1;
    for (int axis = row - 1; axis >= 0; axis--) {
        batch.numbers += index % x->shape.size[axis] * x->stride[axis];
        index /= x->shape.size[axis];
    }
    /* The stride of an axis of size 1 means nothing; 1 lets a product take its fastest loop. */
    int rows = x->shape.size[row], columns = x->shape.size[column];
    ag_matrix m = {batch.numbers, rows, columns, rows > 1 || columns > 1 ? x->stride[row] : 1,
                   columns > 1 ? x->stride[column] : 1};
    return batch.transposed ? ag_matrix_transpose(m) : m;
}

ag_product ag_product_of(const ag_products *products, int index)
{
    return (ag_product){ag_matrix_of(products->a, index), ag_matrix_of(products->b, index),
                        ag_matrix_of(products->c, index), products->accumulate, NULL};
}

static ag_real *at(ag_matrix m, int row, int column)
{
    return m.data + row * m.row_stride + column * m.column_stride;
}

/* c[i][j] = Σ_k a[i][k] b[k][j] */
void ag_gemm_plain(ag_product product)
{
    const ag_matrix a = product.a, b = product.b, c = product.c;
    for (int i = 0; i < c.rows; i++)
        for (int j = 0; j < c.columns; j++) {
            double sum = product.accumulate ? *at(c, i, j) : 0;
            for (int k = 0; k < a.columns; k++)
                sum += *at(a, i, k) * *at(b, k, j);
            *at(c, i, j) = sum;
        }
}
