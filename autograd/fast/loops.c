#include "autograd/fast/loops.h"

#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"

/* c[i][j] += Σ_k a[i][k] b[k][j]. The two branches differ only in the order of their loops: the
 * innermost one should walk along memory, so that it becomes vector instructions. */
AG_VECTORIZED static void multiply_rows(void *job, int begin, int end)
{
    const ag_product *product = job;
    const ag_matrix a = product->a, b = product->b, c = product->c;
    for (int i = begin; i < end; i++) {
        const ag_real *a_row = a.data + i * a.row_stride;
        ag_real *restrict c_row = c.data + i * c.row_stride;
        if (!product->accumulate)
            for (int j = 0; j < c.columns; j++)
                c_row[j * c.column_stride] = 0;

        if (c.columns > 1 && b.column_stride == 1 && c.column_stride == 1) {
            for (int k = 0; k < a.columns; k++) {
                const ag_real a_value = a_row[k * a.column_stride];
                const ag_real *b_row = b.data + k * b.row_stride;
                for (int j = 0; j < c.columns; j++)
                    c_row[j] += a_value * b_row[j];
            }
        } else {
            for (int j = 0; j < c.columns; j++)
                c_row[j * c.column_stride] += ag_dot(a.columns, a_row, a.column_stride,
                                                     b.data + j * b.column_stride, b.row_stride);
        }
    }
}

void ag_gemm_loops(ag_product product)
{
    size_t row_cost = (size_t)product.b.rows * product.b.columns;
    ag_parallel(product.c.rows, row_cost, multiply_rows, &product);
}
