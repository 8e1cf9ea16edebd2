/* oneDNN, from version 2.0 on. It compiles a kernel for each shape, in f32, bf16 or int8. */
#include <dnnl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/fast/backend.h"
#include "autograd/fast/backends/onednn_names.h"
#include "autograd/fast/parallel.h"
#include "autograd/memory.h"
#include "autograd/scope.h"

#define CHECK(call) ((call) == dnnl_success ? (void)0 : ag_fail("oneDNN failed in %s", #call))

/* ---- Describing a product ---- */

/* The ways to a kernel that reads panels, best first. Under AVX2, and in older versions, there is
 * no such matmul. But a 1x1 convolution is the same product, with rows as pixels and columns as
 * channels. */
typedef struct {
    ag_format format;
    dnnl_format_tag_t b_layout;
    ag_panels panels; /* what that layout means */
    bool convolution;
} method;

static const method methods[] = {
#if DNNL_VERSION_MAJOR >= 3 || DNNL_VERSION_MINOR >= 6
    {AG_FORMAT_F32, dnnl_BA16a64b, {64, 16}, false},
    {AG_FORMAT_BF16, dnnl_BA16a64b2a, {64, 16}, false},
    {AG_FORMAT_INT8, dnnl_BA16a64b4a, {64, 16}, false},
#endif
    {AG_FORMAT_F32, dnnl_OIw16i16o, {16, 16}, true},
    {AG_FORMAT_BF16, dnnl_OIw8i16o2i, {16, 8}, true},
    {AG_FORMAT_INT8, dnnl_OIw4i16o4i, {16, 4}, true},
    {AG_FORMAT_F32, dnnl_OIw8i8o, {8, 8}, true},
    {AG_FORMAT_INT8, dnnl_OIw2i8o4i, {8, 2}, true}};

static const struct {
    dnnl_data_type_t a, b, c;
} types[] = {[AG_FORMAT_F32] = {dnnl_f32, dnnl_f32, dnnl_f32},
             [AG_FORMAT_BF16] = {dnnl_bf16, dnnl_bf16, dnnl_f32},
             [AG_FORMAT_INT8] = {dnnl_u8, dnnl_s8, dnnl_s32}};

static dnnl_engine_t engine;
static const method *chosen[AG_FORMATS];
static ag_abilities found[AG_FORMATS];
static char version[32];

#if DNNL_VERSION_MAJOR >= 3
#define DESCRIBE_MEMORY dnnl_memory_desc_create_with_tag
#else
#define DESCRIBE_MEMORY dnnl_memory_desc_init_by_tag
#endif

/* NULL if oneDNN has no such product. */
static dnnl_primitive_desc_t describe(const method *way, int rows, int depth, int columns)
{
    const int rank = way->convolution ? 3 : 2;
    const dnnl_dims_t as_matrices[] = {{rows, depth}, {depth, columns}, {rows, columns}};
    const dnnl_dims_t as_images[] = {{1, depth, rows}, {columns, depth, 1}, {1, columns, rows}};
    const dnnl_dims_t *sizes = way->convolution ? as_images : as_matrices, one = {1}, zero = {0};
    const dnnl_format_tag_t dense = way->convolution ? dnnl_nwc : dnnl_ab;
    dnnl_memory_desc_t a, b, c;
    CHECK(DESCRIBE_MEMORY(&a, rank, sizes[0], types[way->format].a, dense));
    CHECK(DESCRIBE_MEMORY(&b, rank, sizes[1], types[way->format].b, way->b_layout));
    CHECK(DESCRIBE_MEMORY(&c, rank, sizes[2], types[way->format].c, dense));

    dnnl_primitive_desc_t result = NULL;
#if DNNL_VERSION_MAJOR >= 3
    dnnl_status_t status =
        way->convolution ? dnnl_convolution_forward_primitive_desc_create(
                               &result, engine, dnnl_forward_inference, dnnl_convolution_direct, a,
                               b, NULL, c, one, zero, zero, zero, NULL)
                         : dnnl_matmul_primitive_desc_create(&result, engine, a, b, NULL, c, NULL);
    dnnl_memory_desc_destroy(a);
    dnnl_memory_desc_destroy(b);
    dnnl_memory_desc_destroy(c);
#else
    union {
        dnnl_convolution_desc_t convolution;
        dnnl_matmul_desc_t matmul;
    } op;
    CHECK(way->convolution ? dnnl_convolution_forward_desc_init(
                                 &op.convolution, dnnl_forward_inference, dnnl_convolution_direct,
                                 &a, &b, NULL, &c, one, zero, zero)
                           : dnnl_matmul_desc_init(&op.matmul, &a, &b, NULL, &c));
    dnnl_status_t status = dnnl_primitive_desc_create(&result, &op, NULL, engine, NULL);
#endif
    return status == dnnl_success ? result : NULL;
}

