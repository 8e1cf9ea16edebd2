#include "tests/support/tensors.h"

static ag_tensor *forward(const void *linear, ag_tensor *x, const int lengths[])
{
    (void)lengths;
    return nn_linear_forward(linear, x);
}

TEST(it_multiplies_and_adds_the_bias)
{
    nn_parameters parameters = {0};
    nn_linear linear = nn_linear_new(&parameters, "linear", 3, 2);
    assert_start(&parameters, "linear/weight", AG_SHAPE(3, 2), 3);
    assert_start(&parameters, "linear/bias", AG_SHAPE(2), 3);
    memcpy(linear.weight->data, (ag_real[]){1, 0, 0, 1, 2, -1}, 6 * sizeof(ag_real));
    memcpy(linear.bias->data, (ag_real[]){10, 20}, 2 * sizeof(ag_real));
    assert_values(nn_linear_forward(&linear, VARIABLE(AG_SHAPE(3), 0, 0, 0)),
                  "the bias is not added", 10, 20);
    assert_values(nn_linear_forward(&linear, VARIABLE(AG_SHAPE(3), 1, 2, 3)), "y is x W + b", 17,
                  19);
    assert_no_remark(
        nn_check_layer((nn_layer_test){.forward = forward, .layer = &linear, .width = 3}));
    nn_parameters_free(&parameters);
}
