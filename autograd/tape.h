/* The tape: the tensors that this thread has made since the last reset, in order. */
#ifndef AUTOGRAD_TAPE_H
#define AUTOGRAD_TAPE_H

#include "autograd/context.h"
#include "autograd/memory.h"
#include "autograd/tensor.h"

/* Tensors to start from, copied from `values` (zeros if NULL). A variable gets a gradient. */
ag_tensor *ag_constant(ag_shape shape, const ag_real *values);
ag_tensor *ag_variable(ag_shape shape, const ag_real *values);
ag_tensor *ag_scalar(ag_real value);

/* Token ids or row numbers as a tensor, [count]. */
ag_tensor *ag_ids(int count, const int *ids);

/* Labels x for ag_find and for graphs, and returns it. The text is not copied. */
ag_tensor *ag_name(ag_tensor *x, const char *name);

/* Records y = op(inputs), with the given shape, and runs its forward. */
ag_tensor *ag_apply(const ag_op *op, ag_shape shape, int input_count, ag_tensor *const inputs[],
                    ag_attributes attributes);

/* Ends a step: every tensor but the parameters is gone, and its memory is ready for the next. */
void ag_tape_reset(void);

/* The same, and gives that memory back to the system: for when the work changes its kind. */
void ag_tape_release(void);

/* For a long loop, such as a search: ag_tape_rewind drops the tensors made since the mark, except
 * those in keep[], which are replaced by constant copies. Entries may be NULL. Older tensors keep
 * their gradients, unless a backward since the mark has replaced those. */
typedef struct {
    ag_tensor *last;
    ag_arena arena;
    unsigned long backward_passes;
} ag_mark;
ag_mark ag_tape_mark(void);
void ag_tape_rewind(ag_mark mark, ag_tensor *keep[], int keep_count);

/* The ends of the tape. Walk it by `next` and `previous`. */
ag_tensor *ag_tape_first(void);
ag_tensor *ag_tape_last(void);

/* ---- For the engine ---- */

/* Puts a tensor without numbers on the tape. */
ag_tensor *ag_record(const ag_op *op, ag_shape shape, int input_count, ag_tensor *const inputs[],
                     ag_attributes attributes);

/* Drops the tensors after this one; all of them for NULL. */
void ag_tape_drop_after(ag_tensor *survivor);

/* Records a view: a tensor that shares x's memory, and so its gradient. The op's forward only sets
 * the view's shape, strides and data, which start out as x's; it has no backward. */
ag_tensor *ag_apply_view(const ag_op *op, ag_tensor *x, ag_shape shape, ag_attributes attributes);

/* x itself if its elements lie in order without gaps, and otherwise a copy in which they do. */
ag_tensor *ag_dense(ag_tensor *x);

#endif
