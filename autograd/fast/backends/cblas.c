/* CBLAS, the standard interface to a matrix library: Accelerate on macOS, and OpenBLAS elsewhere.
 * It has f32 alone, and packs the operands of each product by itself. */
#include "autograd/fast/backend.h"

#ifdef __APPLE__
#include <Accelerate/Accelerate.h>
/* The interface that replaces this one starts at macOS 13.3, and this one is on every Mac. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#else
#include <cblas.h>
#include <pthread.h>
#include <stdio.h>

#include "autograd/fast/parallel.h"
#endif

static void call_library(ag_product p)
{
    const ag_matrix a = p.a, b = p.b, c = p.c;
    const bool a_turned = a.column_stride != 1, b_turned = b.column_stride != 1;
    /* sgemm would pack all of b, to use each number once. sgemv gives cᵀ = bᵀ aᵀ without that. */
    if (c.rows == 1)
        cblas_sgemv(CblasRowMajor, b_turned ? CblasNoTrans : CblasTrans,
                    b_turned ? b.columns : b.rows, b_turned ? b.rows : b.columns, 1, b.data,
                    ag_blas_stride(b), a.data, a.column_stride, p.accumulate, c.data, 1);
    else
        cblas_sgemm(CblasRowMajor, a_turned ? CblasTrans : CblasNoTrans,
                    b_turned ? CblasTrans : CblasNoTrans, c.rows, c.columns, a.columns, 1, a.data,
                    ag_blas_stride(a), b.data, ag_blas_stride(b), p.accumulate, c.data,
                    ag_blas_stride(c));
}

#ifdef __APPLE__

static const char *name(void)
{
    return "Accelerate";
}

static const char *instructions(void)
{
    return "the system's choice";
}

/* Apple's cores share their matrix units, so Accelerate knows best how to share out a product. */
static void multiply(ag_product product)
{
    call_library(product);
}

#else

static char version[32];

/* OpenBLAS's own threads would compete with ours for the cores, so ours share out each product.
 * Debian's and conda-forge's builds differ in whether this also sets OpenMP's number of threads. */
static void start(void)
{
    int threads = ag_set_threads(1);
    openblas_set_num_threads(1);
    ag_set_threads(threads);
    char number[16] = ""; /* as in "OpenBLAS 0.3.21 DYNAMIC_ARCH ..." */
    sscanf(openblas_get_config(), "OpenBLAS %15s", number);
    snprintf(version, sizeof version, "OpenBLAS %s", number);
}

static void start_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

static const char *name(void)
{
    start_once();
    return version;
}

/* OpenBLAS names its kernels after the first processor that they suit, such as "Haswell". */
static const char *instructions(void)
{
    return openblas_get_corename();
}

enum { BLOCK = 16 }; /* rows or columns; a share is a whole number of blocks */

/* Each thread packs all of one operand, so the threads share out the larger one. */
static bool goes_by_rows(const ag_product *p)
{
    return p->c.rows > p->c.columns;
}

static ag_matrix blocks_of_rows(ag_matrix m, int begin, int end)
{
    m.data += begin * BLOCK * m.row_stride;
    m.rows = (end * BLOCK < m.rows ? end * BLOCK : m.rows) - begin * BLOCK;
    return m;
}

static ag_matrix blocks_of_columns(ag_matrix m, int begin, int end)
{
    return ag_matrix_transpose(blocks_of_rows(ag_matrix_transpose(m), begin, end));
}

static void multiply_share(void *job, int begin, int end)
{
    ag_product p = *(const ag_product *)job;
    if (goes_by_rows(&p))
        p.a = blocks_of_rows(p.a, begin, end), p.c = blocks_of_rows(p.c, begin, end);
    else
        p.b = blocks_of_columns(p.b, begin, end), p.c = blocks_of_columns(p.c, begin, end);
    int threads = ag_set_threads(1); /* a build of OpenBLAS on OpenMP asks this at each call */
    call_library(p);
    ag_set_threads(threads);
}

static void multiply(ag_product p)
{
    start_once();
    const int blocks = ((goes_by_rows(&p) ? p.c.rows : p.c.columns) + BLOCK - 1) / BLOCK;
    /* In the time of one addition in memory, the library multiplies about 16 numbers. */
    const size_t cost = (size_t)(p.c.rows + 4) * p.b.rows * p.b.columns / 16;
    ag_parallel(blocks, cost / blocks, multiply_share, &p);
}

#endif

static ag_abilities abilities(ag_format format)
{
    return (ag_abilities){.instructions = format == AG_FORMAT_F32 ? instructions() : NULL};
}

const ag_backend_table ag_backend = {.name = name, .abilities = abilities, .multiply = multiply};
