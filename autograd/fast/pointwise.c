#include "autograd/fast/pointwise.h"

#include "autograd/fast/maths.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

enum { OUT, A, B, Y, DY, OPERANDS };
enum { INNER = AG_MAX_RANK - 1, BUFFER = 256 };

/* Four nested loops over y's shape, and how each operand moves with them. An operand that is
 * broadcast along an axis has stride 0 there: it stays where it is. */
typedef struct {
    ag_kernel kernel;
    ag_real constant;
    int size[AG_MAX_RANK];
    ag_real *data[OPERANDS]; /* NULL where there is no such operand */
    ptrdiff_t stride[AG_MAX_RANK][OPERANDS];
    int split_axis; /* the one that threads share out */
} walk;

/* A run whose elements do not all lie side by side goes through buffers in which they do. The
 * output's buffer starts at zero and is added back, which is what sums a broadcast gradient. */
AG_VECTORIZED static void run_scattered(const walk *w, ag_real *const start[OPERANDS], int count)
{
    const ptrdiff_t *stride = w->stride[INNER];
    alignas(64) ag_real buffer[OPERANDS][BUFFER];
    ag_real *part[OPERANDS];
    for (int done = 0; done < count; done += BUFFER) {
        int length = count - done < BUFFER ? count - done : BUFFER;
        for (int k = 0; k < OPERANDS; k++) {
            part[k] = start[k] ? start[k] + done * stride[k] : NULL;
            if (!part[k] || stride[k] == 1)
                continue;
            if (k == OUT)
                memset(buffer[k], 0, length * sizeof(ag_real));
            else if (stride[k] != 0)
                for (int i = 0; i < length; i++)
                    buffer[k][i] = part[k][i * stride[k]];
            else if (done == 0) /* one number, which stays for the whole run */
                for (int i = 0; i < length; i++)
                    buffer[k][i] = *part[k];
            part[k] = buffer[k];
        }
        w->kernel(part[OUT], &(ag_run){length, part[A], part[B], part[Y], part[DY], w->constant});
        if (stride[OUT] == 0)
            *start[OUT] += ag_total(length, buffer[OUT]);
        else if (stride[OUT] != 1)
            for (int i = 0; i < length; i++)
                start[OUT][(done + i) * stride[OUT]] += buffer[OUT][i];
    }
}

static void walk_range(void *job, int begin, int end)
{
    const walk *w = job;
    int from[AG_MAX_RANK] = {0}, to[AG_MAX_RANK] = {w->size[0], w->size[1], w->size[2], w->size[3]};
    from[w->split_axis] = begin;
    to[w->split_axis] = end;
    int count = to[INNER] - from[INNER];
    bool side_by_side = true;
    for (int k = 0; k < OPERANDS; k++)
        side_by_side &= !w->data[k] || w->stride[INNER][k] == 1;

    for (int i = from[0]; i < to[0]; i++)
        for (int j = from[1]; j < to[1]; j++) {
            ag_real *at[OPERANDS];
            for (int k = 0; k < OPERANDS; k++)
                at[k] = !w->data[k] ? NULL
                                    : w->data[k] + i * w->stride[0][k] + j * w->stride[1][k] +
                                          from[2] * w->stride[2][k] + from[3] * w->stride[3][k];
            for (int row = from[2]; row < to[2]; row++) {
                if (side_by_side)
                    w->kernel(at[OUT], &(ag_run){count, at[A], at[B], at[Y], at[DY], w->constant});
                else
                    run_scattered(w, at, count);
                for (int k = 0; k < OPERANDS; k++)
                    at[k] = at[k] ? at[k] + w->stride[2][k] : NULL;
            }
        }
}

/* Lays out the loops. Neighbouring axes become one wherever every operand allows it, so that dense
 * tensors of one shape are a single run. */
