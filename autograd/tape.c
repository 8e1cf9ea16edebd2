#include "autograd/tape.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/fast/parallel.h"
#include "autograd/observer.h"
#include "autograd/ops/ops.h"
#include "autograd/scope.h"

/* The numbers of a dropped tensor are reused at once, but its header waits in a queue, marked as
 * expired, for a whole step and this many tensors more. That is how a stale pointer is caught. */
enum { QUARANTINE = 1024 };

static _Thread_local struct {
    ag_tensor *first, *last;
    ag_arena arena, spare_arena;
    unsigned long resets;
    ag_mode mode;
    int loop_depth;
    unsigned long loop;
    ag_tensor *oldest_expired, *newest_expired;
    long expired_count, recently_expired;
} tape;

ag_mode ag_set_mode(ag_mode mode)
{
    ag_mode previous = tape.mode;
    tape.mode = mode;
    return previous;
}

ag_mode ag_get_mode(void)
{
    return tape.mode;
}

ag_tensor *ag_tape_first(void)
{
    return tape.first;
}

ag_tensor *ag_tape_last(void)
{
    return tape.last;
}

void *ag_scratch(size_t bytes)
{
    return ag_arena_take(&tape.arena, bytes);
}

/* ---- Recording ---- */

static void free_headers(void)
{
    ag_tensor *lists[] = {tape.first, tape.expired_count ? tape.oldest_expired : NULL};
    for (int i = 0; i < 2; i++)
        for (ag_tensor *x = lists[i], *next; x; x = next) {
            next = x->next;
            free(x);
        }
}

static ag_tensor *new_header(void)
{
    if (tape.expired_count <= tape.recently_expired + QUARANTINE) {
        ag_at_thread_exit(free_headers);
        return ag_allocate(sizeof(ag_tensor));
    }
    ag_tensor *header = tape.oldest_expired;
    tape.oldest_expired = header->next;
    tape.expired_count--;
    return header;
}

static ag_tensor *record(const ag_op *op, ag_shape shape, int input_count,
                         ag_tensor *const inputs[], ag_attributes attributes)
{
    if (!tape.first)
        ag_prepare_threads();
    ag_tensor **kept = ag_scratch(input_count * sizeof *kept);
    bool needs_grad = false;
    for (int i = 0; i < input_count; i++) {
        ag_require_alive(op->name, inputs[i]);
        kept[i] = op->reads_strides ? inputs[i] : ag_dense(inputs[i]);
        needs_grad |= inputs[i]->needs_grad;
    }
    ag_tensor *y = new_header();
    *y = (ag_tensor){.op = op,
                     .inputs = kept,
                     .input_count = input_count,
                     .attributes = attributes,
                     .needs_grad = needs_grad && tape.mode != AG_NO_GRAD,
                     .repeated = tape.loop_depth > 0,
                     .base = y,
                     .scope = ag_current_scope(),
                     .previous = tape.last};
    ag_set_dense_shape(y, shape);
    *(tape.last ? &tape.last->next : &tape.first) = y;
    return tape.last = y;
}

ag_tensor *ag_apply(const ag_op *op, ag_shape shape, int input_count, ag_tensor *const inputs[],
                    ag_attributes attributes)
{
    ag_tensor *y = record(op, shape, input_count, inputs, attributes);
    y->needs_grad &= op->backward != NULL;
    y->data = ag_scratch(ag_count(y) * sizeof(ag_real));
    ag_notify_before(y, AG_FORWARD);
    op->forward(y);
    ag_notify_after(y, AG_FORWARD);
    return y;
}

ag_tensor *ag_apply_view(const ag_op *op, ag_tensor *x, ag_shape shape, ag_attributes attributes)
{
    ag_tensor *view = record(op, shape, 1, &x, attributes);
    x = view->inputs[0];
    view->base = x->base;
    view->data = x->data;
    memcpy(view->stride, x->stride, sizeof x->stride);
    op->forward(view);
    return view;
}

static const ag_op constant_op = {.name = "constant"}, variable_op = {.name = "variable"};

