#include "autograd/fast/weights.h"

#include <pthread.h>
#include <stdlib.h>

#include "autograd/tape.h"

struct ag_packed {
    ag_matrix source;
    ag_format format;
    ag_word *copy;
    size_t bytes;
    struct ag_packed *next;
};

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
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* threads share frozen weights */
    static _Thread_local struct {
        unsigned long number;
        ag_arena arena;
        struct ag_packed *packed;
    } loop;
    const bool frozen = product->weight->frozen;
    if (frozen) {
        pthread_mutex_lock(&lock);
    } else if (loop.number != ag_current_loop() || loop.number == 0) {
        loop.number = ag_current_loop();
        loop.packed = NULL;
        ag_arena_reset(&loop.arena);
    }
    struct ag_packed **list = frozen ? &product->weight->packed : &loop.packed;
    struct ag_packed *packed = find(*list, product->b, format);
    if (!packed) {
        packed = frozen ? ag_allocate(sizeof *packed) : ag_arena_take(&loop.arena, sizeof *packed);
        ag_word *copy = frozen ? ag_pages_new(bytes) : ag_arena_take(&loop.arena, bytes);
        *packed = (struct ag_packed){product->b, format, copy, bytes, *list};
        *list = packed;
        fill(job, copy);
    }
    if (frozen)
        pthread_mutex_unlock(&lock);
    return packed->copy;
}

void ag_forget_packed(ag_tensor *parameter)
{
    while (parameter->packed) {
        struct ag_packed *packed = parameter->packed;
        parameter->packed = packed->next;
        ag_pages_free(packed->copy, packed->bytes);
        free(packed);
    }
}
