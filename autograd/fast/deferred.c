#include "autograd/fast/deferred.h"

#include <string.h>

#include "autograd/fast/gemm.h"
#include "autograd/fast/weights.h"
#include "autograd/memory.h"
#include "autograd/observer.h"

typedef struct product {
    ag_tensor *y;
    struct product *next; /* later on the tape */
} product;

static thread_local bool deferring;
static thread_local product *waiting;

void ag_deferring_begin(void)
{
    deferring = true;
}

bool ag_defer(ag_tensor *y)
{
    /* Deferring copies a and dy, to spare a pass over db: worth it unless db is the smaller. */
    if (!deferring || !ag_weight_to_pack(y) ||
        ag_count(y->inputs[0]) + ag_count(y) >= 4 * ag_count(y->inputs[1]))
        return false;
    product *added = ag_scratch(sizeof *added);
    *added = (product){y, waiting};
    waiting = added;
    return true;
}

bool ag_was_just_deferred(const ag_tensor *y)
{
    return waiting && waiting->y == y;
}

/* Appends the rows of `part` to `stack`. */
static void append_rows(ag_matrix *stack, ag_matrix part)
{
    for (int i = 0; i < part.rows; i++) {
        const ag_real *from = part.data + i * part.row_stride;
        ag_real *to = stack->data + stack->rows++ * stack->row_stride;
        if (part.column_stride == 1)
            memcpy(to, from, part.columns * sizeof(ag_real));
        else
            for (int j = 0; j < part.columns; j++)
                to[j] = from[j * part.column_stride];
    }
}

/* db += Σ aᵀ dy, over products that all have the same b. */
static void add_gradient(const product *group)
{
    enum { MOST_ROWS = 1024 }; /* in one stack, to bound the memory */
    static thread_local ag_arena arena;
    const ag_tensor *b = group->y->inputs[1];
    const int depth = b->shape.size[0], width = b->shape.size[1];
    while (group) {
        size_t rows = 0;
        const product *end = group;
        for (; end && rows < MOST_ROWS; end = end->next)
            rows += end->y->shape.size[0];
        ag_arena_reset(&arena);
        ag_matrix a = {ag_arena_take(&arena, rows * depth * sizeof(ag_real)), 0, depth, depth, 1};
        ag_matrix dy = {ag_arena_take(&arena, rows * width * sizeof(ag_real)), 0, width, width, 1};
        for (; group != end; group = group->next) {
            const ag_tensor *y = group->y;
            append_rows(&a, ag_matrix_of(ag_data_of(y->inputs[0]), 0));
            append_rows(&dy, ag_matrix_of(ag_grad_of(y), 0));
        }
        ag_gemm(
            (ag_product){ag_matrix_transpose(a), dy, ag_matrix_of(ag_grad_of(b), 0), true, NULL});
    }
}

static bool same_matrix(const ag_tensor *a, const ag_tensor *b)
{
    return a->data == b->data && ag_shape_equal(a->shape, b->shape) &&
           memcmp(a->stride, b->stride, a->shape.rank * sizeof *a->stride) == 0;
}

/* Takes the first waiting product out of the list, with all others of the same weight. */
static product *take_group(void)
{
    const ag_tensor *weight = waiting->y->inputs[1];
    product *group = NULL, **group_end = &group;
    for (product **link = &waiting; *link;)
        if (same_matrix((*link)->y->inputs[1], weight)) {
            *group_end = *link;
            group_end = &(*link)->next;
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    *group_end = NULL;
    return group;
}

void ag_deferring_end(void)
{
    deferring = false;
    while (waiting) {
        ag_tensor *first = waiting->y;
        ag_notify_before(first, AG_DEFERRED);
        add_gradient(take_group());
        ag_notify_after(first, AG_DEFERRED);
    }
}