static ag_tensor *leaf(const ag_op *op, ag_shape shape, const ag_real *values)
{
    ag_tensor *x = record(op, shape, 0, NULL, (ag_attributes){0});
    size_t bytes = ag_count(x) * sizeof(ag_real);
    x->data = ag_scratch(bytes);
    if (values)
        memcpy(x->data, values, bytes);
    else
        memset(x->data, 0, bytes);
    return x;
}

ag_tensor *ag_constant(ag_shape shape, const ag_real *values)
{
    return leaf(&constant_op, shape, values);
}

ag_tensor *ag_variable(ag_shape shape, const ag_real *values)
{
    ag_tensor *x = leaf(&variable_op, shape, values);
    x->needs_grad = true;
    return x;
}

ag_tensor *ag_scalar(ag_real value)
{
    return ag_constant(AG_SCALAR, &value);
}

ag_tensor *ag_ids(int count, const int *ids)
{
    ag_tensor *x = ag_constant(AG_SHAPE(count), NULL);
    for (int i = 0; i < count; i++)
        x->data[i] = ids[i]; /* exact: a float holds every whole number up to 2^24 */
    return x;
}

ag_tensor *ag_name(ag_tensor *x, const char *name)
{
    ag_require_alive("name", x);
    if (!ag_is_parameter(x))
        x->name = name;
    return x;
}

/* ---- Dropping ---- */

static void expire_after(ag_tensor *survivor)
{
    ag_tensor **link = survivor ? &survivor->next : &tape.first;
    if (!*link)
        return;
    tape.recently_expired = 0;
    for (ag_tensor *x = *link; x; x = x->next) {
        x->expired = true;
        x->data = x->grad = NULL;
        tape.recently_expired++;
    }
    *(tape.expired_count ? &tape.newest_expired->next : &tape.oldest_expired) = *link;
    tape.newest_expired = tape.last;
    tape.expired_count += tape.recently_expired;
    *link = NULL;
    tape.last = survivor;
}

void ag_tape_reset(void)
{
    if (tape.loop_depth > 0)
        ag_fail("the tape was reset between ag_loop_begin and ag_loop_end");
    expire_after(NULL);
    ag_arena_reset(&tape.arena);
    tape.resets++;
}

void ag_tape_release(void)
{
    ag_tape_reset();
    ag_arenas_free();
}

ag_mark ag_tape_mark(void)
{
    return (ag_mark){tape.last, tape.arena, tape.resets};
}

void ag_tape_rewind(ag_mark mark, ag_tensor *keep[], int keep_count)
{
    if (mark.resets != tape.resets || (mark.last && mark.last->expired))
        ag_fail("rewind: the tape no longer reaches this mark");

    /* What is kept waits in a second arena, since its new place may overlap its old one. */
    ag_arena_reset(&tape.spare_arena);
    ag_tensor *waiting = ag_arena_take(&tape.spare_arena, keep_count * sizeof *waiting);
    for (int i = 0; i < keep_count; i++)
        if (keep[i]) {
            size_t bytes = ag_count(keep[i]) * sizeof(ag_real);
            waiting[i].shape = keep[i]->shape;
            waiting[i].data = ag_arena_take(&tape.spare_arena, bytes);
            memcpy(waiting[i].data, ag_dense(keep[i])->data, bytes);
        }
    expire_after(mark.last);
    ag_arena_rewind(&tape.arena, mark.arena);
    for (ag_tensor *x = tape.first; x; x = x->next)
        x->grad = NULL; /* a backward since the mark kept its gradients in what was just dropped */
    for (int i = 0; i < keep_count; i++)
        if (keep[i])
            keep[i] = ag_constant(waiting[i].shape, waiting[i].data);
}

/* ---- Loops ---- */

void ag_loop_begin(void)
{
    static atomic_ulong loops;
    if (tape.loop_depth++ == 0)
        tape.loop = ++loops;
}

void ag_loop_end(void)
{
    if (tape.loop_depth-- == 0)
        ag_fail("ag_loop_end without a matching ag_loop_begin");
}

unsigned long ag_current_loop(void)
{
    return tape.loop_depth > 0 ? tape.loop : 0;
}
