/* A block of c, 6 rows of 16 columns, is summed in 12 of the 16 vector registers. For each word of
 * the depth, two more hold b's row, and one holds a word of a, repeated eight times. So every
 * number that is fetched is multiplied several times, and the multipliers never wait. */
#include "autograd/fast/kernel.h"

#include "autograd/fast/backend.h"
#include "autograd/fast/int8.h"
#include "autograd/fast/maths.h"
#include "autograd/scope.h"

#if defined(__x86_64__) && !defined(AG_DOUBLE) && !defined(AG_NO_OWN_KERNEL)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define UNROLLED _Pragma("GCC unroll 6") /* so that arrays can live in registers */

enum { LANES = 8, WIDTH = AG_KERNEL_WIDTH, MOST_ROWS = 6 };

/* The back end's panels are as wide as the best vectors that it may use. With VNNI it is the
 * faster one for bytes. */
bool ag_uses_own_kernel(ag_format format)
{
    return ag_backend.abilities(AG_FORMAT_F32).panels.width == LANES &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           format != AG_FORMAT_BF16 &&
           (format != AG_FORMAT_INT8 || ag_int8_activation_limit() < AG_INT8_LIMIT);
}

/* Eight running sums. A format uses one of the two fields, and the compiler drops the other. */
typedef int32_t whole_numbers __attribute__((vector_size(32)));
typedef struct {
    __m256 real;
    whole_numbers whole;
} sums;

/* sum += a b, in each of eight words. The products of a word's several numbers add up. */
AVX2 AG_INLINE void multiply_add(ag_format format, sums *sum, __m256 a, __m256 b)
{
    if (format == AG_FORMAT_F32) {
        sum->real = _mm256_fmadd_ps(a, b, sum->real);
    } else {
        __m256i left = (__m256i)a, right = (__m256i)b;
        if (format == AG_FORMAT_INT8) /* pairs of bytes are multiplied and added first */
            left = _mm256_maddubs_epi16(left, right), right = _mm256_set1_epi16(1);
        sum->whole += (whole_numbers)_mm256_madd_epi16(left, right);
        __asm__("" : "+x"(sum->whole)); /* or the compiler regroups, and runs out of registers */
    }
}

AVX2 AG_INLINE __m256 load(const float *numbers, bool whole, __m256i inside)
{
    return whole ? _mm256_loadu_ps(numbers) : _mm256_maskload_ps(numbers, inside);
}

/* Writes or adds one vector of sums to c, as far as c has columns. */
AVX2 AG_INLINE void store(ag_format format, const ag_tile *t, int row, int column, bool whole,
                          sums found)
{
    const __m256i inside = _mm256_cmpgt_epi32(_mm256_set1_epi32(t->c.columns - column),
                                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256 sum = found.real;
    if (format == AG_FORMAT_INT8)
        found.whole -=
            (whole_numbers)_mm256_loadu_si256((const void *)(t->column_offsets + column));
    if (format != AG_FORMAT_F32)
        sum = __builtin_convertvector(found.whole, __m256) * t->row_scales[row] *
              load(t->column_scales + column, whole, inside);
    float *c = t->c.data + row * t->c.row_stride + column;
    if (t->accumulate)
        sum += load(c, whole, inside);
    if (whole)
        _mm256_storeu_ps(c, sum);
    else
        _mm256_maskstore_ps(c, inside, sum);
}

/* The block of `rows` rows and `panels` panels that begins at that row and column. It is compiled
 * once for each format and each such shape. */
AVX2 AG_INLINE void multiply_block(ag_format format, const ag_tile *t, int row, int rows,
                                   int column, int panels)
{
    sums block[MOST_ROWS][2]; /* [rows * panels] */
    UNROLLED
    for (int i = 0; i < rows * panels; i++) {
        block[i][0] = block[i][1] = (sums){};
        __builtin_prefetch(t->c.data + (row + i % rows) * t->c.row_stride + column + LANES);
    }
    const float *a = (const float *)t->a + row * t->row_stride;
    const float *b = (const float *)t->b + column / WIDTH * t->panel_size;
#pragma GCC unroll 2
    for (int word = 0; word < t->words; word++, a += t->word_stride, b += WIDTH) {
        UNROLLED
        for (int i = 0; i < rows * panels; i++) {
            const __m256 repeated = _mm256_broadcast_ss(a + i % rows * t->row_stride);
            const float *panel = b + i / rows * t->panel_size;
            multiply_add(format, &block[i][0], repeated, _mm256_loadu_ps(panel));
            multiply_add(format, &block[i][1], repeated, _mm256_loadu_ps(panel + LANES));
        }
    }
    const bool whole = column + panels * WIDTH <= t->c.columns;
    UNROLLED
    for (int i = 0; i < rows * panels; i++) {
        store(format, t, row + i % rows, column + i / rows * WIDTH, whole, block[i][0]);
        store(format, t, row + i % rows, column + i / rows * WIDTH + LANES, whole, block[i][1]);
    }
}

AVX2 AG_INLINE void multiply_rows(ag_format format, const ag_tile *t, int row, int rows)
{
    /* One or two rows only wait for b, which memory sends faster in several streams. */
    const int panels = rows <= 2 ? 4 / rows : 1;
    int column = 0;
    for (; panels > 1 && column + panels * WIDTH <= t->c.columns; column += panels * WIDTH)
        multiply_block(format, t, row, rows, column, panels);
    for (; column < t->c.columns; column += WIDTH)
        multiply_block(format, t, row, rows, column, 1);
}

AVX2 AG_INLINE void multiply_tile(ag_format format, const ag_tile tile)
{
    /* Whole numbers need a spare register or two. The blocks are of nearly one height. */
    const int most = format == AG_FORMAT_F32 ? MOST_ROWS : MOST_ROWS - 1;
    for (int row = 0, blocks = (tile.c.rows + most - 1) / most; blocks > 0; blocks--) {
        const int rows = (tile.c.rows - row + blocks - 1) / blocks;
        UNROLLED
        for (int known = 1; known <= most; known++)
            if (rows == known)
                multiply_rows(format, &tile, row, known);
        row += rows;
    }
}

AVX2 void ag_run_kernel(ag_format format, const ag_tile *tile)
{
    if (format == AG_FORMAT_F32)
        multiply_tile(AG_FORMAT_F32, *tile);
    else if (format == AG_FORMAT_INT16)
        multiply_tile(AG_FORMAT_INT16, *tile);
    else
        multiply_tile(AG_FORMAT_INT8, *tile);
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
