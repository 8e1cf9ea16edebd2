/* The matrix product, where training spends nearly all of its time. */
#ifndef AUTOGRAD_FAST_GEMM_H
#define AUTOGRAD_FAST_GEMM_H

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

typedef struct {
    ag_matrix a, b, c; /* c = a b */
    bool accumulate;   /* c += a b instead */
    ag_tensor *weight; /* the parameter that b lies in, if it is worth packing; else NULL */
} ag_product;

/* Through oneDNN where it is built in and faster, otherwise through ag_gemm_plain. */
void ag_gemm(ag_product product);

/* The definition, as loops. */
void ag_gemm_plain(ag_product product);

/* With AG_BF16, large products round their inputs to 8 significant bits. Weights, sums and results
 * stay f32. That is about twice as fast. Unless ag_has_fast_bf16(), products stay f32. */
typedef enum { AG_F32, AG_BF16 } ag_precision;
ag_precision ag_set_precision(ag_precision precision); /* returns the one before; at first AG_F32 */
bool ag_has_fast_bf16(void);

/* Off, this thread uses plain loops, packs nothing and defers nothing. On at first. */
void ag_set_optimizations(bool on);
bool ag_get_optimizations(void);

/* Whether this thread works as a new one would: in f32, optimized and unobserved. */
bool ag_has_default_settings(void);

#endif
