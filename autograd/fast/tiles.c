/* The depth is cut into chunks, and a is packed as [chunk][row][word]. A thread takes b's panels a
 * few at a time, packs them unless b is a weight that is packed already, and runs down the rows of
 * a while those panels are in its cache. Threads share out either the rows or the panels. */
#include "autograd/fast/tiles.h"

#include "autograd/fast/backend.h"
#include "autograd/fast/int8.h"
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"
#include "autograd/fast/weights.h"
#include "autograd/memory.h"

enum { TILE_ROWS = 96, TILE_COLUMNS = 192, CHUNK_WORDS = 512 };

typedef struct {
    ag_product product;
    ag_format format;
    ag_lines a, b;
    int chunks, words, depth;     /* the words and numbers in each chunk, with padding */
    int rows;                     /* of a, with padding */
    ag_panels layout;             /* of b */
    int panels;                   /* in one chunk of b */
    int tiles;                    /* runs of panels */
    ag_word *packed_a, *packed_b; /* b is [chunk][panel], or NULL if the threads pack it */
    ag_real *row_scales;          /* for int8 */
} plan;

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int divide_up(int count, int unit)
{
    return (count + unit - 1) / unit;
}

static int round_up(int count, int unit)
{
    return divide_up(count, unit) * unit;
}

/* Each new shape costs a kernel, so batches of all sizes are rounded up to a few. */
static int padded_rows(int rows)
{
    int rest = rows % TILE_ROWS;
    return rows > TILE_ROWS ? round_up(rows, 8)
                            : round_up(rows, rest <= 6    ? 1
                                             : rest <= 24 ? 2
                                                          : 4);
}

static size_t panel_size(const plan *p)
{
    return ag_panel_size(p->layout, p->words);
}

/* For int8, the sum of each of b's columns stands after its panels. */
static int32_t *column_sums(const plan *p)
{
    return (int32_t *)(p->packed_b + panel_size(p) * p->panels);
}

/* ---- Packing ---- */

/* Threads share out rows in blocks. A transposed a is packed in whole cache lines. */
static int row_block(const plan *p)
{
    return p->a.from.column_stride != 1 ? 16 : p->rows > TILE_ROWS ? 8 : 2;
}

static void pack_a(void *job, int begin, int end)
{
    const plan *p = job;
    const int first = begin * row_block(p), count = least(end * row_block(p), p->rows) - first;
    for (int row = first; p->row_scales && row < least(first + count, p->a.from.rows); row++)
        p->row_scales[row] = ag_int8_row_scale(p->a.from, row);
    for (int chunk = 0; chunk < p->chunks; chunk++)
        ag_pack_rows(ag_lines_from(p->a, first, chunk * p->depth), count, p->words,
                     p->packed_a + ((size_t)chunk * p->rows + first) * p->words);
}

static void pack_panels(const plan *p, int chunk, int first, int end, ag_word *to)
{
    ag_pack_panels(ag_lines_from(p->b, first * p->layout.width, chunk * p->depth), p->layout,
                   end - first, p->words, to);
}

AG_VECTORIZED static void sum_columns(const plan *p, int panel)
{
    const ag_word *words = p->packed_b + panel * panel_size(p);
    int32_t *restrict sums = column_sums(p) + panel * p->layout.width;
    const int width = p->layout.width;
    memset(sums, 0, width * sizeof *sums);
    for (int word = 0; word < p->words; word++, words += width)
        for (int j = 0; j < width; j++)
            for (int shift = 0; shift < 32; shift += 8)
                sums[j] += (int32_t)(words[j] << shift) >> 24;
}

static void pack_weight_panels(void *job, int begin, int end)
{
    const plan *p = job;
    for (int chunk = 0; chunk < p->chunks; chunk++)
        pack_panels(p, chunk, begin, end,
                    p->packed_b + (chunk * p->panels + begin) * panel_size(p));
    for (int panel = begin; p->row_scales && panel < end; panel++)
        sum_columns(p, panel);
}

static void pack_weight(void *job, ag_word *copy)
{
    plan *p = job;
    p->packed_b = copy;
    ag_parallel(p->panels, p->chunks * panel_size(p), pack_weight_panels, p);
}

/* ---- Multiplying ---- */

/* Writes or adds a kernel's result, [rows, columns], to its place in c, without the padding. */
AG_VECTORIZED static void deliver(const plan *p, const void *result, int row, int rows, int column,
                                  int columns, bool add)
{
    const ag_matrix c = p->product.c;
    const int real = least(columns, c.columns - column);
    for (int i = 0; i < least(rows, c.rows - row); i++) {
        ag_real *restrict to = c.data + (row + i) * c.row_stride + column;
        const float *from = (const float *)result + i * columns;
        if (p->row_scales) { /* Σ (a + zero) b = Σ a b + zero Σ b */
            const int32_t *sums = (const int32_t *)from, *b_sums = column_sums(p) + column;
            const ag_real a_scale = p->row_scales[row + i], *b_scales = p->b.scales + column;
            for (int j = 0, zero = p->a.zero; j < real; j++)
                to[j] = (sums[j] - zero * b_sums[j]) * a_scale * b_scales[j];
        } else if (add) {
            for (int j = 0; j < real; j++)
                to[j] += from[j];
        } else {
            for (int j = 0; j < real; j++)
                to[j] = from[j];
        }
    }
}

