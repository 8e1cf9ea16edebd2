#include "tests/support/tensors.h"

static ag_tensor *norm_forward(const void *norm, ag_tensor *x, const int lengths[])
{
    (void)lengths;
    return nn_layer_norm_forward(norm, x);
}

TEST(layer_norm_standardizes_each_row_and_then_scales_it)
{
    nn_parameters parameters = {0};
    nn_layer_norm norm = nn_layer_norm_new(&parameters, "norm", 3);
    ag_tensor *x = VARIABLE(AG_SHAPE(2, 3), 1001, 1002, 1003, 5, 5, 5);
    assert_values(norm.gain, "layer norm's gain must start at 1", 1, 1, 1);
    assert_values(norm.bias, "layer norm's bias must start at 0", 0, 0, 0);
    assert_values(nn_layer_norm_forward(&norm, x), "each row gets mean 0 and variance 1", -1.22474,
                  0, 1.22474, 0, 0, 0);
    norm.gain->data[0] = 2;
    norm.bias->data[0] = 10;
    assert_values(
        nn_layer_norm_forward(&norm, x),
        "layer norm is gain * normalized + bias: both apply after normalizing, and the gain first",
        7.55053, 0, 1.22474, 10, 0, 0);
    assert_no_remark(nn_check_layer((nn_layer_test){
        .forward = norm_forward, .layer = &norm, .width = 3, .parameters = &parameters}));
    nn_parameters_free(&parameters);
}
