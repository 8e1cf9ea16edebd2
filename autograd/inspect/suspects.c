#include "autograd/inspect/suspects.h"

#include <math.h>
#include <string.h>

#include "autograd/inspect/ancestors.h"
#include "autograd/scope.h"

bool ag_made_by(const ag_tensor *x, const char *op)
{
    return x->op && strcmp(x->op->name, op) == 0;
}

/* ---- Unused results ---- */

static bool only_moves_numbers(const ag_tensor *x)
{
    return x->base != x || x->input_count == 0 || ag_made_by(x, "copy") ||
           ag_made_by(x, "concat") || ag_made_by(x, "gather") || ag_made_by(x, "scatter") ||
           ag_made_by(x, "add_at");
}

static bool is_read(const ag_tensor *x)
{
    for (const ag_tensor *later = x->next; later; later = later->next)
        for (int i = 0; later->base == later && i < later->input_count; i++)
            if (later->inputs[i]->base == x)
                return true;
    return false;
}

/* The same op on the same sort of inputs in the same layer, as in two rounds of a loop. */
static bool are_alike(const ag_tensor *a, const ag_tensor *b)
{
    bool alike = a->op == b->op && a->scope == b->scope && a->input_count == b->input_count;
    for (int i = 0; alike && i < a->input_count; i++)
        alike = a->inputs[i]->op == b->inputs[i]->op && a->inputs[i]->base != b->inputs[i]->base;
    return alike;
}

const ag_tensor *ag_find_unused(const ag_tensor *first, ag_tensor *y)
{
    const ag_ancestors used = ag_ancestors_of(y);
    for (const ag_tensor *x = first; x; x = x->next) {
        if (ag_is_among(&used, x) || only_moves_numbers(x) || is_read(x))
            continue;
        int earlier_rounds = 0;
        for (const ag_tensor *earlier = x->previous; earlier; earlier = earlier->previous)
            earlier_rounds += are_alike(earlier, x) && ag_is_among(&used, earlier);
        if (earlier_rounds < 3)
            return x;
    }
    return NULL;
}

/* ---- Flat activations ---- */

/* Where the slope is below 1% of the greatest. */
static bool is_flat(const ag_tensor *x, size_t i)
{
    return ag_made_by(x, "relu")   ? x->data[i] == 0
           : ag_made_by(x, "tanh") ? fabs(x->data[i]) > 0.995
                                   : fabs(2.0 * x->data[i] - 1) > 0.995;
}

/* A relu counts only after a layer's sum. Others serve as a minimum or a clamp. */
static bool is_activation(const ag_tensor *x)
{
    const ag_tensor *input = x->input_count ? x->inputs[0]->base : x;
    return x->needs_grad &&
           (ag_made_by(x, "tanh") || ag_made_by(x, "sigmoid") ||
            (ag_made_by(x, "relu") && (ag_made_by(input, "add") || ag_made_by(input, "matmul"))));
}

/* How many of its kind came before it in its layer and time step. */
static int place_in_layer(const ag_tensor *x)
{
    int place = 0;
    for (const ag_tensor *earlier = x->previous; earlier && earlier->scope == x->scope;
         earlier = earlier->previous)
        place += earlier->op == x->op;
    return place;
}

const ag_tensor *ag_find_flat(const ag_tensor *first, double share)
{
    for (const ag_tensor *x = first; x; x = x->next) {
        double flat = 0, all = 0;
        for (const ag_tensor *twin = first; twin && is_activation(x); twin = twin->next)
            if (twin->op == x->op && strcmp(twin->scope->layer, x->scope->layer) == 0 &&
                place_in_layer(twin) == place_in_layer(x))
                for (size_t i = 0; i < ag_count(twin); i++, all++)
                    flat += is_flat(twin, i);
        if (all >= 24 && flat >= share * all)
            return x;
    }
    return NULL;
}

/* ---- Reshapes ---- */

/* The product of the sizes before the one axis of that size; 0 if there is not exactly one. */
static size_t numbers_before(ag_shape shape, int size)
{
    size_t product = 1, found = 0;
    for (int axis = 0, times = 0; axis < shape.rank; product *= shape.size[axis++])
        if (shape.size[axis] == size)
            found = times++ ? 0 : product;
    return found;
}

const ag_tensor *ag_find_reshape_for_transpose(const ag_tensor *first)
{
    for (const ag_tensor *x = first; x; x = x->next)
        for (int axis = 0; ag_made_by(x, "reshape") && axis < x->shape.rank; axis++) {
            const int size = x->shape.size[axis];
            size_t now = numbers_before(x->shape, size),
                   before = numbers_before(x->inputs[0]->shape, size);
            if (size > 1 && now && before && now != before)
                return x;
        }
    return NULL;
}
