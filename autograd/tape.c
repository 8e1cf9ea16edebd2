/* An op computes its result at once, and the result joins the end of the tape. So the tape lists
 * the tensors in the order in which they were made, and each one stands after all of its inputs. */
#include "autograd/tape.h"

#include "autograd/accelerator.h"
#include "autograd/headers.h"
#include "autograd/mistakes.h"
#include "autograd/observer.h"
#include "autograd/scope.h"
#include "autograd/stand_ins.h"

static thread_local ag_tensor *first, *last; /* each thread has a tape of its own */

ag_tensor *ag_tape_first(void)
{
    return first;
}

ag_tensor *ag_tape_last(void)
{
    return last;
}

ag_tensor *ag_record(const ag_op *op, ag_shape shape, int input_count, ag_tensor *const inputs[],
                     ag_attributes attributes)
{
    if (!first)
        ag_accelerator->begin_tape(); /* a hook for autograd/fast/, which only adds speed */
    ag_tensor **kept = ag_scratch(input_count * sizeof *kept); /* memory until the next reset */
    bool needs_grad = false;
    for (int i = 0; i < input_count; i++) {
        ag_require_alive(op->name, inputs[i]);
        ag_tensor *x = ag_on_this_thread(inputs[i]); /* on one thread, this is inputs[i] */
        kept[i] = op->reads_strides ? x : ag_dense(x);
        needs_grad |= x->needs_grad;
    }
    ag_tensor *y = ag_header_new();
    *y = (ag_tensor){.base = y,
                     .needs_grad = needs_grad && ag_get_mode() != AG_NO_GRAD,
                     .op = op,
                     .inputs = kept,
                     .input_count = input_count,
                     .attributes = attributes,
                     .previous = last,
                     .scope = ag_current_scope(),
                     .alive = true,
                     .version = ag_current_version()};
    ag_set_dense_shape(y, shape);
    if (last)
        last->next = y;
    else
        first = y;
    return last = y;
}

/* Every op comes through here: y = op(inputs). */
ag_tensor *ag_apply(const ag_op *op, ag_shape shape, int input_count, ag_tensor *const inputs[],
                    ag_attributes attributes)
{
    ag_tensor *y = ag_record(op, shape, input_count, inputs, attributes);
    y->needs_grad &= op->backward != NULL;
    y->data = ag_scratch(ag_count(y) * sizeof(ag_real));
    ag_notify_before(y, AG_FORWARD); /* tells whoever is watching, such as the profiler */
    op->forward(y);
    ag_notify_after(y, AG_FORWARD);
    return y;
}

void ag_tape_drop_after(ag_tensor *survivor)
{
    while (last != survivor) {
        ag_tensor *dropped = last;
        last = dropped->previous;
        ag_header_free(dropped);
    }
    if (last)
        last->next = NULL;
    else
        first = NULL;
}

/* The scratch memory is one long stretch, which the next step fills again from its start. */
void ag_tape_reset(void)
{
    ag_tape_drop_after(NULL);
    ag_arena_reset(ag_scratch_arena());
}
