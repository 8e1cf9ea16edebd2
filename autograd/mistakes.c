#include "autograd/mistakes.h"

#include <stdatomic.h>

#include "autograd/scope.h"

static thread_local unsigned long passes;
static atomic_ulong version;

unsigned long ag_new_version(void)
{
    return ++version;
}

unsigned long ag_current_version(void)
{
    return atomic_load_explicit(&version, memory_order_relaxed);
}

unsigned long ag_backward_passes(void)
{
    return passes;
}

/* Each pass walks the whole tape, so a loop that never resets it gets slower and slower. Several
 * losses on one tape are fine; this waits until the tape is little but finished steps, and long. */
static void require_resets(const ag_tensor *loss)
{
    size_t length = 0, losses = 0, since_last_loss = 0;
    for (const ag_tensor *x = loss; x; x = x->previous, length++) {
        losses += x->differentiated;
        since_last_loss += losses == 0;
    }
    if (losses >= 32 && 4 * since_last_loss * losses >= length && losses * length >= 1000000)
        ag_fail("backward: the tape still holds %zu earlier losses and all that led to them: call "
                "ag_tape_reset at the start of each step",
                losses);
}

void ag_require_new_loss(ag_tensor *loss)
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
    require_resets(loss);
    loss->differentiated = !ag_is_parameter(loss);
    passes++;
}

void ag_require_unchanged_inputs(const ag_tensor *y)
{
    for (int i = 0; i < y->input_count; i++) {
        const ag_tensor *x = y->inputs[i]->base;
        if (ag_is_parameter(x) && x->version > y->version)
            ag_fail("backward: the parameter %s has changed since %s%s%s used it, so the gradient "
                    "would be wrong. Run every backward before the optimizer's step, or compute "
                    "the loss again after it",
                    x->name, y->op->name, *y->scope->path ? " in " : "", y->scope->path);
    }
}
