/* The machine's matrix peak, in GFLOP/s: each thread repeats oneDNN's kernel on one tile that stays
 * in its cache. Prints JSON, with 0 for a precision that has no kernel. */
#include <stdio.h>
#include <time.h>

#include "autograd/autograd.h"
#include "autograd/fast/backend.h"

enum { ROWS = 96, WORDS = 256, COLUMNS = 192, REPEATS = 500 };

static void repeat_kernel(void *job, int begin, int end)
{
    (void)begin, (void)end;
    const ag_format format = *(ag_format *)job;
    const size_t bytes = sizeof(ag_word) * (ROWS * WORDS + WORDS * COLUMNS + ROWS * COLUMNS);
    ag_word *a = ag_pages_new(bytes), *b = a + ROWS * WORDS, *c = b + WORDS * COLUMNS;
    ag_random random = {1};
    for (ag_word *word = a; word < c; word++) /* numbers near 1, in f32 and in bf16 */
        *word = 0x3f803f80 ^ (ag_random_bits(&random) & 0x807f807f);
    for (int i = 0; i < REPEATS; i++)
        ag_backend.kernel(format, ROWS, WORDS * ag_numbers_in_a_word(format), COLUMNS, a, b, c);
    ag_pages_free(a, bytes);
}

static double peak(ag_format format)
{
    double best = 0, flops = 2.0 * ROWS * WORDS * ag_numbers_in_a_word(format) * COLUMNS * REPEATS;
    for (int trial = 0; trial < 10 && ag_has_kernels(format); trial++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        ag_parallel(ag_get_threads(), flops, repeat_kernel, &format);
        clock_gettime(CLOCK_MONOTONIC, &end);
        double speed = ag_get_threads() * flops /
                       (1e9 * (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec));
        best = speed > best ? speed : best;
    }
    return best;
}

int main(void)
{
    printf("{\"f32\": %.0f, \"bf16\": %.0f}\n", peak(AG_FORMAT_F32), peak(AG_FORMAT_BF16));
    return 0;
}
