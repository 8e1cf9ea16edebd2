/* Giving back a part of the tape, or all of its memory. */
#include <string.h>

#include "autograd/mistakes.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

void ag_tape_release(void)
{
    ag_tape_reset();
    ag_arenas_free();
}

ag_mark ag_tape_mark(void)
{
    return (ag_mark){ag_tape_last(), *ag_scratch_arena(), ag_backward_passes()};
}

void ag_tape_rewind(ag_mark mark, ag_tensor *keep[], int keep_count)
{
    if (mark.arena.resets != ag_scratch_arena()->resets || (mark.last && !mark.last->alive))
        ag_fail("rewind: the tape no longer reaches this mark");

    /* What is kept waits in a second arena, since its new place may overlap its old one. */
    static thread_local ag_arena spare;
    ag_arena_reset(&spare);
    ag_tensor *waiting = ag_arena_take(&spare, keep_count * sizeof *waiting);
    for (int i = 0; i < keep_count; i++)
        if (keep[i]) {
            size_t bytes = ag_count(keep[i]) * sizeof(ag_real);
            waiting[i].shape = keep[i]->shape;
            waiting[i].data = ag_arena_take(&spare, bytes);
            memcpy(waiting[i].data, ag_dense(keep[i])->data, bytes);
        }
    ag_tape_drop_after(mark.last);
    ag_arena_rewind(ag_scratch_arena(), mark.arena);

    /* A backward since the mark kept its gradients in what was just dropped. */
    if (mark.backward_passes != ag_backward_passes())
        for (ag_tensor *x = ag_tape_first(); x; x = x->next)
            x->grad = NULL;
    for (int i = 0; i < keep_count; i++)
        if (keep[i])
            keep[i] = ag_constant(waiting[i].shape, waiting[i].data);
}
