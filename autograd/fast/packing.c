#include "autograd/fast/packing.h"

#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"

/* A strip is converted, and then transposed. Each of its columns fills one cache line. */
enum { SIDE = 16, PIECE = 256 };

AG_INLINE int least(int a, int b)
{
    return a < b ? a : b;
}

AG_INLINE ag_word bits_of(float number)
{
    ag_word bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* A bf16 number is the upper half of a float, rounded to the nearest and to even on a tie. */
AG_INLINE ag_word to_bf16(float number)
{
    ag_word bits = bits_of(number);
    return (number != number ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/* Adding 1.5 * 2^23 leaves the nearest whole number in a float's lowest bits. */
AG_INLINE ag_word to_byte(float number, float scale, int zero)
{
    return (bits_of(number / scale + 0x1.8p23f) + zero) & 0xff;
}

AG_INLINE ag_word to_int16(float number, float inverse_scale)
{
    return bits_of(number * inverse_scale + 0x1.8p23f) & 0xffff;
}

/* The processor sees a stride coming within a page of memory, but not from one page to the next. */
AG_INLINE void fetch_ahead(const ag_real *run, ptrdiff_t stride, int count)
{
    for (int i = 0; i < count; i += 16)
        __builtin_prefetch(run + 3 * stride + i);
}

AG_VECTORIZED void ag_find_int16_scales(ag_matrix lines, int count, int words, ag_real *scales)
{
    const int real = least(count, lines.rows), depth = least(2 * words, lines.columns);
    ag_real *restrict squares = memset(scales, 0, count * sizeof *scales);
    if (lines.column_stride == 1) {
        for (int i = 0; i < real; i++) {
            const ag_real *line = lines.data + i * lines.row_stride;
            squares[i] = ag_dot(depth, line, 1, line, 1);
        }
    } else {
        for (int k = 0; k < depth; k++) {
            const ag_real *x = lines.data + k * lines.column_stride;
            fetch_ahead(x, lines.column_stride, real);
            for (int i = 0; i < real; i++)
                squares[i] += x[i] * x[i];
        }
    }
    for (int i = 0; i < real; i++) /* 1e-34 stands for the squares that are too small for a float */
        squares[i] = 32766 / sqrtf(squares[i] + 1e-34f);
}

/* `count` words of one line, whose numbers lie side by side. */
AG_INLINE void along_line(const ag_lines *lines, int line, int word, int count,
                          ag_word *restrict to)
{
    const int group = ag_numbers_in_a_word(lines->format), depth = word * group;
    const int real =
        line < lines->from.rows ? least(count * group, lines->from.columns - depth) : 0;
    if (real < count * group)
        memset(to, 0, count * sizeof *to);
    if (real <= 0)
        return;
    const ag_real *from = lines->from.data + line * lines->from.row_stride + depth;
    if (lines->format == AG_FORMAT_F32) {
        for (int i = 0; i < real; i++)
            to[i] = bits_of(from[i]);
    } else if (lines->format == AG_FORMAT_BF16) {
        for (int i = 0; i < real; i++)
            ((uint16_t *)to)[i] = to_bf16(from[i]);
    } else if (lines->format == AG_FORMAT_INT16) {
        const float scale = lines->scales[line];
        for (int i = 0; i < real; i++)
            ((uint16_t *)to)[i] = to_int16(from[i], scale);
    } else {
        const float scale = lines->scales[line];
        for (int i = 0, zero = lines->zero; i < real; i++)
            ((uint8_t *)to)[i] = to_byte(from[i], scale, zero);
    }
}

/* One word of `count` lines, which lie side by side. */
AG_INLINE void across_lines(const ag_lines *lines, int word, int line, int count,
                            ag_word *restrict to)
{
    const int group = ag_numbers_in_a_word(lines->format), depth = word * group;
    const int parts = least(group, lines->from.columns - depth);
    const int real = parts > 0 ? least(count, lines->from.rows - line) : 0;
    if (real < count)
        memset(to, 0, count * sizeof *to);
    if (real <= 0)
        return;
    const ptrdiff_t next = lines->from.column_stride;
    const ag_real *from = lines->from.data + depth * next + line;
    const ag_real *second = parts > 1 ? from + next : from;
    const ag_word kept = parts > 1 ? 0xffffffff : 0xffff;
    if (lines->format == AG_FORMAT_F32) {
        fetch_ahead(from, next, real);
        for (int i = 0; i < real; i++)
            to[i] = bits_of(from[i]);
    } else if (lines->format == AG_FORMAT_BF16) {
        for (int i = 0; i < real; i++)
            to[i] = (to_bf16(from[i]) | to_bf16(second[i]) << 16) & kept;
    } else if (lines->format == AG_FORMAT_INT16) {
        const ag_real *scales = lines->scales + line;
        for (int i = 0; i < real; i++)
            to[i] = (to_int16(from[i], scales[i]) | to_int16(second[i], scales[i]) << 16) & kept;
    } else {
        const ag_real *scales = lines->scales + line;
        memset(to, 0, real * sizeof *to);
        for (int part = 0, zero = lines->zero; part < parts; part++)
            for (int i = 0; i < real; i++)
                to[i] |= to_byte(from[part * next + i], scales[i], zero) << 8 * part;
    }
}

/* Eight words in one vector register. PICK makes one from two, whose words count from 0 to 15. */
typedef uint32_t eight __attribute__((vector_size(32), aligned(4), may_alias));
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (eight){__VA_ARGS__})
#endif

/* Transposes 8 by 8 words of a strip: neighbouring rows trade single words, then pairs, then fours.
 * A compiler does not find these instructions from loops. */
AG_INLINE void transpose_square(const ag_word *from, eight to[8])
{
    eight x[8], y[8];
    for (int i = 0; i < 8; i++)
        x[i] = *(const eight *)(from + i * PIECE);
    for (int i = 0; i < 8; i += 2) {
        y[i] = PICK(x[i], x[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        y[i + 1] = PICK(x[i], x[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    for (int i = 0; i < 4; i++) {
        const int row = i / 2 * 4 + i % 2;
        x[2 * i] = PICK(y[row], y[row + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        x[2 * i + 1] = PICK(y[row], y[row + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    for (int i = 0; i < 4; i++) {
        to[i] = PICK(x[i], x[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        to[i + 4] = PICK(x[i], x[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

AG_INLINE void store(ag_word *to, const eight *words, int count)
{
    if (count == 8) /* GCC would do this memcpy in halves, through memory */
        *(eight *)to = *words;
    else
        memcpy(to, words, count * sizeof *to);
}

/* Turns up to 8 columns of a strip's `width` rows into rows of `to`, which are `stride` apart. */
AG_INLINE void transpose_columns(const ag_word *strip, int width, int columns, ag_word *to,
                                 size_t stride)
{
    eight left[8], right[8] = {0};
    transpose_square(strip, left);
    if (width > 8)
        transpose_square(strip + 8 * PIECE, right);
    for (int i = 0; i < columns; i++, to += stride) {
        store(to, &left[i], least(width, 8));
        if (width > 8)
            store(to + 8, &right[i], width - 8);
    }
}

/* A run is what lies side by side in the source. */
AG_INLINE void convert_run(const ag_lines *lines, int run, int start, int count, ag_word *to)
{
    if (lines->from.column_stride == 1)
        along_line(lines, run, start, count, to);
    else
        across_lines(lines, run, start, count, to);
}

AG_VECTORIZED static void pack(const ag_lines *lines, int runs, int length, bool transpose,
                               ag_word *to)
{
    if (!transpose) {
        for (int run = 0; run < runs; run++)
            convert_run(lines, run, 0, length, to + (size_t)run * length);
        return;
    }
    alignas(64) ag_word strip[SIDE][PIECE];
    for (int run = 0; run < runs; run += SIDE)
        for (int start = 0; start < length; start += PIECE) {
            const int count = least(PIECE, length - start), width = least(SIDE, runs - run);
            for (int i = 0; i < (width + 7) / 8 * 8; i++)
                convert_run(lines, run + i, start, (count + 7) / 8 * 8, strip[i]);
            for (int at = 0; at < count; at += 8) {
                ag_word *place = to + (size_t)(start + at) * runs + run;
                /* With sizes that the compiler knows, the words stay in registers. */
                if (at + 8 <= count && width == SIDE)
                    transpose_columns(strip[0] + at, SIDE, 8, place, runs);
                else if (at + 8 <= count && width == 8)
                    transpose_columns(strip[0] + at, 8, 8, place, runs);
                else
                    transpose_columns(strip[0] + at, width, least(8, count - at), place, runs);
            }
        }
}

/* `count` lines as [count, words], or if `panel` is set as [words, count]. */
static void pack_lines(ag_lines lines, int count, int words, bool panel, ag_word *to)
{
    if (lines.from.column_stride == 1)
        pack(&lines, count, words, panel, to);
    else
        pack(&lines, words, count, !panel, to);
}

void ag_pack_rows(ag_lines lines, int count, int words, ag_word *to)
{
    pack_lines(lines, count, words, false, to);
}

/* Where b's rows lie along memory, each is converted as one run, and then dealt out to the panels.
 */
AG_VECTORIZED static void deal_out(const ag_lines *lines, ag_panels layout, int panels, int words,
                                   ag_word *to)
{
    alignas(64) eight run[AG_MOST_LINES / 8];
    const size_t panel_size = ag_panel_size(layout, words);
    for (int word = 0; word < words; word++, to += layout.width) {
        across_lines(lines, word, 0, panels * layout.width, (ag_word *)run);
        for (int i = 0; i < layout.width; i += 8)
            for (int panel = 0; panel < panels; panel++)
                store(to + panel * panel_size + i, &run[(panel * layout.width + i) / 8], 8);
    }
}

void ag_pack_panels(ag_lines lines, ag_panels layout, int panels, int words, ag_word *to)
{
    if (lines.from.column_stride != 1)
        deal_out(&lines, layout, panels, words, to);
    else
        for (int panel = 0; panel < panels; panel++)
            pack_lines(ag_lines_from(lines, panel * layout.width, 0), layout.width, words, true,
                       to + panel * ag_panel_size(layout, words));
}
