/* The tensors that a computation starts from. */
#include <string.h>

#include "autograd/tape.h"

static const ag_op constant_op = {.name = "constant"}, variable_op = {.name = "variable"};

static ag_tensor *leaf(const ag_op *op, ag_shape shape, const ag_real *values)
{
    ag_tensor *x = ag_record(op, shape, 0, NULL, (ag_attributes){0});
    size_t bytes = ag_count(x) * sizeof(ag_real);
    x->data = ag_scratch(bytes);
    if (values)
        memcpy(x->data, values, bytes);
    else
        memset(x->data, 0, bytes);
    return x;
}

ag_tensor *ag_constant(ag_shape shape, const ag_real *values)
{
    return leaf(&constant_op, shape, values);
}

ag_tensor *ag_variable(ag_shape shape, const ag_real *values)
{
    ag_tensor *x = leaf(&variable_op, shape, values);
    x->needs_grad = true;
    return x;
}

ag_tensor *ag_scalar(ag_real value)
{
    return ag_constant(AG_SCALAR, &value);
}

ag_tensor *ag_ids(int count, const int *ids)
{
    ag_tensor *x = ag_constant(AG_SHAPE(count), NULL);
    for (int i = 0; i < count; i++)
        x->data[i] = ids[i]; /* exact: a float holds every whole number up to 2^24 */
    return x;
}

ag_tensor *ag_name(ag_tensor *x, const char *name)
{
    ag_require_alive("name", x);
    if (!ag_is_parameter(x))
        x->name = name;
    return x;
}
