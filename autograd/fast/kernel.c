/* A block of c, 6 rows of 16 columns, is summed in 12 of the 16 vector registers. For each word of
 * the depth, two more hold b's row, and one holds a word of a, repeated eight times. So every
 * number that is fetched is multiplied several times, and the multipliers never wait. */
#include "autograd/fast/kernel.h"

#include "autograd/fast/backend.h"
#include "autograd/fast/maths.h"
#include "autograd/scope.h"

#if defined(__x86_64__) && !defined(AG_DOUBLE) && !defined(AG_NO_OWN_KERNEL)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define UNROLLED _Pragma("GCC unroll 6") /* so that arrays can live in registers */

enum { LANES = 8, VECTORS = AG_KERNEL_WIDTH / LANES };

/* The back end's panels are as wide as the best vectors that it may use. */
bool ag_uses_own_kernel(ag_format format)
{
    return (format == AG_FORMAT_F32 || format == AG_FORMAT_INT16) &&
           ag_backend.abilities(AG_FORMAT_F32).panels.width == LANES &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

/* Eight running sums. A format uses one of the two fields, and the compiler drops the other. */
typedef int32_t whole_numbers __attribute__((vector_size(32)));
typedef struct {
    __m256 real;
    whole_numbers whole;
} sums;

/* sum += a b, in each of eight words. A word of int16 has two numbers, and gives both products. */
AVX2 AG_INLINE void multiply_add(ag_format format, sums *sum, __m256 a, __m256 b)
{
    if (format == AG_FORMAT_F32) {
        sum->real = _mm256_fmadd_ps(a, b, sum->real);
    } else {
        sum->whole += (whole_numbers)_mm256_madd_epi16((__m256i)a, (__m256i)b);
        __asm__("" : "+x"(sum->whole)); /* or the compiler regroups, and runs out of registers */
    }
}

/* Writes or adds one vector of sums to c, as far as c has columns. */
AVX2 AG_INLINE void store(ag_format format, const ag_tile *t, int row, int column, bool whole,
                          sums found)
{
    __m256 sum = found.real;
    if (format != AG_FORMAT_F32)
        sum = __builtin_convertvector(found.whole, __m256) * t->row_scales[row] *
              _mm256_loadu_ps(t->column_scales + column);
    float *c = t->c.data + row * t->c.row_stride + column;
    const __m256i inside = _mm256_cmpgt_epi32(_mm256_set1_epi32(t->c.columns - column),
                                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    if (t->accumulate)
        sum += whole ? _mm256_loadu_ps(c) : _mm256_maskload_ps(c, inside);
    if (whole)
        _mm256_storeu_ps(c, sum);
    else
        _mm256_maskstore_ps(c, inside, sum);
}

/* `rows` rows of c from `row` on. It is compiled once for each format and each number of rows. */
AVX2 AG_INLINE void multiply_block(ag_format format, const ag_tile t, int row, int rows)
{
    const float *panel = (const float *)t.b;
    for (int column = 0; column < t.c.columns; column += AG_KERNEL_WIDTH, panel += t.panel_size) {
        sums block[AG_KERNEL_ROWS][VECTORS];
        UNROLLED
        for (int i = 0; i < rows; i++) {
            block[i][0] = block[i][1] = (sums){};
            __builtin_prefetch(t.c.data + (row + i) * t.c.row_stride + column + LANES);
        }
        const float *a = (const float *)t.a + row * t.row_stride, *b = panel;
#pragma GCC unroll 2
        for (int word = 0; word < t.words; word++, a += t.word_stride, b += AG_KERNEL_WIDTH) {
            const __m256 left = _mm256_loadu_ps(b), right = _mm256_loadu_ps(b + LANES);
            UNROLLED
            for (int i = 0; i < rows; i++) {
                const __m256 repeated = _mm256_broadcast_ss(a + i * t.row_stride);
                multiply_add(format, &block[i][0], repeated, left);
                multiply_add(format, &block[i][1], repeated, right);
            }
        }
        const bool whole = column + AG_KERNEL_WIDTH <= t.c.columns;
        UNROLLED
        for (int i = 0; i < rows; i++) {
            store(format, &t, row + i, column, whole, block[i][0]);
            store(format, &t, row + i, column + LANES, whole, block[i][1]);
        }
    }
}

AVX2 AG_INLINE void multiply_tile(ag_format format, const ag_tile *tile)
{
    /* Blocks of nearly one height, since a last one of a row or two would be slow. */
    for (int row = 0, rows; row < tile->c.rows; row += rows) {
        const int left = tile->c.rows - row;
        const int most = format == AG_FORMAT_F32 ? 6 : 5, blocks = (left + most - 1) / most;
        rows = (left + blocks - 1) / blocks;
        UNROLLED
        for (int known = 1; known <= most; known++)
            if (rows == known)
                multiply_block(format, *tile, row, known);
    }
}

AVX2 void ag_run_kernel(ag_format format, const ag_tile *tile)
{
    if (format == AG_FORMAT_F32)
        multiply_tile(AG_FORMAT_F32, tile);
    else
        multiply_tile(AG_FORMAT_INT16, tile);
}

#else

bool ag_uses_own_kernel([[maybe_unused]] ag_format format)
{
    return false;
}

void ag_run_kernel([[maybe_unused]] ag_format format, [[maybe_unused]] const ag_tile *tile)
{
    ag_fail("this build has no kernel of its own");
}

#endif
