/* Packing: copying a product's operands into the order and the number format that a kernel reads.
 *
 * A kernel takes 32 bits of each operand at a time, a "word". That is one float, two 16-bit numbers
 * or four bytes, which are neighbours along the depth: the axis that the product sums over. */
#ifndef AUTOGRAD_FAST_PACKING_H
#define AUTOGRAD_FAST_PACKING_H

#include <stdint.h>

#include "autograd/fast/format.h"
#include "autograd/product.h"

typedef uint32_t __attribute__((may_alias)) ag_word;

static inline int ag_numbers_in_a_word(ag_format format)
{
    return format == AG_FORMAT_F32 ? 1 : format == AG_FORMAT_INT8 ? 4 : 2;
}

/* b is cut into panels of `width` columns. Each is [words, width], with its words rounded up to a
 * multiple of `word_block`. */
typedef struct {
    int width, word_block;
} ag_panels;

static inline size_t ag_panel_size(ag_panels layout, int words)
{
    size_t blocks = (words + layout.word_block - 1) / layout.word_block;
    return blocks * layout.word_block * layout.width;
}

/* Rows of a, or columns of b, on their way to a kernel. */
typedef struct {
    ag_matrix from; /* [lines, depth]; one of its strides is 1 */
    ag_format format;
    /* [lines]. A byte is round(number / scale) + zero, and an int16 is round(number * scale). */
    const ag_real *scales;
    int zero;
} ag_lines;

/* Sets the int16 scales of `count` lines, for their first `words` words. Each
 * line gets the length 32,766 as a vector. So each of its numbers fits 16 bits, and by the
 * Cauchy-Schwarz inequality the dot product of two lines fits 32. */
void ag_find_int16_scales(ag_matrix lines, int count, int words, ag_real *scales);

enum { AG_MOST_LINES = 192 }; /* at once; so many stay in the cache between two passes */

/* Each writes `words` words of each line, with zeros past the end of `from`: a's rows as
 * [count, words], and b's columns, AG_MOST_LINES at most, as [panels, words, width]. */
void ag_pack_rows(ag_lines lines, int count, int words, ag_word *to);
void ag_pack_panels(ag_lines lines, ag_panels layout, int panels, int words, ag_word *to);

/* The lines from `line` on, and their numbers from `depth` on. */
static inline ag_lines ag_lines_from(ag_lines lines, int line, int depth)
{
    ag_matrix *from = &lines.from;
    from->rows -= line;
    from->columns -= depth;
    if (from->rows > 0 && from->columns > 0) {
        from->data += line * from->row_stride + depth * from->column_stride;
        lines.scales = lines.scales ? lines.scales + line : NULL;
    }
    return lines;
}

#endif
