/* A tile of c is a slab of a's rows times a slab of b's columns, summed over chunks of the depth.
 *
 * One operand is packed ahead: b if it is a weight, and otherwise the smaller. Threads share out
 * the other's lines. Each packs a slab of those, and meets all of the first operand with it while
 * it is still in the cache. */
#include "autograd/fast/tiles.h"

#include "autograd/fast/backend.h"
#include "autograd/fast/int8.h"
#include "autograd/fast/kernel.h"
#include "autograd/fast/operands.h"
#include "autograd/fast/parallel.h"
#include "autograd/fast/weights.h"
#include "autograd/memory.h"

enum { TILE_ROWS = 96, TILE_COLUMNS = AG_MOST_LINES };
enum { A, B };

typedef struct {
    ag_product product;
    ag_format format;
    bool own; /* the kernel is the one in kernel.c, not the back end's */
    ag_operand operands[2];
    int slab_lines[2]; /* the most in a slab of each */
    int shared_out;    /* A or B */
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

/* ---- One tile ---- */

/* Writes or adds the back end's result, [rows, columns], to c, without the padding. */
AG_VECTORIZED static void deliver(const plan *p, const ag_tile *t, const void *result, ag_slab b)
{
    const int columns = t->c.columns;
    for (int i = 0; i < t->c.rows; i++) {
        ag_real *restrict to = t->c.data + i * t->c.row_stride;
        const float *from = (const float *)result + i * b.count;
        if (p->format == AG_FORMAT_INT8) {
            const int32_t *sums = (const int32_t *)from;
            const ag_real a_scale = t->row_scales[i];
            for (int j = 0; j < columns; j++)
                to[j] = (sums[j] - b.offsets[j]) * a_scale * b.scales[j];
        } else if (t->accumulate) {
            for (int j = 0; j < columns; j++)
                to[j] += from[j];
        } else {
            for (int j = 0; j < columns; j++)
                to[j] = from[j];
        }
    }
}

static void multiply_tile(const plan *p, int chunk, ag_slab a, ag_slab b, void *result)
{
    const ag_operand *rows = &p->operands[A];
    const ag_matrix c = p->product.c, whole_a = p->product.a;
    const int group = ag_numbers_in_a_word(p->format);
    const ag_tile tile = {
        .c = {c.data + a.first * c.row_stride + b.first, least(a.count, c.rows - a.first),
              least(b.count, c.columns - b.first), c.row_stride, 1},
        .accumulate = p->product.accumulate || chunk > 0,
        .words = least(rows->words, divide_up(whole_a.columns, group) - chunk * rows->words),
        .a = a.words,
        .row_stride = rows->in_place ? whole_a.row_stride : rows->words,
        .word_stride = rows->in_place ? whole_a.column_stride : 1,
        .b = b.words,
        .panel_size = ag_panel_size(p->operands[B].layout, rows->words),
        .row_scales = a.scales,
        .column_scales = b.scales,
        .column_offsets = b.offsets};
    if (p->own) {
        ag_run_kernel(p->format, &tile);
    } else {
        ag_backend.kernel(p->format, a.count, rows->words * group, b.count, a.words, b.words,
                          result);
        deliver(p, &tile, result, b);
    }
}

/* ---- One thread's share ---- */

static void multiply_share(void *job, int begin, int end)
{
    static thread_local ag_arena arena;
    const plan *p = job;
    const int outer = p->shared_out, inner = 1 - outer, *most = p->slab_lines;
    const ag_operand *x = &p->operands[outer], *y = &p->operands[inner];
    ag_arena_reset(&arena);
    ag_word *room = x->packed ? NULL : ag_arena_take(&arena, ag_slab_bytes(x, most[outer]));
    void *result = ag_arena_take(&arena, sizeof(float) * most[A] * most[B]);

    const int last = least(end * x->grain, x->count);
    for (int i = begin * x->grain; i < last; i += most[outer])
        for (int chunk = 0; chunk < x->chunks; chunk++) {
            ag_slab slabs[2];
            slabs[outer] = ag_slab_of(x, chunk, i, least(most[outer], last - i), room);
            for (int j = 0; j < y->count; j += most[inner]) {
                slabs[inner] = ag_slab_of(y, chunk, j, least(most[inner], y->count - j), NULL);
                multiply_tile(p, chunk, slabs[A], slabs[B], result);
            }
        }
}

/* ---- Planning ---- */

/* Each new shape costs the back end a kernel, so batches of all sizes are rounded up to a few. */
static int padded_rows(int rows)
{
    return round_up(rows, rows <= 6 ? 1 : rows <= 24 ? 2 : rows < TILE_ROWS ? 4 : 8);
}

static void cut_up(plan *p, ag_panels layout)
{
    const ag_matrix a = p->product.a, b = p->product.b;
    const int all_words = divide_up(a.columns, ag_numbers_in_a_word(p->format));
    const int chunks = p->format == AG_FORMAT_INT8 ? 1 : divide_up(all_words, p->own ? 256 : 512);
    const int words = round_up(divide_up(all_words, chunks), 8);
    const bool transposed = a.column_stride != 1;
    p->operands[A] = (ag_operand){.lines = {.from = a, .format = p->format},
                                  .count = p->own ? a.rows : padded_rows(a.rows),
                                  .chunks = divide_up(all_words, words),
                                  .words = words,
                                  /* A transposed a is packed in whole cache lines. */
                                  .grain = transposed           ? 16
                                           : a.rows > TILE_ROWS ? 8
                                                                : 2,
                                  .in_place = p->own && p->format == AG_FORMAT_F32 &&
                                              (!transposed || a.columns <= 32)};
    p->operands[B] = (ag_operand){.lines = {.from = ag_matrix_transpose(b), .format = p->format},
                                  .count = round_up(b.columns, layout.width),
                                  .chunks = p->operands[A].chunks,
                                  .words = words,
                                  .layout = layout,
                                  .grain = layout.width};
    if (p->format == AG_FORMAT_INT8) {
        p->operands[A].lines.zero = ag_int8_activation_limit() + 1;
        p->operands[B].lines.scales = ag_int8_scales(p->product.weight, NULL);
    }
    /* A few rows go through a weight so fast that the calls would count: take more at once. */
    p->slab_lines[A] = least(TILE_ROWS, p->operands[A].count);
    p->slab_lines[B] =
        least((p->product.weight && a.rows <= 16 ? 8 : 1) * TILE_COLUMNS, p->operands[B].count);
}

/* Sharing out rows, each thread must read all of b. But other ops share out rows too, so a and c
 * then stay in one core's cache, and moving numbers between cores is slow. */
static int operand_to_share_out(const plan *p, int threads)
{
    const ag_matrix c = p->product.c;
    if (!p->product.weight)
        return c.rows > c.columns ? A : B;
    return c.rows >= 12 * threads || threads == 1 || c.columns < threads * p->operands[B].grain ? A
                                                                                                : B;
}

static bool lies_along_memory(ag_matrix m)
{
    return m.column_stride == 1 || m.row_stride == 1;
}

bool ag_gemm_tiled(ag_product product, ag_format format)
{
    static thread_local ag_arena arena;
    plan p = {product, format, .own = ag_uses_own_kernel(format)};
    const ag_panels layout =
        p.own ? (ag_panels){AG_KERNEL_WIDTH, 1} : ag_backend.abilities(format).panels;
    if (!layout.width || !lies_along_memory(product.a) || !lies_along_memory(product.b) ||
        product.c.column_stride != 1)
        return false;
    cut_up(&p, layout);
    ag_operand *a = &p.operands[A], *b = &p.operands[B];
    /* In the time of one addition in memory, a kernel multiplies about 16 words. */
    const size_t cost = (size_t)(a->count + 4) * a->chunks * a->words * b->count / 16;
    p.shared_out = operand_to_share_out(&p, ag_useful_threads(cost));

    if (product.weight)
        b->packed =
            (ag_word *)ag_packed_weight(&product, format, ag_operand_bytes(b), ag_pack_ahead, b);
    ag_operand *ahead = &p.operands[1 - p.shared_out], *shared = &p.operands[p.shared_out];
    if (!ahead->packed && !ahead->in_place) {
        ag_arena_reset(&arena);
        ag_pack_ahead(ahead, ag_arena_take(&arena, ag_operand_bytes(ahead)));
    }
    const int grains = divide_up(shared->count, shared->grain);
    ag_parallel(grains, cost / grains, multiply_share, &p);
    return true;
}
