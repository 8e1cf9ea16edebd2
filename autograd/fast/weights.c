#include "autograd/fast/weights.h"

#include <pthread.h>
#include <stdlib.h>

#include "autograd/memory.h"
#include "autograd/parameter.h"
#include "autograd/scope.h"

struct ag_packed {
    ag_matrix source;
    ag_format format;
    ag_word *copy;
    size_t bytes;
    struct ag_packed *next;
};

static thread_local struct {
    int depth;
    ag_arena arena;
    struct ag_packed *packed;
} loop;

void ag_loop_begin(void)
{
    if (loop.depth++ == 0)
        loop.packed = NULL;
}

void ag_loop_end(void)
{
    if (loop.depth-- == 0)
        ag_fail("ag_loop_end without a matching ag_loop_begin");
}

ag_tensor *ag_weight_to_pack(const ag_tensor *y)
{
    ag_tensor *base = y->inputs[1]->base;
    bool shared = y->shape.rank == 2 && ag_is_parameter(base);
    bool repeated = loop.depth > 0 && y->scope->step >= 0;
    return shared && (repeated || ag_is_read_only(base)) ? base : NULL;
}

struct ag_fast *ag_fast_of(ag_tensor *parameter)
{
    if (!parameter->fast)
        parameter->fast = ag_allocate(sizeof *parameter->fast);
    return parameter->fast;
}

static struct ag_packed *find(struct ag_packed *list, ag_matrix b, ag_format format)
{
    for (; list; list = list->next) {
        ag_matrix known = list->source;
        if (list->format == format && known.data == b.data && known.rows == b.rows &&
            known.columns == b.columns && known.row_stride == b.row_stride &&
            known.column_stride == b.column_stride)
            break;
    }
    return list;
}

const ag_word *ag_packed_weight(const ag_product *product, ag_format format, size_t bytes,
                                void (*fill)(void *job, ag_word *copy), void *job)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* threads share what is kept */
    const bool kept = ag_is_read_only(product->weight);
    if (kept) {
        pthread_mutex_lock(&lock);
    } else if (!loop.packed || loop.depth == 0) {
        loop.packed = NULL;
        ag_arena_reset(&loop.arena);
    }
    struct ag_packed **list = kept ? &product->weight->fast->packed : &loop.packed;
    struct ag_packed *packed = find(*list, product->b, format);
    if (!packed) {
        packed = kept ? ag_allocate(sizeof *packed) : ag_arena_take(&loop.arena, sizeof *packed);
        ag_word *copy = kept ? ag_pages_new(bytes) : ag_arena_take(&loop.arena, bytes);
        *packed = (struct ag_packed){product->b, format, copy, bytes, *list};
        *list = packed;
        fill(job, copy);
    }
    if (kept)
        pthread_mutex_unlock(&lock);
    return packed->copy;
}

void ag_forget_packed(ag_tensor *parameter)
{
    while (parameter->fast && parameter->fast->packed) {
        struct ag_packed *packed = parameter->fast->packed;
        parameter->fast->packed = packed->next;
        ag_pages_free(packed->copy, packed->bytes);
        free(packed);
    }
}

void ag_fast_free(ag_tensor *parameter)
{
    ag_forget_packed(parameter);
    if (parameter->fast)
        free(parameter->fast->scales);
    free(parameter->fast);
    parameter->fast = NULL;
}
