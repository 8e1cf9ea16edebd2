#include "nn/battery/compare.h"

#include <math.h>

#include "autograd/inspect/print.h"

static const bool IN_FLOAT = sizeof(ag_real) == sizeof(float);

bool nn_nearly_equal(double a, double b)
{
    return fabs(a - b) <= (IN_FLOAT ? 2e-5 : 1e-10) * (1 + fabs(a));
}

bool nn_same_values(const ag_tensor *a, const ag_tensor *b)
{
    bool same = ag_shape_equal(a->shape, b->shape);
    for (size_t i = 0; same && i < ag_count(a); i++)
        same = nn_nearly_equal(ag_value(a, i), ag_value(b, i));
    return same;
}

/* This leaves room for an ε in a divisor, or a threshold that is found by iteration. */
bool nn_sums_to_one(ag_tensor *x, int axis)
{
    return nn_largest(ag_sub(ag_sum_over(x, axis), ag_scalar(1))) < 1e-3;
}

double nn_largest(const ag_tensor *x)
{
    ag_summary summary = ag_summarize(x, AG_VALUES);
    return summary.not_finite ? INFINITY : fmax(summary.greatest, -summary.least);
}

ag_tensor *nn_random_variable(ag_shape shape)
{
    return ag_fill_uniform(ag_variable(shape, NULL), 1);
}

void nn_backward_from(ag_tensor *y)
{
    ag_tensor *weights = ag_fill_uniform(ag_constant(y->shape, NULL), 1);
    if (y->needs_grad)
        ag_backward(ag_sum(ag_mul(y, weights)));
}

bool nn_has_gradient(const ag_tensor *x)
{
    return ag_summarize(x, AG_GRADIENTS).norm > (IN_FLOAT ? 1e-6 : 1e-12);
}
