/* Gradus's own kernel, for processors whose best vector instructions are AVX2, as in most laptops.
 *
 * There oneDNN has no product of 16-bit numbers, and its f32 kernel takes only dense operands, so a
 * and c would both be copied. This one reads a and writes c where they lie. */
#ifndef AUTOGRAD_FAST_KERNEL_H
#define AUTOGRAD_FAST_KERNEL_H

#include "autograd/fast/packing.h"

enum { AG_KERNEL_WIDTH = 16 }; /* of b's panels */

/* c = a b, or c += a b, over `words` words of the depth. */
typedef struct {
    ag_matrix c; /* its rows lie along memory */
    bool accumulate;
    int words;
    const ag_word *a; /* word k of row i is a[i * row_stride + k * word_stride] */
    ptrdiff_t row_stride, word_stride;
    const ag_word *b; /* panels [words, AG_KERNEL_WIDTH], each `panel_size` after the last */
    size_t panel_size;
    const ag_real *row_scales, *column_scales; /* what a whole number of each line is worth */
    const int32_t *column_offsets; /* for int8: what a's zero adds to each column's sum */
} ag_tile;

/* Whether products in that format go to ag_run_kernel here, rather than to the back end. */
bool ag_uses_own_kernel(ag_format format);

void ag_run_kernel(ag_format format, const ag_tile *tile);

#endif