/* NULL unless the method leads to a fast kernel. */
static const char *instructions_for(const method *way)
{
    dnnl_primitive_desc_t description = describe(way, 64, 256, 192);
    const char *kernel_name = "";
    if (description)
        CHECK(dnnl_primitive_desc_query(description, dnnl_query_impl_info_str, 0, &kernel_name));
    const char *instructions = ag_onednn_instructions(kernel_name, way->panels.width);
    dnnl_primitive_desc_destroy(description);
    return instructions;
}

static void start(void)
{
    CHECK(dnnl_engine_create(&engine, dnnl_cpu, 0));
    const dnnl_version_t *v = dnnl_version();
    snprintf(version, sizeof version, "oneDNN %d.%d.%d", v->major, v->minor, v->patch);
    /* Without instructions for bf16, oneDNN would imitate them, which is slower than f32. */
    const int bf16 = dnnl_cpu_isa_avx512_core_bf16;
    const bool has_bf16 = ((int)dnnl_get_effective_cpu_isa() & bf16) == bf16;

    found[AG_FORMAT_F32].instructions = "sgemm alone";
    for (const method *way = methods; way < methods + sizeof methods / sizeof *methods; way++) {
        if (chosen[way->format] || (way->format == AG_FORMAT_BF16 && !has_bf16))
            continue;
        const char *instructions = instructions_for(way);
        if (instructions) {
            chosen[way->format] = way;
            found[way->format] = (ag_abilities){way->panels, instructions};
        }
    }
}

static ag_abilities abilities(ag_format format)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return found[format];
}

static const char *name(void)
{
    abilities(AG_FORMAT_F32);
    return version;
}

/* ---- Kernels, compiled once for each shape. One must stay on the thread that made it. ---- */

typedef struct kernel {
    int key[4]; /* format, rows, depth, columns */
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t operands[3];
    struct kernel *same_bucket;
} kernel;

enum { BUCKETS = 509 };
static thread_local kernel *buckets[BUCKETS];
static thread_local dnnl_stream_t stream;

static void free_kernels(void)
{
    for (kernel **bucket = buckets; bucket < buckets + BUCKETS; bucket++)
        while (*bucket) {
            kernel *old = *bucket;
            *bucket = old->same_bucket;
            for (int i = 0; i < 3; i++)
                dnnl_memory_destroy(old->operands[i].memory);
            dnnl_primitive_destroy(old->primitive);
            free(old);
        }
    dnnl_stream_destroy(stream);
}

static void compile(kernel *made)
{
    /* oneDNN crashes if memory runs out while it compiles. This runs out first, with a message. */
    ag_pages_free(ag_pages_new(16 << 20), 16 << 20);
    if (!stream) {
        CHECK(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
        ag_at_thread_exit(free_kernels);
    }
    const int *key = made->key;
    /* oneDNN hands compiled code from thread to thread in a way that ThreadSanitizer cannot see. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    dnnl_primitive_desc_t description = describe(chosen[key[0]], key[1], key[2], key[3]);
    CHECK(dnnl_primitive_create(&made->primitive, description));
    pthread_mutex_unlock(&lock);
    const int roles[] = {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST};
    const dnnl_query_t queries[] = {dnnl_query_src_md, dnnl_query_weights_md, dnnl_query_dst_md};
    for (int i = 0; i < 3; i++) {
        made->operands[i].arg = roles[i];
        CHECK(dnnl_memory_create(&made->operands[i].memory,
                                 dnnl_primitive_desc_query_md(description, queries[i], 0), engine,
                                 DNNL_MEMORY_NONE));
    }
    dnnl_primitive_desc_destroy(description);
}

/* The first call for a shape compiles its kernel, which takes about a millisecond. */
static void run_kernel(ag_format format, int rows, int depth, int columns, const ag_word *a,
                       const ag_word *b, void *c)
{
    int threads = ag_set_threads(1);
    const int key[] = {format, rows, depth, columns};
    kernel **bucket = &buckets[((rows * 31u + depth) * 31u + columns) % BUCKETS], *known = *bucket;
    while (known && memcmp(known->key, key, sizeof key) != 0)
        known = known->same_bucket;
    if (!known) {
        known = ag_allocate(sizeof *known);
        *known = (kernel){{format, rows, depth, columns}, .same_bucket = *bucket};
        compile(*bucket = known);
    }
    void *const numbers[] = {(void *)a, (void *)b, c};
    for (int i = 0; i < 3; i++)
        CHECK(dnnl_memory_set_data_handle(known->operands[i].memory, numbers[i]));
    CHECK(dnnl_primitive_execute(known->primitive, stream, 3, known->operands));
    ag_set_threads(threads);
}

static void multiply(ag_product product)
{
    const ag_matrix a = product.a, b = product.b, c = product.c;
    CHECK(dnnl_sgemm(a.column_stride != 1 ? 'T' : 'N', b.column_stride != 1 ? 'T' : 'N', c.rows,
                     c.columns, a.columns, 1, a.data, ag_blas_stride(a), b.data, ag_blas_stride(b),
                     product.accumulate, c.data, ag_blas_stride(c)));
}

const ag_backend_table ag_backend = {
    .name = name, .abilities = abilities, .multiply = multiply, .kernel = run_kernel};
