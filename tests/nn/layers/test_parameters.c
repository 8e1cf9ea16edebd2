#include "tests/support/tensors.h"

static nn_parameters parameters;

TEST(weights_start_at_the_size_that_was_asked_for)
{
    const ag_summary uniform =
        ag_summarize(nn_parameter_uniform(&parameters, "u", AG_SHAPE(4000), 25), AG_VALUES);
    ck_assert_msg(fabs(uniform.greatest - 0.2) < 0.002 && fabs(uniform.least + 0.2) < 0.002,
                  "with a fan-in of 25, weights start from %.3g to %.3g, but the bound must be "
                  "±1/√fan_in = ±0.2",
                  uniform.least, uniform.greatest);
    const ag_summary normal =
        ag_summarize(nn_parameter_normal(&parameters, "n", AG_SHAPE(4000), 0.3), AG_VALUES);
    ck_assert_msg(fabs(normal.norm / sqrt(4000) - 0.3) < 0.02 && normal.greatest > 0.8,
                  "weights that should be normal with a deviation of 0.3 have %.3g, and reach %.3g",
                  normal.norm / sqrt(4000), normal.greatest);
    assert_start(&parameters, "u", AG_SHAPE(4000), 25);
}

TEST(the_list_counts_finds_clears_and_freezes_every_parameter)
{
    ag_tensor *a = nn_parameter_zeros(&parameters, "a", AG_SHAPE(2, 3)),
              *b = nn_parameter_zeros(&parameters, "ab", AG_SHAPE(2));
    assert_near(nn_parameters_size(&parameters), 8,
                "the size must count every number of every parameter");
    ck_assert_msg(nn_parameters_find(&parameters, "a") == a &&
                      nn_parameters_find(&parameters, "ab") == b &&
                      !nn_parameters_find(&parameters, "b"),
                  "a parameter is found by its whole path");
    ag_backward(ag_add(ag_sum(a), ag_sum(b)));
    nn_parameters_zero_gradients(&parameters);
    ck_assert_msg(
        !nn_has_gradient(a) && !nn_has_gradient(b) && b->grad[1] == 0,
        "zeroing the gradients misses some: it must clear every element of every parameter");
    nn_parameters_set_read_only(&parameters, true);
    ck_assert_msg(ag_is_read_only(a) && ag_is_read_only(b) && !a->frozen,
                  "every parameter must become read-only, and none frozen");
    nn_parameters_freeze(&parameters, true);
    ck_assert_msg(a->frozen && b->frozen, "freezing misses a parameter");
    nn_parameters_free(&parameters);
    ck_assert_msg(parameters.count == 0 && !parameters.tensors, "a freed list must be empty");
}

TEST(filling_stops_at_the_limit)
{
    parameters.most_to_fill = 8;
    ck_assert_msg(nn_largest(nn_parameter_uniform(&parameters, "a", AG_SHAPE(7), 1)) > 0,
                  "a parameter below most_to_fill must get its random start");
    ck_assert_msg(nn_largest(nn_parameter_uniform(&parameters, "b", AG_SHAPE(1), 1)) == 0,
                  "from most_to_fill on, parameters must stay zero");
}

static void same_name_twice(void)
{
    nn_parameters parameters = {0};
    nn_linear_new(&parameters, "linear", 3, 2);
    nn_linear_new(&parameters, "linear", 2, 2);
}

TEST(two_layers_cannot_share_a_name)
{
    assert_aborts(same_name_twice, "two parameters are named linear/weight");
}
