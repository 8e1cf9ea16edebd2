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
    const double norm = nn_optimizer_step(&sgd);
    assert_near(
        norm, 5,
        "a step must return the gradient's norm, which is the square root of its sum of squares");
    assert_values(w, "SGD must move by -rate * gradient", -0.3, 0.4);
    assert_gradient(w, "the gradient is not zeroed, so it piles up from step to step", 0, 0);
}

TEST(clipping_shortens_the_whole_gradient_and_only_a_long_one)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(2)), 3, 0);
    ag_tensor *v = with_gradient(nn_parameter_zeros(&parameters, "v", AG_SHAPE(2)), 0, 4);
    nn_optimizer sgd = nn_sgd(&parameters, 1);
    sgd.max_norm = 1;
    assert_near(nn_optimizer_step(&sgd), 5, "a step must return the norm from before clipping");
    assert_values(ag_concat(w, v, 0),
                  "clipping must scale all parameters' gradients by one factor, max_norm over "
                  "their joint norm",
                  -0.6, 0, 0, -0.8);
    with_gradient(w, 0.1, 0);
    nn_optimizer_step(&sgd);
    assert_values(w, "clipping must leave a short gradient alone", -0.7, 0);
}

TEST(a_nan_gradient_or_a_frozen_parameter_moves_nothing)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(2)), 1, NAN);
    nn_optimizer sgd = nn_sgd(&parameters, 1);
    ck_assert_msg(isnan(nn_optimizer_step(&sgd)), "a NaN gradient must give a NaN norm");
    assert_values(w, "a gradient that is not finite must move nothing", 0, 0);
    assert_gradient(
        w, "a gradient that is not finite must be cleared, or it spoils every later step", 0, 0);
    with_gradient(w, 1, INFINITY);
    nn_optimizer_step(&sgd);
    assert_values(w, "an infinite gradient must move nothing, just as a NaN", 0, 0);
    assert_near(sgd.steps, 0, "a step that is skipped must not be counted");
    ag_freeze(with_gradient(w, 1, 1), true);
    nn_optimizer_step(&sgd);
    assert_values(w, "a frozen parameter moved", 0, 0);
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
        assert_values(matrix,
                      "weight decay must shrink a matrix by rate * decay, apart from the rule and "
                      "its gradient",
                      1.9);
        assert_values(bias, "weight decay must spare vectors, such as biases", 2);
        nn_optimizer_free(&optimizer);
        nn_parameters_free(&parameters);
    }
}

static int longest_run;

/* Keeps the sum of its gradients, and steps by that. */
static void summing_rule(const nn_optimizer *optimizer, nn_update update)
{
    longest_run = update.count > longest_run ? update.count : longest_run;
    for (int i = 0; i < update.count; i++) {
        update.state[NN_MOST_STATES - 1][i] += update.step[i];
        update.step[i] = optimizer->steps * update.state[NN_MOST_STATES - 1][i] + update.weight[i];
    }
}

TEST(a_rule_sees_every_number_once_with_its_own_state)
{
    enum { LONG = 40000 };
    ag_set_threads(1);
    ag_tensor *small = nn_parameter_zeros(&parameters, "small", AG_SHAPE(1)),
              *w = nn_parameter_zeros(&parameters, "w", AG_SHAPE(LONG));
    nn_optimizer_kind kind = {.rule = summing_rule, .state = {[NN_MOST_STATES - 1] = "sum"}};
    nn_optimizer optimizer = nn_optimizer_new(&kind, &parameters, 1);
    for (int step = 1; step <= 2; step++) {
        kind.whole_tensors = step == 2;
        small->grad[0] = 7;
        for (int i = 0; i < LONG; i++)
            w->grad[i] = w->data[i] = i;
        nn_optimizer_step(&optimizer);
        assert_near(optimizer.steps, step,
                    "`steps` must rise by one for each step, not for each parameter");
        assert_near(small->data[0], -7 * step * step,
                    "a rule must see steps = 1 in the first step, and each parameter's own state");
        assert_same(w, ag_scale(ag_range(LONG), -step * step),
                    "in a parameter of several runs, each run must get its own part of the "
                    "weights, the gradient and the state");
        ck_assert_msg(!nn_has_gradient(w), "the gradient is not zeroed in every run");
        ck_assert_msg((longest_run == LONG) == kind.whole_tensors,
                      "a rule must get whole parameters just if it asks for them");
    }
    nn_optimizer_free(&optimizer);
}

TEST(the_rule_gets_the_clipped_gradient_and_decay_is_not_clipped)
{
    ag_tensor *w = with_gradient(nn_parameter_zeros(&parameters, "w", AG_SHAPE(1, 2)), 30, 40);
    w->data[0] = 1;
    nn_optimizer adam = nn_adam(&parameters, 0.1);
    adam.max_norm = 5;
    adam.weight_decay = 2;
    nn_optimizer_step(&adam);
    assert_values(adam.state[0].tensors[0],
                  "the gradient must be clipped before the rule sees it, and hold no weight decay",
                  0.3, 0.4);
    assert_values(w, "the new weight is (1 - rate * decay) w - step", 0.7, -0.1);
    nn_optimizer_free(&adam);
}

static nn_optimizer_kind one_state;

static void add_a_parameter_late(void)
{
    nn_optimizer optimizer = nn_optimizer_new(&one_state, &parameters, 1);
    nn_parameter_zeros(&parameters, "late", AG_SHAPE(2));
    nn_optimizer_step(&optimizer);
}

TEST(a_parameter_that_any_state_lacks_is_refused)
{
    for (int s = 0; s < NN_MOST_STATES; s++) {
        one_state = (nn_optimizer_kind){0};
        one_state.state[s] = "mean";
        assert_aborts(add_a_parameter_late, "parameters were added after it was made");
    }
}

TEST(a_freed_optimizer_keeps_no_state)
{
    nn_parameter_zeros(&parameters, "w", AG_SHAPE(2));
    nn_optimizer_kind kind = {0};
    for (int s = 0; s < NN_MOST_STATES; s++)
        kind.state[s] = "mean";
    nn_optimizer optimizer = nn_optimizer_new(&kind, &parameters, 1);
    nn_optimizer_free(&optimizer);
    for (int s = 0; s < NN_MOST_STATES; s++)
        ck_assert_msg(optimizer.state[s].count == 0, "state %d is not freed", s);
}

static void expect_all_of_it(const nn_optimizer *optimizer, nn_update update)
{
    ck_assert_msg((size_t)update.count == nn_parameters_size(optimizer->parameters),
                  "a rule that asks for whole tensors gets one thread's share of a large one");
}

TEST(a_whole_tensor_is_never_shared_among_threads)
{
    ag_set_threads(2);
    nn_parameter_zeros(&parameters, "w", AG_SHAPE(1000, 500));
    nn_optimizer optimizer = nn_optimizer_new(
        &(nn_optimizer_kind){.rule = expect_all_of_it, .whole_tensors = true}, &parameters, 1);
    nn_optimizer_step(&optimizer);
}
