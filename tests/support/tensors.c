#include "tests/support/tensors.h"

const char *test_mismatch(const ag_tensor *x, ag_numbers which, const double expected[], int count)
{
    static char text[160];
    snprintf(text, sizeof text, "the shape is %s, for %d numbers", ag_shape_text(x->shape).text,
             count);
    if (ag_count(x) != (size_t)count)
        return text;
    for (int i = 0; i < count; i++) {
        double got = which == AG_VALUES ? ag_value(x, i) : ag_gradient(x, i);
        snprintf(text, sizeof text, "element %s is %g, not %g", ag_index_text(x->shape, i).text,
                 got, expected[i]);
        if (!(fabs(got - expected[i]) <= 1e-4))
            return text;
    }
    return NULL;
}

ag_tensor *test_take_gradients(const nn_parameters *parameters)
{
    ag_tensor *all = ag_constant(AG_SHAPE(nn_parameters_size(parameters)), NULL);
    ag_real *next = all->data;
    for (int i = 0; i < parameters->count; i++) {
        memcpy(next, parameters->tensors[i]->grad, ag_count(parameters->tensors[i]) * sizeof *next);
        next += ag_count(parameters->tensors[i]);
    }
    nn_parameters_zero_gradients(parameters);
    return all;
}

/* Random numbers follow from the path, so the same can be drawn again there. */
static ag_tensor *drawn_at(const char *path, ag_shape shape, double bound)
{
    char name[64];
    size_t length = strcspn(path, "/");
    snprintf(name, sizeof name, "%.*s", (int)length, path);
    ag_set_step(ag_get_step());
    ag_enter(name);
    ag_tensor *x = path[length] ? drawn_at(path + length + 1, shape, bound)
                                : ag_fill_uniform(ag_constant(shape, NULL), bound);
    ag_leave();
    return x;
}

void assert_start(const nn_parameters *parameters, const char *path, ag_shape shape, int fan_in)
{
    const ag_tensor *x = nn_parameters_find(parameters, path);
    ck_assert_msg(x, "there is no parameter named %s, which stored models need", path);
    ck_assert_msg(ag_shape_equal(x->shape, shape), "the parameter %s must be %s, not %s", path,
                  ag_shape_text(shape).text, ag_shape_text(x->shape).text);
    const double bound = fan_in ? 1 / sqrt(fan_in) : 0;
    ck_assert_msg(
        nn_same_values(x, drawn_at(path, shape, bound)),
        "the parameter %s %s starts within ±%.3g, but should start within ±%.3g: check its "
        "initialization and its fan-in, which is %d here",
        path, ag_shape_text(shape).text, nn_largest(x) / nn_largest(drawn_at(path, shape, 1)),
        bound, fan_in);
}
