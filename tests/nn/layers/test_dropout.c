#include "tests/support/tensors.h"

static ag_tensor *drop_a_quarter(ag_tensor *x)
{
    return nn_dropout(x, 0.25);
}

TEST(it_passes_the_battery)
{
    assert_no_remark(nn_check_op(drop_a_quarter, (nn_layer_test){0}));
}

TEST(training_drops_the_share_that_was_asked_for)
{
    ag_tensor *ones = ag_add(ag_constant(AG_SHAPE(20000), NULL), ag_scalar(1)),
              *y = drop_a_quarter(ones);
    double dropped = 1 - ag_value(ag_mean(ag_mask(ones, y, 0)), 0);
    ck_assert_msg(fabs(dropped - 0.75) > 0.02,
                  "dropout takes its rate as the share to keep, not to drop");
    ck_assert_msg(fabs(dropped - 0.25) < 0.02,
                  "a rate of 0.25 dropped %.2f of the values in training", dropped);
}

TEST(each_element_and_each_call_draws_anew)
{
    ag_tensor *ones = ag_add(ag_constant(AG_SHAPE(2, 100), NULL), ag_scalar(1)),
              *y = drop_a_quarter(ones);
    ck_assert_msg(!nn_same_values(ag_slice(y, 0, 0, 1), ag_slice(y, 0, 1, 2)),
                  "all rows share one dropout mask, but each element must be drawn on its own");
    ck_assert_msg(!nn_same_values(y, drop_a_quarter(ones)), "two calls drop the same elements");
    assert_near(nn_largest(y), 4.0 / 3, "what dropout keeps must grow by 1 / (1 - rate)");
    ck_assert_msg(nn_dropout(ones, 0) == ones, "a rate of 0 must cost nothing");
    for (ag_mode mode = AG_EVALUATE; mode <= AG_NO_GRAD; mode++) {
        ag_set_mode(mode);
        assert_same(drop_a_quarter(ones), ones,
                    "outside AG_TRAIN mode dropout must return x as it is");
    }
}

static void drop_everything(void)
{
    nn_dropout(ag_scalar(1), 1);
}

static void drop_less_than_nothing(void)
{
    nn_dropout(ag_scalar(1), -0.5);
}

TEST(the_rate_is_from_zero_to_below_one)
{
    assert_aborts(drop_everything, "the rate is 1");
    assert_aborts(drop_less_than_nothing, "the rate is -0.5");
}
