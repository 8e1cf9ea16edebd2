#include "autograd/backward.h"

#include <string.h>

#include "autograd/fast/gemm.h"
#include "autograd/fast/parallel.h"
#include "autograd/observer.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

enum { SPARE_BUFFERS = 32 };

static _Thread_local struct {
    bool may_defer, lean;
    int deferred_count;
    /* Gradient buffers that a lean pass is done with. The newest are still in the cache. */
    struct {
        ag_real *buffer;
        size_t count;
    } spare[SPARE_BUFFERS];
    int spare_count;
} pass;

static void clear(void *buffer, int begin, int end)
{
    memset((ag_real *)buffer + begin, 0, (end - begin) * sizeof(ag_real));
}

/* The front of the smallest spare buffer that is large enough, or NULL. */
static ag_real *take_spare(size_t count)
{
    int best = -1;
    for (int i = 0; i < pass.spare_count; i++)
        if (pass.spare[i].count >= count &&
            (best < 0 || pass.spare[i].count <= pass.spare[best].count))
            best = i;
    if (best < 0)
        return NULL;
    ag_real *buffer = pass.spare[best].buffer;
    size_t taken = (count + 15) / 16 * 16; /* whole cache lines */
    if (pass.spare[best].count >= 2 * taken) {
        pass.spare[best].buffer += taken;
        pass.spare[best].count -= taken;
    } else {
        memmove(&pass.spare[best], &pass.spare[best + 1],
                (--pass.spare_count - best) * sizeof *pass.spare);
    }
    return buffer;
}

static ag_real *new_gradient(size_t count)
{
    ag_real *buffer = take_spare(count);
    if (!buffer)
        buffer = ag_scratch(count * sizeof(ag_real));
    ag_parallel(count, 1, clear, buffer);
    return buffer;
}

static void recycle_gradient(ag_tensor *y)
{
    int place = pass.spare_count;
    if (place < SPARE_BUFFERS)
        pass.spare_count++;
    else /* the smallest gives way */
        for (int i = place = 0; i < SPARE_BUFFERS; i++)
            place = pass.spare[i].count < pass.spare[place].count ? i : place;
    pass.spare[place].buffer = y->grad;
    pass.spare[place].count = ag_count(y);
}

/* Gradients start at zero, when first needed. A view's is the matching part of its base's. */
static void attach_gradient(ag_tensor *x)
{
    if (!x->base->grad)
        x->base->grad = new_gradient(ag_count(x->base));
    x->grad = x->base->grad + (x->data - x->base->data);
}

/* For y = a + b, da = dy: rather than add dy to zeros, `a` can have dy's buffer. */
static bool hand_over_gradient(ag_tensor *y)
{
    for (int i = 0; i < y->input_count; i++) {
        ag_tensor *x = y->inputs[i], *other = y->inputs[y->input_count - 1 - i];
        if (x->needs_grad && x->base == x && !x->grad && other->base != x &&
            ag_shape_equal(x->shape, y->shape)) {
            x->grad = y->grad;
            return true;
        }
    }
    return false;
}

/* One link of the chain rule: from y's finished gradient to its inputs'. */
static void propagate(ag_tensor *y)
{
    bool handed_over = pass.lean && y->op->passes_gradient && hand_over_gradient(y);
    for (int i = 0; i < y->input_count; i++)
        if (y->inputs[i]->needs_grad)
            attach_gradient(y->inputs[i]);

    ag_notify_before(y, AG_BACKWARD);
    y->op->backward(y);
    ag_notify_after(y, AG_BACKWARD);

    if (pass.lean && !y->deferred && !handed_over)
        recycle_gradient(y);
}

bool ag_defer(ag_tensor *y)
{
    y->deferred = pass.may_defer && y->repeated;
    pass.deferred_count += y->deferred;
    return y->deferred;
}

static bool same_weight(const ag_tensor *y, const ag_tensor *z)
{
    const ag_tensor *a = y->inputs[y->input_count - 1], *b = z->inputs[z->input_count - 1];
    return y->op == z->op && a->data == b->data && ag_shape_equal(a->shape, b->shape) &&
           memcmp(a->stride, b->stride, a->shape.rank * sizeof *a->stride) == 0;
}

static void finish_deferred(void)
{
    ag_tensor **group = ag_scratch(pass.deferred_count * sizeof *group);
    for (ag_tensor *y = ag_tape_first(); y; y = y->next) {
        if (!y->deferred)
            continue;
        int count = 0;
        for (ag_tensor *z = y; z; z = z->next)
            if (z->deferred && same_weight(y, z)) {
                z->deferred = false;
                group[count++] = z;
            }
        ag_notify_before(y, AG_DEFERRED);
        y->op->backward_deferred(group, count);
        ag_notify_after(y, AG_DEFERRED);
    }
}

static void forget_intermediate_gradients(void)
{
    for (ag_tensor *x = ag_tape_first(); x; x = x->next)
        if (!pass.lean || x->input_count > 0)
            x->grad = NULL;
}

static void backward(ag_tensor *loss, bool lean)
{
    ag_require_alive("backward", loss);
    if (ag_count(loss) != 1)
        ag_fail("backward: the loss must be one number, not %s: take its ag_sum or ag_mean",
                ag_shape_text(loss->shape).text);
    if (!loss->needs_grad)
        ag_fail("backward: no parameter or variable leads to this loss, or it was computed in "
                "AG_NO_GRAD mode");
    if (loss->differentiated)
        ag_fail("backward: it has already run for this loss, and would count each gradient twice");
    loss->differentiated = !ag_is_parameter(loss);

    pass.lean = false;
    forget_intermediate_gradients(); /* those of an earlier loss */
    pass.may_defer = ag_get_optimizations() && !ag_gradients_are_observed();
    pass.lean = lean && pass.may_defer;
    pass.deferred_count = pass.spare_count = 0;

    attach_gradient(loss);
    loss->grad[0] += 1; /* d loss / d loss */

    /* Whatever uses y stands later on the tape, so y's gradient is complete when its turn comes. */
    ag_loop_begin();
    for (ag_tensor *y = ag_tape_last(); y; y = y->previous) {
        if (y->base == y && y->grad && y->op->backward)
            propagate(y);
    }
    finish_deferred();
    ag_loop_end();

    for (ag_tensor *view = ag_tape_first(); view; view = view->next)
        if (view->base != view && view->needs_grad && view->base->grad)
            attach_gradient(view);
    if (pass.lean)
        forget_intermediate_gradients();
}

void ag_backward(ag_tensor *loss)
{
    backward(loss, false);
}

void ag_backward_lean(ag_tensor *loss)
{
    backward(loss, true);
}