static void plan_loops(walk *w, ag_shape shape, const ag_tensor *const like[OPERANDS])
{
    int loop = AG_MAX_RANK;
    for (int back = 1; back <= shape.rank; back++) {
        int size = shape.size[shape.rank - back];
        if (size == 1)
            continue;
        ptrdiff_t stride[OPERANDS] = {0};
        bool merges = loop < AG_MAX_RANK;
        for (int k = 0; k < OPERANDS; k++) {
            int axis = like[k] ? like[k]->shape.rank - back : -1;
            if (axis >= 0 && like[k]->shape.size[axis] > 1)
                stride[k] = like[k]->stride[axis];
            merges = merges && stride[k] == w->stride[loop][k] * w->size[loop];
        }
        if (!merges) {
            loop--;
            for (int k = 0; k < OPERANDS; k++)
                w->stride[loop][k] = stride[k];
        }
        w->size[loop] *= size;
    }
    if (loop == AG_MAX_RANK) /* a single element */
        for (int k = 0; k < OPERANDS; k++)
            w->stride[INNER][k] = 1;
}

/* Runs the kernel over y's shape, writing to `out`, which is laid out like `target`. */
static void map(ag_kernel kernel, const ag_tensor *y, const ag_tensor *target, ag_real *out)
{
    const ag_tensor *a = y->inputs[0], *b = y->input_count > 1 ? y->inputs[1] : NULL;
    const ag_tensor *result = target == y ? NULL : y;
    walk w = {.kernel = kernel,
              .constant = y->attributes.constant,
              .size = {1, 1, 1, 1},
              .data = {out, a->data, b ? b->data : NULL, result ? y->data : NULL,
                       result ? y->grad : NULL}};
    plan_loops(&w, y->shape, (const ag_tensor *[]){target, a, b, result, result});

    /* Threads must not add to the same place, so they part along an axis on which `out` moves. */
    while (w.split_axis < INNER && w.stride[w.split_axis][OUT] == 0)
        w.split_axis++;
    int parts = w.size[w.split_axis];
    bool safe = w.stride[w.split_axis][OUT] != 0;
    ag_parallel(parts, safe ? 2 * ag_count(y) / parts : 0, walk_range, &w);
}

void ag_pointwise_forward(ag_tensor *y)
{
    map(((const ag_pointwise_op *)y->op)->value, y, y, y->data);
}

void ag_pointwise_backward(ag_tensor *y)
{
    for (int i = 0; i < y->input_count; i++) {
        ag_tensor *x = y->inputs[i];
        ag_kernel gradient = ((const ag_pointwise_op *)y->op)->gradient[i];
        bool has_it_already = x->grad == y->grad; /* see passes_gradient */
        if (x->needs_grad && gradient && !has_it_already)
            map(gradient, y, x, x->grad);
    }
}

static ag_shape broadcast(const char *op, ag_shape a, ag_shape b)
{
    ag_shape result = a.rank > b.rank ? a : b;
    for (int back = 1; back <= a.rank && back <= b.rank; back++) {
        int a_size = a.size[a.rank - back], b_size = b.size[b.rank - back];
        if (a_size != b_size && a_size != 1 && b_size != 1)
            ag_fail("%s: the shapes %s and %s do not broadcast: %d is not %d, and neither is 1", op,
                    ag_shape_text(a).text, ag_shape_text(b).text, a_size, b_size);
        result.size[result.rank - back] = a_size > b_size ? a_size : b_size;
    }
    return result;
}

ag_tensor *ag_pointwise(const ag_pointwise_op *op, ag_tensor *a, ag_tensor *b, ag_real constant)
{
    ag_require_alive(op->op.name, a);
    if (b || op->gradient[1])
        ag_require_alive(op->op.name, b);
    ag_shape shape = b ? broadcast(op->op.name, a->shape, b->shape) : a->shape;
    return ag_apply(&op->op, shape, b ? 2 : 1, (ag_tensor *[]){a, b},
                    (ag_attributes){.constant = constant});
}
