/* oneDNN's reorder against autograd/fast/packing.c, inside the real command (see packing.mk).
 *
 * The linker sends each call of the two packing functions here, and a coin picks which side does it
 * and is timed. So both meet the same shapes, as often, with the same things in the cache. A side's
 * time is the sum over shapes of its median times the number of calls, and is printed at exit.
 *
 * Reorder gets every advantage: it need not zero the padding of a, nor shift a's bytes to unsigned
 * ones, and the time to compile it for each shape is given apart. Run with one thread. */
#include <dnnl.h>
#include <glib.h>
#include <stdio.h>
#include <time.h>

#include "autograd/fast/packing.h"
#include "autograd/random.h"

#define CHECK(call) g_assert_cmpint(call, ==, dnnl_success)

/* All that a reorder is compiled for. `width` is 0 for the rows of a. */
typedef struct {
    long format, width, lines, depth, line_stride, depth_stride, words;
} shape;

enum { OURS, REORDER, SIDES };

typedef struct {
    shape shape;
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t operands[3]; /* from, to, and for int8 the scales */
    long calls;
    double compiling;
    GArray *seconds[SIDES];
} trial;

static GHashTable *trials; /* by shape */
static dnnl_engine_t engine;
static dnnl_stream_t stream;
static double compared, differing; /* bytes */

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* ---- The reorder ---- */

#if DNNL_VERSION_MAJOR >= 3
#define WITH_TAG dnnl_memory_desc_create_with_tag
#define WITH_STRIDES dnnl_memory_desc_create_with_strides
#define PASS(description) description
#define SCALES (DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC)
#define SCALE_EACH(attributes, mask) \
    dnnl_primitive_attr_set_scales_mask(attributes, DNNL_ARG_SRC, mask)
#else
#define WITH_TAG dnnl_memory_desc_init_by_tag
#define WITH_STRIDES dnnl_memory_desc_init_by_strides
#define PASS(description) &description
#define SCALES DNNL_ARG_ATTR_OUTPUT_SCALES
#define SCALE_EACH(attributes, mask) \
    dnnl_primitive_attr_set_output_scales(attributes, 1, mask, (float[]){DNNL_RUNTIME_F32_VAL})
#endif

static void compile(trial *t)
{
    const shape s = t->shape;
    const dnnl_data_type_t type =
        (dnnl_data_type_t[]){dnnl_f32, dnnl_bf16, [AG_FORMAT_INT8] = dnnl_s8}[s.format];
    /* The layouts of backends/onednn.c. Wide panels are [depth, lines], and all else is [lines,
     * depth]. */
    const dnnl_format_tag_t wide_tags[] = {dnnl_BA16a64b, dnnl_BA16a64b2a,
                                           [AG_FORMAT_INT8] = dnnl_BA16a64b4a};
    const bool wide = s.width == 64;
    g_assert_true(wide || s.width <= 8); /* those of 16 lines are for older versions */
    const int rank = s.width && !wide ? 3 : 2;
    dnnl_dims_t sizes = {0, 0, 1}, strides = {0, 0, 1};
    sizes[wide] = s.lines, sizes[!wide] = s.depth;
    strides[wide] = s.line_stride, strides[!wide] = s.depth_stride;

    dnnl_memory_desc_t memory[3];
    CHECK(WITH_STRIDES(&memory[0], rank, sizes, dnnl_f32, strides));
    if (s.width)
        CHECK(WITH_TAG(&memory[1], rank, sizes, type,
                       wide              ? wide_tags[s.format]
                       : type == dnnl_s8 ? dnnl_OIw2i8o4i
                                         : dnnl_OIw8i8o));
    else
        CHECK(WITH_STRIDES(&memory[1], 2, sizes, type,
                           (dnnl_dims_t){s.words * ag_numbers_in_a_word(s.format), 1}));
    CHECK(WITH_TAG(&memory[2], 1, (dnnl_dims_t){s.lines}, dnnl_f32, dnnl_a));

    dnnl_primitive_attr_t attributes;
    dnnl_primitive_desc_t description;
    CHECK(dnnl_primitive_attr_create(&attributes));
    if (type == dnnl_s8)
        CHECK(SCALE_EACH(attributes, 1 << wide));
    CHECK(dnnl_reorder_primitive_desc_create(&description, PASS(memory[0]), engine, PASS(memory[1]),
                                             engine, attributes));
    CHECK(dnnl_primitive_create(&t->primitive, description));
    for (int i = 0; i < 3; i++) {
        t->operands[i].arg = (int[]){DNNL_ARG_FROM, DNNL_ARG_TO, SCALES}[i];
        CHECK(
            dnnl_memory_create(&t->operands[i].memory, PASS(memory[i]), engine, DNNL_MEMORY_NONE));
    }
}

static void reorder(const trial *t, ag_lines lines, ag_word *to)
{
    float inverses[t->shape.lines];
    for (int line = 0; lines.scales && line < t->shape.lines; line++)
        inverses[line] = 1 / lines.scales[line];
    void *const numbers[] = {lines.from.data, to, inverses};
    const int count = lines.scales ? 3 : 2;
    for (int i = 0; i < count; i++)
        CHECK(dnnl_memory_set_data_handle(t->operands[i].memory, numbers[i]));
    CHECK(dnnl_primitive_execute(t->primitive, stream, count, t->operands));
}

