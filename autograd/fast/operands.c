/* A packed chunk is its lines' words, and after them one number for each line: the line's scale,
 * or for int8's b, which has its scales already, the line's offset. */
#include "autograd/fast/operands.h"

#include "autograd/fast/int8.h"
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"

static size_t words_in_a_line(const ag_operand *x)
{
    return x->layout.width ? ag_panel_size(x->layout, x->words) / x->layout.width
                           : (size_t)x->words;
}

size_t ag_slab_bytes(const ag_operand *operand, int count)
{
    const size_t whole_cache_lines = (count + 15) / 16 * 16; /* so that the next chunk starts one */
    return sizeof(ag_word) * (words_in_a_line(operand) + 1) * whole_cache_lines;
}

size_t ag_operand_bytes(const ag_operand *operand)
{
    return operand->chunks * ag_slab_bytes(operand, operand->count);
}

typedef struct {
    ag_word *words;
    void *numbers;
} place;

/* Where a line belongs, in room for several chunks of `count` lines. */
static place place_of(const ag_operand *x, ag_word *room, int count, int chunk, int line)
{
    const size_t words = words_in_a_line(x);
    room += chunk * ag_slab_bytes(x, count) / sizeof *room;
    return (place){room + words * line, room + words * count + line};
}

static ag_lines lines_of(const ag_operand *x, int chunk, int first)
{
    return ag_lines_from(x->lines, first, chunk * x->words * ag_numbers_in_a_word(x->lines.format));
}

/* Σ (a + zero) b = Σ a b + zero Σ b, and the last term is a column's offset. */
AG_VECTORIZED static void find_offsets(const ag_operand *b, int count, place to)
{
    const int width = b->layout.width, zero = ag_int8_activation_limit() + 1;
    memset(to.numbers, 0, count * sizeof(int32_t));
    for (int first = 0; first < count; first += width) {
        const ag_word *words = to.words + first * words_in_a_line(b);
        int32_t *restrict sums = (int32_t *)to.numbers + first;
        for (int word = 0; word < b->words; word++, words += width)
            for (int j = 0; j < width; j++)
                for (int shift = 0; shift < 32; shift += 8)
                    sums[j] += (int32_t)(words[j] << shift) >> 24;
        for (int j = 0; j < width; j++)
            sums[j] *= zero;
    }
}

static void pack_slab(const ag_operand *x, int chunk, int first, int count, place to)
{
    ag_lines lines = lines_of(x, chunk, first);
    const int width = x->layout.width;
    if (lines.format == AG_FORMAT_INT16) {
        ag_find_int16_scales(lines.from, count, x->words, to.numbers);
        lines.scales = to.numbers;
    } else if (lines.format == AG_FORMAT_INT8 && !width) {
        for (int row = 0; row < count && row < lines.from.rows; row++)
            ((ag_real *)to.numbers)[row] = ag_int8_row_scale(lines.from, row);
        lines.scales = to.numbers;
    }
    if (width)
        ag_pack_panels(lines, x->layout, count / width, x->words, to.words);
    else
        ag_pack_rows(lines, count, x->words, to.words);
    /* A kernel goes the other way, from whole numbers to floats. */
    for (int line = 0; lines.format == AG_FORMAT_INT16 && line < count; line++)
        ((ag_real *)to.numbers)[line] = line < lines.from.rows ? 1 / lines.scales[line] : 0;
    if (lines.format == AG_FORMAT_INT8 && width)
        find_offsets(x, count, to);
}

static void pack_grains(void *job, int begin, int end)
{
    const ag_operand *x = job;
    const int last = end * x->grain < x->count ? end * x->grain : x->count;
    for (int chunk = 0; chunk < x->chunks; chunk++)
        for (int first = begin * x->grain; first < last; first += AG_MOST_LINES)
            pack_slab(x, chunk, first, last - first < AG_MOST_LINES ? last - first : AG_MOST_LINES,
                      place_of(x, x->packed, x->count, chunk, first));
}

void ag_pack_ahead(void *operand, ag_word *copy)
{
    ag_operand *x = operand;
    x->packed = copy;
    ag_parallel((x->count + x->grain - 1) / x->grain, x->grain * x->chunks * x->words, pack_grains,
                x);
}

ag_slab ag_slab_of(const ag_operand *operand, int chunk, int first, int count, ag_word *room)
{
    if (operand->in_place)
        return (ag_slab){first, count,
                         .words = (ag_word *)lines_of(operand, chunk, first).from.data};
    const place at = operand->packed
                         ? place_of(operand, operand->packed, operand->count, chunk, first)
                         : place_of(operand, room, count, 0, 0);
    if (!operand->packed)
        pack_slab(operand, chunk, first, count, at);
    const ag_real *given = operand->lines.scales;
    return (ag_slab){first, count, at.words, given ? given + first : at.numbers, at.numbers};
}