static void multiply(const plan *p, int first_row, int end_row, int first_tile, int end_tile)
{
    static thread_local ag_arena arena;
    for (int tile = first_tile; tile < end_tile; tile++) {
        const int panel = tile * p->panels / p->tiles;
        const int end_panel = (tile + 1) * p->panels / p->tiles;
        const int columns = (end_panel - panel) * p->layout.width;
        ag_arena_reset(&arena);
        void *result = ag_arena_take(&arena, sizeof(float) * least(TILE_ROWS, p->rows) * columns);
        const size_t b_bytes = sizeof(ag_word) * panel_size(p) * (end_panel - panel);
        ag_word *own = p->packed_b ? NULL : ag_arena_take(&arena, b_bytes);

        for (int chunk = 0; chunk < p->chunks; chunk++) {
            if (own)
                pack_panels(p, chunk, panel, end_panel, own);
            const ag_word *b =
                p->packed_b ? p->packed_b + (chunk * p->panels + panel) * panel_size(p) : own;
            for (int row = first_row; row < end_row; row += TILE_ROWS) {
                const int rows = least(TILE_ROWS, end_row - row);
                const ag_word *a = p->packed_a + ((size_t)chunk * p->rows + row) * p->words;
                ag_backend.kernel(p->format, rows, p->depth, columns, a, b, result);
                deliver(p, result, row, rows, panel * p->layout.width, columns,
                        p->product.accumulate || chunk > 0);
            }
        }
    }
}

static void multiply_tiles(void *job, int begin, int end)
{
    multiply(job, 0, ((plan *)job)->rows, begin, end);
}

static void multiply_rows(void *job, int begin, int end)
{
    const plan *p = job;
    pack_a(job, begin, end);
    multiply(p, begin * row_block(p), least(end * row_block(p), p->rows), 0, p->tiles);
}

/* ---- Planning ---- */

static void cut_up(plan *p, ag_panels layout)
{
    const int group = ag_numbers_in_a_word(p->format), words = divide_up(p->a.from.columns, group);
    p->chunks = p->format == AG_FORMAT_INT8 ? 1 : divide_up(words, CHUNK_WORDS);
    p->words = round_up(divide_up(words, p->chunks), 8);
    p->depth = p->words * group;
    p->rows = padded_rows(p->a.from.rows);
    p->layout = layout;
    p->panels = divide_up(p->b.from.rows, layout.width);
}

/* Sharing out rows, each thread must read all of b. But other ops share out rows too, so a and c
 * then stay in one core's cache, and moving numbers between cores is slow. */
static bool goes_by_rows(const plan *p, int threads)
{
    const size_t depth = p->a.from.columns, columns = p->b.from.rows;
    if (p->panels < threads || threads == 1)
        return true;
    return p->packed_b ? p->rows >= 12 * threads : p->rows * (depth + columns) > depth * columns;
}

static bool lies_along_memory(ag_matrix m)
{
    return m.column_stride == 1 || m.row_stride == 1;
}

bool ag_gemm_tiled(ag_product product, ag_format format)
{
    static thread_local ag_arena arena;
    const ag_panels layout = ag_backend.abilities(format).panels;
    if (!layout.width || !lies_along_memory(product.a) || !lies_along_memory(product.b) ||
        product.c.column_stride != 1)
        return false;
    plan p = {product,
              format,
              {.from = product.a, .format = format},
              {.from = ag_matrix_transpose(product.b), .format = format},
              .packed_b = NULL};
    cut_up(&p, layout);

    ag_arena_reset(&arena);
    const size_t words = (size_t)p.chunks * p.words, columns = (size_t)p.panels * layout.width;
    size_t b_bytes = sizeof(ag_word) * p.chunks * p.panels * panel_size(&p);
    if (format == AG_FORMAT_INT8) {
        p.a.scales = p.row_scales = ag_arena_take(&arena, p.rows * sizeof(ag_real));
        p.a.zero = ag_int8_activation_limit() + 1;
        p.b.scales = ag_int8_scales(product.weight, NULL);
        b_bytes += columns * sizeof(int32_t);
    }
    if (product.weight)
        p.packed_b = (ag_word *)ag_packed_weight(&product, format, b_bytes, pack_weight, &p);
    p.packed_a = ag_arena_take(&arena, sizeof(ag_word) * p.rows * words);
    /* A few rows go through a packed weight so fast that the calls would count: take more at once.
     */
    const int widest = p.packed_b && p.rows <= 16 ? 8 * TILE_COLUMNS : TILE_COLUMNS;
    p.tiles = divide_up(p.panels, widest / layout.width);

    /* In the time of one addition in memory, a kernel multiplies about 16 words. */
    const size_t cost = (p.rows + 4) * words * columns / 16;
    const int threads = ag_useful_threads(cost), blocks = divide_up(p.rows, row_block(&p));
    if (goes_by_rows(&p, threads)) {
        ag_parallel(blocks, cost / blocks, multiply_rows, &p);
    } else {
        p.tiles = least(round_up(p.tiles, threads), p.panels);
        ag_parallel(blocks, row_block(&p) * words, pack_a, &p);
        ag_parallel(p.tiles, cost / p.tiles, multiply_tiles, &p);
    }
    return true;
}
