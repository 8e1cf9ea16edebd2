#include "tests/support/tensors.h"

static nn_parameters parameters;

static ag_tensor *with_gradient(ag_tensor *w, ag_real first, ag_real second)
{
    w->grad[0] = first;
    w->grad[1] = second;
    return w;
}

static void step_between_two_backward_passes(void)
{
    nn_parameters parameters = {0};
    ag_tensor *w = nn_parameter_zeros(&parameters, "w", AG_SHAPE(1));
    w->data[0] = 3;
    nn_optimizer sgd = nn_sgd(&parameters, 0.25);
    ag_tensor *first = ag_sum(ag_mul(w, w)), *second = ag_sum(ag_mul(w, w));
    ag_backward(first);
    nn_optimizer_step(&sgd);
    ag_backward(second);
}

TEST(a_loss_from_before_a_step_is_refused)
{
    assert_aborts(step_between_two_backward_passes, "the parameter w has changed since mul");
}

TEST(sgd_steps_against_the_gradient_and_clears_it)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(2)), 3, -4);
    nn_optimizer sgd = nn_sgd(&parameters, 0.1);
    ck_assert_double_eq(nn_optimizer_step(&sgd), 5);
    assert_values(w, "SGD must move by -rate * gradient", -0.3, 0.4);
    assert_gradient(w, "the gradient is not zeroed, so it piles up from step to step", 0, 0);
}

TEST(clipping_shortens_the_whole_gradient_and_only_a_long_one)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(2)), 3, 0);
    ag_tensor *v = with_gradient(nn_parameter_zeros(&parameters, "v", AG_SHAPE(2)), 0, 4);
    nn_optimizer sgd = nn_sgd(&parameters, 1);
    sgd.max_norm = 1;
    nn_optimizer_step(&sgd);
    assert_values(ag_concat(w, v, 0), "clipping scales all parameters by one factor", -0.6, 0, 0,
                  -0.8);
    with_gradient(w, 0.1, 0);
    nn_optimizer_step(&sgd);
    assert_values(w, "clipping must leave a short gradient alone", -0.7, 0);
}

TEST(adam_follows_its_equations)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(2)), 100, -0.01);
    nn_optimizer adam = nn_adam(&parameters, 0.1);
    nn_optimizer_step(&adam);
    assert_values(w, "Adam's first step is the rate itself: check the bias correction", -0.1, 0.1);
    with_gradient(w, 0, -0.01);
    nn_optimizer_step(&adam);
    assert_values(w, "Adam's second step", -0.1 - 0.1 * (9 / 0.19) / sqrt(9.99 / 0.001999), 0.2);
    nn_optimizer_free(&adam);
}

TEST(a_nan_gradient_or_a_frozen_parameter_moves_nothing)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(2)), 1, NAN);
    nn_optimizer sgd = nn_sgd(&parameters, 1);
    ck_assert(isnan(nn_optimizer_step(&sgd)));
    ag_freeze(with_gradient(w, 1, 1), true);
    nn_optimizer_step(&sgd);
    assert_values(w, "the weights moved", 0, 0);
}

TEST(the_sum_of_squares_covers_every_element)
{
    const int counts[] = {1, 31, 2048, 2049, 70001};
    for (int i = 0; i < COUNT(counts); i++) {
        ag_tensor *twos = ag_add(ag_constant(AG_SHAPE(counts[i]), NULL), ag_scalar(2));
        ck_assert_double_eq(nn_sum_of_squares(twos->data, counts[i]), 4.0 * counts[i]);
    }
}

TEST(stalling_lowers_the_rate_and_then_stops)
{
    const double scores[] = {1, 3, 3, 2, NAN, 1, 1, 1, 4};
    char story[COUNT(scores) + 1] = "";
    nn_best best = {0};
    for (int i = 0; i < COUNT(scores); i++)
        story[i] = nn_best_update(&best, scores[i]) ? 'b'
                   : nn_plateau_reached(&best, 2)   ? 'h'
                   : nn_should_stop(&best, 5)       ? 's'
                                                    : '.';
    ck_assert_str_eq(story, "bb..h.shb"); /* best, halve, stop */
}

TEST(the_rate_warms_up_holds_and_decays)
{
    ck_assert_double_eq_tol(nn_warm_up_and_decay(0.05, 0.1), 0.5, 1e-12);
    ck_assert_double_eq(nn_warm_up_and_decay(0.4, 0.1), 1);
    ck_assert_double_eq(nn_warm_up_and_decay(0.75, 0.1), 0.5);
}

TEST(weight_decay_shrinks_matrices_and_spares_biases)
{
    for (int adam = 0; adam < 2; adam++) {
        nn_parameters parameters = {0};
        ag_tensor *matrix = nn_parameter_zeros(&parameters, "matrix", AG_SHAPE(1, 1));
        ag_tensor *bias = nn_parameter_zeros(&parameters, "bias", AG_SHAPE(1));
        matrix->data[0] = bias->data[0] = 2;
        nn_optimizer optimizer = (adam ? nn_adam : nn_sgd)(&parameters, 0.1);
        optimizer.weight_decay = 0.5;
        nn_optimizer_step(&optimizer);
        assert_values(matrix, "with no gradient, w shrinks by rate * decay", 1.9);
        assert_values(bias, "a bias does not decay", 2);
        nn_optimizer_free(&optimizer);
        nn_parameters_free(&parameters);
    }
}
