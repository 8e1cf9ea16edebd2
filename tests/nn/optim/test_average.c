#include "tests/support/tensors.h"

/* The mean of a weight that equals the number of the step. */
static double mean_of_steps(double share, int steps)
{
    nn_parameters parameters = {0};
    ag_real *weight = nn_parameter_zeros(&parameters, "weight", AG_SHAPE(3))->data;
    nn_average average = nn_average_new(&parameters, share);
    for (int step = 1; step <= steps; step++) {
        weight[0] = weight[1] = weight[2] = step;
        nn_average_update(&average, step);
    }
    nn_average_swap(&average);
    double mean = weight[2];
    ck_assert_msg(weight[0] == mean, "averaging must treat every element alike");
    nn_average_swap(&average);
    assert_near(weight[2], steps,
                "a second swap must put the weights back: the mean and the weights change places");
    nn_average_free(&average);
    nn_parameters_free(&parameters);
    return mean;
}

TEST(a_share_of_one_is_the_plain_mean)
{
    assert_near(
        mean_of_steps(1, 7), 4,
        "a share of 1 is the plain mean: each step pulls it by gap / window towards the weights");
    assert_near(mean_of_steps(0.1, 3), 3,
                "while the window is below one step, the pull must be held at 1");
}

/* dm/dt = (t - m) / (share t) has the solution m = t / (1 + share). */
TEST(a_long_mean_lags_by_about_its_share_though_it_skips_steps)
{
    ck_assert_msg(fabs(mean_of_steps(0.25, 5000) - 4000) < 10 &&
                      fabs(mean_of_steps(1, 5000) - 2500) < 10,
                  "a long mean lags wrongly: the window is share * step, and a step must pull for "
                  "all those that were skipped");
}

TEST(a_share_of_zero_keeps_no_mean)
{
    assert_near(mean_of_steps(0, 20), 20, "a share of 0 must leave the weights as they are");
    nn_parameters weights = {0};
    nn_parameter_zeros(&weights, "w", AG_SHAPE(2));
    ck_assert_msg(nn_average_new(&weights, 0).means.count == 0, "a share of 0 needs no memory");
    nn_parameters_free(&weights);
}

TEST(a_step_is_taken_in_after_an_eighth_of_the_window_or_eight_steps)
{
    const int cases[][3] = {
        {14, 16, 16}, {16, 17, 16}, {992, 1000, 1000}, {993, 1000, 993}}; /* last, now, then */
    for (int i = 0; i < COUNT(cases); i++) {
        nn_average average = {.share = 1, .step = cases[i][0]};
        nn_average_update(&average, cases[i][1]);
        assert_near(
            average.step, cases[i][2],
            "the mean skips the wrong steps, or does not note the last one that it took in");
    }
}

static void swap_before_backward(void)
{
    nn_parameters parameters = {0};
    ag_tensor *w = nn_parameter_zeros(&parameters, "w", AG_SHAPE(1)), *loss = ag_sum(ag_mul(w, w));
    nn_average average = nn_average_new(&parameters, 1);
    nn_average_swap(&average);
    ag_backward(loss);
}

TEST(a_swap_tells_the_engine_that_the_weights_changed_and_spares_frozen_ones)
{
    assert_aborts(swap_before_backward, "has changed");
    nn_parameters parameters = {0};
    ag_tensor *w = nn_parameter_zeros(&parameters, "w", AG_SHAPE(1));
    nn_average average = nn_average_new(&parameters, 1);
    w->data[0] = 3;
    ag_freeze(w, true);
    nn_average_swap(&average);
    assert_values(w, "a frozen parameter must not be swapped", 3);
    nn_average_free(&average);
    nn_parameters_free(&parameters);
}
