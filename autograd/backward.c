/* The chain rule. If y = op(x), then d loss / d x gets the share (d loss / d y) (d y / d x), and a
 * tensor that was used several times gets the sum of the shares from all of its uses. */
#include "autograd/backward.h"

#include <string.h>

#include "autograd/accelerator.h"
#include "autograd/mistakes.h"
#include "autograd/observer.h"
#include "autograd/tape.h"

/* A gradient starts as zeros, when it is first needed; a parameter always has one. A view's is the
 * matching part of its base's, so a view needs no backward of its own. */
static void attach_gradient(ag_tensor *x)
{
    if (!x->base->grad) {
        size_t bytes = ag_count(x->base) * sizeof(ag_real);
        x->base->grad = memset(ag_scratch(bytes), 0, bytes);
    }
    if (x != x->base)
        x->grad = x->base->grad + (x->data - x->base->data);
}

/* One link of the chain: from y's finished gradient to its inputs'. */
static void propagate(ag_tensor *y)
{
    ag_require_unchanged_inputs(y);
    ag_notify_before(y, AG_BACKWARD);
    for (int i = 0; i < y->input_count; i++)
        if (y->inputs[i]->needs_grad)
            attach_gradient(y->inputs[i]);
    y->op->backward(y);
    ag_notify_after(y, AG_BACKWARD);
}

void ag_backward(ag_tensor *loss)
{
    ag_require_new_loss(loss);
    /* An earlier loss may have left gradients on the tape. Parameters are not on it, so theirs keep
     * adding up until the optimizer uses them. */
    for (ag_tensor *x = ag_tape_first(); x; x = x->next)
        x->grad = NULL;
    attach_gradient(loss);
    loss->grad[0] += 1; /* d loss / d loss */

    /* Whatever uses y stands later on the tape, so y's gradient is complete when its turn comes. */
    ag_accelerator->begin_backward();
    for (ag_tensor *y = ag_tape_last(); y; y = y->previous)
        if (y->grad && y->op->backward)
            propagate(y);

    /* A view that nothing used can show its part of the gradient too. */
    for (ag_tensor *x = ag_tape_first(); x; x = x->next)
        if (x != x->base && x->needs_grad && x->base->grad)
            attach_gradient(x);
    ag_accelerator->end_backward();
}
