/* The back end: the matrix library that large products go to. Each file in backends/ defines
 * ag_backend, and the Makefile links one of them (see PRODUCTS in docs/install.md). */
#ifndef AUTOGRAD_FAST_BACKEND_H
#define AUTOGRAD_FAST_BACKEND_H

#include "autograd/fast/packing.h"

/* What a back end has for one number format on this processor. */
typedef struct {
    ag_panels panels;         /* how its kernels want b laid out; of width 0 if it has none */
    const char *instructions; /* such as "AVX2"; NULL if it cannot multiply in that format */
} ag_abilities;

typedef struct {
    const char *(*name)(void); /* with the version */
    ag_abilities (*abilities)(ag_format format);

    /* A float product with nothing prepared, as BLAS's sgemm does it. ag_blas_stride is not 0 for
     * any of its matrices, and c's rows lie along memory. NULL if there is no library. */
    void (*multiply)(ag_product product);

    /* c = a b on the calling thread alone, for a format that has panels. a is dense [rows, depth],
     * b is in panels, and c is dense [rows, columns]: floats, or for int8 32-bit integers. */
    void (*kernel)(ag_format format, int rows, int depth, int columns, const ag_word *a,
                   const ag_word *b, void *c);
} ag_backend_table;

extern const ag_backend_table ag_backend;

static inline bool ag_has_kernels(ag_format format)
{
    return ag_backend.abilities(format).panels.width > 0;
}

/* BLAS takes a matrix as rows that lie along memory, a flag for "transposed", and this distance
 * from one row to the next. It is 0 if m cannot be described in that way. */
static inline ptrdiff_t ag_blas_stride(ag_matrix m)
{
    if (m.column_stride != 1)
        m = ag_matrix_transpose(m);
    if (m.column_stride != 1)
        return 0;
    return m.rows == 1 ? m.columns : m.row_stride >= m.columns ? m.row_stride : 0;
}

#endif
