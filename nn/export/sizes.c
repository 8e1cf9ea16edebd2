#include "nn/export/sizes.h"

#include <math.h>

#include "nn/export/form.h"

enum { MOST_SIZES = 32, FACTORS = 3 };

/* A number for which the graph has, or can get, a list of one element. */
typedef struct known {
    nn_traced_number number;
    const char *tensor; /* it is the size of this tensor... */
    int axis;           /* ...along this axis */
    const char *value;  /* NULL until it is first used */
    struct known *next;
} known;

struct nn_sizes {
    nn_onnx_graph *graph;
    known sizes[MOST_SIZES]; /* the first is the number 1 */
    int count;
    known *computed; /* by formulas, so that each is in the graph once */
};

typedef struct {
    int size[FACTORS];
    int64_t factor, offset;
} formula;

nn_traced_number nn_traced_size(nn_traced x, int axis)
{
    nn_traced_number size;
    for (int k = 0; k < NN_TRACES; k++)
        size.in[k] = x.in[k]->shape.size[axis];
    return size;
}

nn_traced_number nn_fixed_number(double value)
{
    nn_traced_number number;
    for (int k = 0; k < NN_TRACES; k++)
        number.in[k] = value;
    return number;
}

bool nn_same_number(nn_traced_number a, nn_traced_number b)
{
    bool same = true;
    for (int k = 0; k < NN_TRACES; k++)
        same &= a.in[k] == b.in[k];
    return same;
}

bool nn_is_fixed(nn_traced_number number)
{
    return nn_same_number(number, nn_fixed_number(number.in[0]));
}

nn_sizes *nn_sizes_new(nn_onnx_graph *graph)
{
    nn_sizes *sizes = nn_onnx_allocate(graph, sizeof *sizes);
    sizes->graph = graph;
    sizes->sizes[sizes->count++].number = nn_fixed_number(1);
    return sizes;
}

/* Two traces settle the factor and the offset; the others put them to the test. */
static bool fits(const nn_sizes *sizes, nn_traced_number number, formula *f)
{
    nn_traced_number product = nn_fixed_number(1);
    int other = 0;
    for (int k = 0; k < NN_TRACES; k++) {
        for (int i = 0; i < FACTORS; i++)
            product.in[k] *= sizes->sizes[f->size[i]].number.in[k];
        other = product.in[k] != product.in[0] ? k : other;
    }
    double factor = (number.in[other] - number.in[0]) / (product.in[other] - product.in[0]);
    double offset = number.in[0] - factor * product.in[0];
    if (!(fabs(factor) < G_MAXINT && fabs(offset) < G_MAXINT))
        return false;
    f->factor = (int64_t)factor;
    f->offset = (int64_t)offset;
    for (int k = 0; k < NN_TRACES; k++)
        product.in[k] = f->factor * product.in[k] + f->offset;
    return nn_same_number(product, number);
}

static bool find_formula(const nn_sizes *sizes, nn_traced_number number, formula *f)
{
    for (int *s = f->size, i = 0; i < sizes->count; i++)
        for (s[0] = i, s[1] = i; s[1] < sizes->count; s[1]++)
            for (s[2] = MAX(s[1], 1); s[2] < sizes->count; s[2]++)
                if (fits(sizes, number, f))
                    return true;
    return false;
}

void nn_sizes_learn(nn_sizes *sizes, nn_traced x, const char *value)
{
    for (int axis = 0; axis < x.in[0]->shape.rank && sizes->count < MOST_SIZES; axis++) {
        nn_traced_number size = nn_traced_size(x, axis);
        formula f;
        if (!nn_is_fixed(size) && (!find_formula(sizes, size, &f) || f.offset != 0))
            sizes->sizes[sizes->count++] = (known){.number = size, .tensor = value, .axis = axis};
    }
}

static const char *list_of(nn_sizes *sizes, int64_t number)
{
    return nn_onnx_ints(sizes->graph, 1, &number);
}

static const char *compute(nn_sizes *sizes, formula f)
{
    nn_onnx_graph *graph = sizes->graph;
    const char *value = f.factor == 1 ? NULL : list_of(sizes, f.factor);
    for (int i = 0; i < FACTORS; i++) {
        known *size = &sizes->sizes[f.size[i]];
        if (!size->tensor)
            continue;
        if (!size->value)
            size->value =
                NN_ONNX(graph, "Gather(Shape(a), b)", size->tensor, list_of(sizes, size->axis));
        value = value ? NN_ONNX(graph, "Mul(a, b)", value, size->value) : size->value;
    }
    return f.offset ? NN_ONNX(graph, "Add(a, b)", value, list_of(sizes, f.offset)) : value;
}

static const char *one_number(nn_sizes *sizes, nn_traced_number number)
{
    if (nn_is_fixed(number))
        return list_of(sizes, (int64_t)number.in[0]);
    for (const known *earlier = sizes->computed; earlier; earlier = earlier->next)
        if (nn_same_number(earlier->number, number))
            return earlier->value;
    formula f;
    if (!find_formula(sizes, number, &f))
        return NULL;
    known *added = nn_onnx_allocate(sizes->graph, sizeof *added);
    *added = (known){.number = number, .value = compute(sizes, f), .next = sizes->computed};
    sizes->computed = added;
    return added->value;
}

const char *nn_sizes_list(nn_sizes *sizes, int count, const nn_traced_number numbers[])
{
    int64_t fixed[AG_MAX_RANK] = {0};
    int fixed_count = 0;
    for (; fixed_count < count && nn_is_fixed(numbers[fixed_count]); fixed_count++)
        fixed[fixed_count] = (int64_t)numbers[fixed_count].in[0];
    if (fixed_count == count)
        return nn_onnx_ints(sizes->graph, count, fixed);

    const char *parts[AG_MAX_RANK + 1] = {0};
    for (int i = 0; i < count; i++)
        if (!(parts[i] = one_number(sizes, numbers[i])))
            return NULL;
    return count == 1 ? parts[0] : nn_onnx_apply_own(sizes->graph, "Concat(inputs, axis=0)", parts);
}
