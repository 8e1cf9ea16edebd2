#include "autograd/fast/lean.h"
#include "autograd/backward.h"
#include "autograd/context.h"

#include <string.h>

#include "autograd/fast/deferred.h"
#include "autograd/fast/parallel.h"
#include "autograd/fast/pointwise.h"
#include "autograd/observer.h"
#include "autograd/tape.h"

enum { SPARE_BUFFERS = 32 };

static thread_local struct {
    ag_observer observer;
    bool handed_over; /* the gradient of the op in hand */
    /* Gradient buffers that the pass is done with. The newest are still in the cache. */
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

static void provide_gradients(ag_observer *observer, ag_tensor *y, ag_pass which)
{
    (void)observer;
    if (which != AG_BACKWARD)
        return;
    pass.handed_over = ag_passes_gradient(y->op) && hand_over_gradient(y);
    for (int i = 0; i < y->input_count; i++) {
        ag_tensor *base = y->inputs[i]->base;
        if (y->inputs[i]->needs_grad && !base->grad)
            base->grad = new_gradient(ag_count(base));
    }
}

static void take_gradient_back(ag_observer *observer, ag_tensor *y, ag_pass which)
{
    (void)observer;
    if (which == AG_BACKWARD && !pass.handed_over && !ag_was_just_deferred(y))
        recycle_gradient(y);
}

void ag_lean_begin(void)
{
    pass.spare_count = 0;
    pass.observer = (ag_observer){.before = provide_gradients, .after = take_gradient_back};
    ag_add_observer(&pass.observer);
}

void ag_lean_end(void)
{
    ag_remove_observer(&pass.observer);
    for (ag_tensor *x = ag_tape_first(); x; x = x->next)
        if (x->input_count > 0)
            x->grad = NULL; /* it may hold another tensor's by now */
}

void ag_backward_lean(ag_tensor *loss)
{
    ag_context lean = ag_get_context();
    lean.lean = true;
    ag_context before = ag_set_context(lean);
    ag_backward(loss);
    ag_set_context(before);
}
