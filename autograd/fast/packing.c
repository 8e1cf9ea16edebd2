#include "autograd/fast/packing.h"

#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"

enum { SIDE = 16 }; /* words in a cache line, and so in the side of a square that is transposed */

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
    const bool bytes = lines->format != AG_FORMAT_F32 && lines->format != AG_FORMAT_BF16;
    if (real < count || bytes)
        memset(to, 0, count * sizeof *to);
    if (real <= 0)
        return;
    const ptrdiff_t next = lines->from.column_stride;
    const ag_real *from = lines->from.data + depth * next + line;
    if (lines->format == AG_FORMAT_F32) {
        for (int i = 0; i < real; i++)
            to[i] = bits_of(from[i]);
    } else if (lines->format == AG_FORMAT_BF16) {
        const ag_real *second = parts > 1 ? from + next : from;
        const ag_word kept = parts > 1 ? 0xffffffff : 0xffff;
        for (int i = 0; i < real; i++)
            to[i] = (to_bf16(from[i]) | to_bf16(second[i]) << 16) & kept;
    } else {
        const ag_real *scales = lines->scales + line;
        for (int part = 0, zero = lines->zero; part < parts; part++)
            for (int i = 0; i < real; i++)
                to[i] |= to_byte(from[part * next + i], scales[i], zero) << 8 * part;
    }
}

/* Riffling a square's two halves together, four times over, transposes it. Unlike the obvious
 * loops, that becomes vector instructions. */
AG_INLINE void riffle(const ag_word *restrict from, ag_word *restrict to)
{
    for (int i = 0; i < SIDE * SIDE / 2; i++) {
        to[2 * i] = from[i];
        to[2 * i + 1] = from[SIDE * SIDE / 2 + i];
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
    enum { PIECE = 16 * SIDE };
    _Alignas(64) ag_word strip[SIDE][PIECE], square[SIDE * SIDE], spare[SIDE * SIDE];
    for (int run = 0; run < runs; run += SIDE)
        for (int start = 0; start < length; start += PIECE) {
            const int count = least(PIECE, length - start), width = least(SIDE, runs - run);
            for (int i = 0; i < SIDE; i++)
                convert_run(lines, run + i, start, (count + SIDE - 1) / SIDE * SIDE, strip[i]);
            for (int at = 0; at < count; at += SIDE) {
                for (int i = 0; i < SIDE; i++)
                    memcpy(square + i * SIDE, strip[i] + at, SIDE * sizeof *square);
                riffle(square, spare), riffle(spare, square);
                riffle(square, spare), riffle(spare, square);
                for (int i = 0; i < least(SIDE, count - at); i++) {
                    ag_word *row = to + (size_t)(start + at + i) * runs + run;
                    if (width == SIDE) /* a copy of a known size is a single instruction */
                        memcpy(row, square + i * SIDE, SIDE * sizeof *square);
                    else
                        memcpy(row, square + i * SIDE, width * sizeof *square);
                }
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

/* AVX2's panels are too narrow to pack one by one, so several are packed as one and cut apart. */
enum { NARROW = 8, STRIPE_WORDS = 8192 };

AG_VECTORIZED static void pack_narrow(ag_lines lines, int panels, int words, size_t panel_size,
                                      ag_word *to)
{
    _Alignas(64) ag_word stripe[STRIPE_WORDS]; /* [words, panels, NARROW] */
    pack_lines(lines, panels * NARROW, words, true, stripe);
    for (int panel = 0; panel < panels; panel++, to += panel_size)
        for (int word = 0; word < words; word++)
            memcpy(to + word * NARROW, stripe + (word * panels + panel) * NARROW,
                   NARROW * sizeof *to);
}

void ag_pack_panels(ag_lines lines, ag_panels layout, int panels, int words, ag_word *to)
{
    /* Where b's rows lie along memory, go across all the panels before going far down. */
    const bool down = lines.from.column_stride == 1, narrow = layout.width == NARROW;
    const int step = down ? 512 : 8, together = narrow ? STRIPE_WORDS / NARROW / step : 1;
    const int group = ag_numbers_in_a_word(lines.format);
    const size_t panel_size = ag_panel_size(layout, words);
    for (int word = 0; word < words; word += step)
        for (int panel = 0; panel < panels; panel += together) {
            const ag_lines part = ag_lines_from(lines, panel * layout.width, word * group);
            const int count = least(step, words - word);
            ag_word *place = to + panel * panel_size + (size_t)word * layout.width;
            if (narrow)
                pack_narrow(part, least(together, panels - panel), count, panel_size, place);
            else
                pack_lines(part, layout.width, count, true, place);
        }
}