/* ---- The report ---- */

static int by_size(const void *a, const void *b)
{
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

static double median(GArray *seconds)
{
    g_array_sort(seconds, by_size);
    return g_array_index(seconds, double, (seconds->len - 1) / 2);
}

static void report(void)
{
    double total[AG_FORMATS][4][SIDES + 1] = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, trials);
    for (trial *t; g_hash_table_iter_next(&each, NULL, (void **)&t);) {
        double *sums = total[t->shape.format][2 * !!t->shape.width + (t->shape.depth_stride != 1)];
        for (int side = 0; side < SIDES; side++)
            sums[side] += t->calls * median(t->seconds[side]);
        sums[SIDES] += t->compiling;
    }
    const char *operands[] = {"a", "a^T", "b^T", "b"};
    fprintf(stderr, "format operand  ours, ms  reorder, ms  ratio  compiling, ms\n");
    for (int format = 0; format < AG_FORMATS; format++)
        for (int operand = 0; operand < 4; operand++) {
            const double *sums = total[format][operand];
            if (sums[OURS] > 0)
                fprintf(stderr, "%-6s %-7s %9.2f %12.2f %6.2f %14.1f\n", ag_format_name(format),
                        operands[operand], 1e3 * sums[OURS], 1e3 * sums[REORDER],
                        sums[REORDER] / sums[OURS], 1e3 * sums[SIDES]);
        }
    fprintf(stderr, "%u shapes; %.4f%% of the bytes differ\n", g_hash_table_size(trials),
            100 * differing / compared);
}

/* ---- Taking turns ---- */

static trial *trial_for(shape s)
{
    if (!trials) {
        trials = g_hash_table_new(g_bytes_hash, g_bytes_equal);
        CHECK(dnnl_engine_create(&engine, dnnl_cpu, 0));
        CHECK(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
        atexit(report);
    }
    g_autoptr(GBytes) key = g_bytes_new(&s, sizeof s);
    trial *t = g_hash_table_lookup(trials, key);
    if (!t) {
        t = g_new0(trial, 1);
        t->shape = s;
        for (int side = 0; side < SIDES; side++)
            t->seconds[side] = g_array_new(FALSE, FALSE, sizeof(double));
        const double start = now(CLOCK_THREAD_CPUTIME_ID);
        compile(t);
        t->compiling = now(CLOCK_THREAD_CPUTIME_ID) - start;
        g_hash_table_insert(trials, g_bytes_ref(key), t);
    }
    return t;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void __real_ag_pack_rows(ag_lines lines, int count, int words, ag_word *to);
void __real_ag_pack_panels(ag_lines lines, ag_panels layout, int panels, int words, ag_word *to);

static void pack(ag_lines lines, ag_panels layout, int count, int words, ag_word *to)
{
    if (layout.width)
        __real_ag_pack_panels(lines, layout, count, words, to);
    else
        __real_ag_pack_rows(lines, count, words, to);
}

/* Shows that the two sides do the same work, on the first row or panel. */
static void compare(ag_lines lines, ag_panels layout, int count, int words, ag_word *to)
{
    const int real = MIN(words, lines.from.columns / ag_numbers_in_a_word(lines.format));
    const size_t bytes = sizeof *to * real * MAX(layout.width, 1);
    g_autofree uint8_t *theirs = g_memdup2(to, bytes);
    pack(lines, layout, count, words, to);
    for (size_t i = 0; i < bytes; i++)
        differing += (uint8_t)(theirs[i] + lines.zero) != ((uint8_t *)to)[i];
    compared += bytes;
}

static void take_turn(ag_lines lines, ag_panels layout, int count, int words, ag_word *to)
{
    static ag_random coin = {1};
    const ag_matrix from = lines.from;
    const shape s = {lines.format,
                     layout.width,
                     MIN(from.rows, count * MAX(layout.width, 1)),
                     MIN(from.columns, words * ag_numbers_in_a_word(lines.format)),
                     from.row_stride,
                     from.column_stride,
                     words};
    if (s.lines <= 0 || s.depth <= 0) { /* nothing but padding */
        pack(lines, layout, count, words, to);
        return;
    }
    trial *t = trial_for(s);
    /* A frozen weight is packed only once, so at a shape's first call each side runs thrice. */
    const bool first = t->calls++ == 0;
    const int chosen = ag_random_below(&coin, SIDES);
    for (int turn = 0; turn < (first ? 3 * SIDES : 1); turn++) {
        const int side = (chosen + turn) % SIDES;
        const double start = now(CLOCK_MONOTONIC);
        if (side == OURS)
            pack(lines, layout, count, words, to);
        else
            reorder(t, lines, to);
        const double seconds = now(CLOCK_MONOTONIC) - start;
        g_array_append_val(t->seconds[side], seconds);
        if (side == REORDER)
            compare(lines, layout, count, words, to);
    }
}

void __wrap_ag_pack_rows(ag_lines lines, int count, int words, ag_word *to)
{
    take_turn(lines, (ag_panels){0}, count, words, to);
}

void __wrap_ag_pack_panels(ag_lines lines, ag_panels layout, int panels, int words, ag_word *to)
{
    take_turn(lines, layout, panels, words, to);
}
// NOLINTEND(bugprone-reserved-identifier)
