#include "autograd/inspect/off_tape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/inspect/ancestors.h"
#include "autograd/inspect/paths.h"
#include "autograd/tape.h"

bool ag_is_detach(const ag_tensor *x)
{
    return strcmp(x->op->name, "detach") == 0;
}

/* The first element in which they differ by more than that share, or -1. */
static long first_difference(const ag_tensor *a, const ag_tensor *b, double share)
{
    for (size_t i = 0; i < ag_count(a); i++)
        if (fabs((double)ag_value(a, i) - ag_value(b, i)) > share * (1 + fabs(ag_value(a, i))))
            return (long)i;
    return -1;
}

/* Whether x holds other numbers than its op gives. */
static bool was_overwritten(const ag_tensor *x)
{
    if (x->base != x || !(x->op->backward || ag_is_detach(x)))
        return false;
    ag_tensor again = *x;
    again.base = &again;
    again.data = ag_scratch(ag_count(x) * sizeof(ag_real));
    again.op->forward(&again);
    return first_difference(x, &again, 1e-4) >= 0;
}

static bool holds(const ag_tensor *x, ag_real value)
{
    bool found = false;
    for (size_t i = 0; x->needs_grad && x->base == x && i < ag_count(x); i++)
        found |= x->data[i] == value;
    return found;
}

static void write_path(FILE *out, const ag_tensor *x)
{
    char *path = ag_path_of(x);
    fprintf(out, "%s %s", path, ag_shape_text(x->shape).text);
    free(path);
}

/* Names the tensor that the number in `user` came from, if one holds it exactly. */
static void write_origin(FILE *out, const ag_tensor *user, ag_real value, const ag_tensor *input)
{
    const ag_tensor *origin = NULL;
    for (const ag_tensor *x = user->previous; x; x = x->previous)
        if (holds(x, value) && !(origin && origin->name))
            origin = x;
    origin = origin ? origin : holds(input, value) ? input : NULL;
    if (origin && value != 0) {
        fputs("the numbers of ", out);
        write_path(out, origin);
    } else {
        fputs("numbers that depend on it", out);
    }
}

static bool explain(FILE *out, const ag_tensor *x, const ag_tensor *nudged, const ag_tensor *input)
{
    const long moved = first_difference(x, nudged, 0);
    bool needs_grad = false;
    for (int i = 0; i < x->input_count; i++)
        needs_grad |= x->inputs[i]->needs_grad;

    if (x->attributes.constant != nudged->attributes.constant) {
        write_origin(out, x, x->attributes.constant, input);
        fputs(" were read, as with ag_value, and handed as a plain number to ", out);
    } else if (moved >= 0 && x->input_count == 0) {
        write_origin(out, x, x->data[moved], input);
        fputs(ag_count(x) == 1 ? " were read, as with ag_value, and put into "
                               : " were copied by hand into ",
              out);
    } else if (was_overwritten(x)) {
        fputs("after the op had run, numbers were written by hand into ", out);
    } else if (moved >= 0 && needs_grad && !x->needs_grad && x->op->backward) {
        fputs("the mode was AG_NO_GRAD during ", out);
    } else {
        return false;
    }
    write_path(out, x);
    return true;
}

const ag_tensor *ag_find_off_tape(FILE *out, ag_tensor *first, ag_tensor *last,
                                  const ag_tensor *input)
{
    const ag_ancestors used = ag_ancestors_of(last);
    const ag_tensor *nudged = last->next;
    for (const ag_tensor *x = first; x != last && nudged; x = x->next, nudged = nudged->next) {
        if (x->op != nudged->op || !ag_shape_equal(x->shape, nudged->shape))
            break; /* the code took another branch */
        if (ag_is_among(&used, x) && explain(out, x, nudged, input))
            return x;
    }
    return NULL;
}
