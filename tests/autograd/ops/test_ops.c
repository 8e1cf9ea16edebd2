/* Every op: its values on small inputs, and its gradient by finite differences. */
#include "autograd/fast/weights.h"
#include "tests/support/tensors.h"

static ag_tensor *two_by_three(void)
{
    return VARIABLE(AG_SHAPE(2, 3), 1, 2, 3, 4, 5, 6);
}

static ag_tensor *positive(ag_shape shape)
{
    return ag_add(nn_random_variable(shape), ag_scalar(2));
}

TEST(arithmetic_has_its_values)
{
    ag_tensor *x = two_by_three(), *row = VARIABLE(AG_SHAPE(3), 1, 0, -2),
              *column = VARIABLE(AG_SHAPE(2, 1), 2, 4);
    assert_values(ag_add(x, row), "add must repeat a row down the matrix", 2, 2, 1, 5, 5, 4);
    assert_values(ag_sub(x, row), "sub is a - b", 0, 2, 5, 3, 5, 8);
    assert_values(ag_mul(column, row), "mul must broadcast both sides", 2, 0, -4, 4, 0, -8);
    assert_values(ag_div(x, column), "div must repeat a column across the matrix", 0.5, 1, 1.5, 1,
                  1.25, 1.5);
    assert_values(ag_scale(row, 3), "scale is c x", 3, 0, -6);
    assert_values(ag_mask(x, row, 9), "mask must keep x where the mask is not 0", 1, 9, 3, 4, 9, 6);
}

TEST(arithmetic_has_its_gradients_under_every_broadcast)
{
    ag_tensor *(*const ops[])(ag_tensor *, ag_tensor *) = {ag_add, ag_sub, ag_mul, ag_div};
    const ag_shape shapes[] = {AG_SHAPE(2, 3, 4), AG_SHAPE(4), AG_SHAPE(2, 1, 4), AG_SHAPE(3, 1),
                               AG_SCALAR};
    for (int op = 0; op < COUNT(ops); op++)
        for (int a = 0; a < COUNT(shapes); a++)
            for (int b = 0; b < COUNT(shapes); b++) {
                ag_tensor *left = nn_random_variable(shapes[a]),
                          *right = nn_random_variable(shapes[b]);
                for (size_t i = 0; i < ag_count(right); i++)
                    right->data[i] += 2;
                assert_gradients_check(ops[op](left, right));
                ag_tape_reset();
            }
    assert_gradients_check(ag_scale(two_by_three(), -3));
    assert_gradients_check(ag_mask(two_by_three(), IDS(1, 0, 1), -1e30));
}

static ag_tensor *side_by_side(ag_tensor *a, ag_tensor *b)
{
    return ag_concat(a, b, 1);
}

static ag_tensor *one_above_the_other(ag_tensor *a, ag_tensor *b)
{
    return ag_concat(a, b, 0);
}

static ag_tensor *add_at_some_places(ag_tensor *x, ag_tensor *values)
{
    const ag_real places[] = {0, 2, 2, 1, 0, 2, 1, 1, 0};
    return ag_add_at(x, ag_constant(AG_SHAPE(3, 3), places), values);
}

TEST(an_input_that_needs_no_gradient_leaves_the_gradient_of_the_other_alone)
{
    ag_tensor *(*const ops[])(ag_tensor *, ag_tensor *) = {ag_add,
                                                           ag_sub,
                                                           ag_mul,
                                                           ag_div,
                                                           ag_matmul,
                                                           side_by_side,
                                                           one_above_the_other,
                                                           add_at_some_places};
    for (int op = 0; op < COUNT(ops); op++)
        for (int still = 0; still < 2; still++) {
            ag_tensor *inputs[] = {positive(AG_SHAPE(3, 3)), positive(AG_SHAPE(3, 3))};
            inputs[still] = ag_constant(inputs[still]->shape, inputs[still]->data);
            const ag_verdict verdict = ag_check_gradients(ops[op](inputs[0], inputs[1]));
            ck_assert_msg(verdict.ok, "when input %d is a constant, which backward must skip, %s",
                          still, verdict.message);
        }
}

TEST(a_bias_gets_the_sum_of_its_rows_gradients)
{
    ag_tensor *bias = VARIABLE(AG_SHAPE(3), 0, 0, 0);
    ag_backward(ag_sum(ag_add(ag_constant(AG_SHAPE(4, 3), NULL), bias)));
    assert_gradient(bias, "a bias added to four rows gets a gradient from each", 4, 4, 4);
}

TEST(functions_of_each_element_have_their_values)
{
    ag_tensor *x = VARIABLE(AG_SHAPE(3), -1, 0, 2), *p = VARIABLE(AG_SHAPE(2), 1, 4);
    assert_values(ag_tanh(x), "tanh has the wrong value", -0.76159, 0, 0.96403);
    assert_values(ag_sigmoid(x), "sigmoid has the wrong value", 0.26894, 0.5, 0.88080);
    assert_values(ag_relu(x), "relu has the wrong value", 0, 0, 2);
    assert_values(ag_exp(x), "exp has the wrong value", 0.36788, 1, 7.38906);
    assert_values(ag_log(p), "log has the wrong value", 0, 1.38629);
    assert_values(ag_sqrt(p), "sqrt has the wrong value", 1, 2);
}

TEST(functions_of_each_element_pass_the_battery)
{
    assert_no_remark(nn_check_op(ag_tanh, (nn_layer_test){0}));
    assert_no_remark(nn_check_op(ag_sigmoid, (nn_layer_test){0}));
    assert_no_remark(nn_check_op(ag_relu, (nn_layer_test){0}));
    assert_no_remark(nn_check_op(ag_exp, (nn_layer_test){.may_overflow = true}));
    assert_no_remark(nn_check_op(ag_log, (nn_layer_test){.positive_inputs = true}));
    assert_no_remark(nn_check_op(ag_sqrt, (nn_layer_test){.positive_inputs = true}));
}

TEST(relu_passes_no_gradient_at_zero)
{
    ag_tensor *x = VARIABLE(AG_SHAPE(4), -1, 0, 0.5, 2);
    ag_backward(ag_sum(ag_relu(x)));
    assert_gradient(x, "relu must pass the gradient just where its input is above 0", 0, 0, 1, 1);
}

TEST(tanh_multiplies_its_slope_by_the_upstream_gradient)
{
    ag_tensor *x = VARIABLE(AG_SCALAR, 0.5);
    ag_backward(ag_scale(ag_tanh(x), 3));
    assert_gradient(x, "tanh at 0.5, with 3 from above", 2.3593);
}

TEST(the_vectorized_functions_are_accurate_and_keep_nan)
{
    ag_tensor *x = ag_constant(AG_SHAPE(1601), NULL);
    for (int i = 0; i <= 1600; i++)
        x->data[i] = 80 * pow((i - 800) / 800.0, 5);
    ag_tensor *exps = ag_exp(x), *tanhs = ag_tanh(x), *sigmoids = ag_sigmoid(x);
    for (int i = 0; i <= 1600; i++) {
        double at = x->data[i];
        ck_assert_double_le(fabs(exps->data[i] - exp(at)), 6e-7 * exp(at));
        ck_assert_double_le(fabs(tanhs->data[i] - tanh(at)), 1e-6 * fabs(tanh(at)));
        ck_assert_double_le(fabs(sigmoids->data[i] * (1 + exp(-at)) - 1), 6e-7);
    }
    ag_tensor *odd = VARIABLE(AG_SHAPE(3), NAN, 1000, -1000);
    ck_assert(isnan(ag_value(ag_exp(odd), 0)) && isinf(ag_value(ag_exp(odd), 1)) &&
              ag_value(ag_exp(odd), 2) == 0);
    ck_assert(isnan(ag_value(ag_tanh(odd), 0)) && isnan(ag_value(ag_sigmoid(odd), 0)) &&
              isnan(ag_value(ag_relu(odd), 0)));
}

TEST(matmul_has_its_values)
{
    ag_tensor *x = two_by_three(), *w = VARIABLE(AG_SHAPE(3, 2), 1, 0, 0, 1, 2, -1);
    assert_values(ag_matmul(x, w), "matmul is rows times columns", 7, -1, 16, -1);
    assert_values(ag_matmul(ag_unsqueeze(x, 1), ag_unsqueeze(x, 2)),
                  "a batch has one product for each member", 14, 77);
}

TEST(matmul_has_its_gradients)
{
    const ag_shape pairs[][2] = {
        {AG_SHAPE(2, 3), AG_SHAPE(3, 4)},       {AG_SHAPE(3), AG_SHAPE(3, 1)},
        {AG_SHAPE(2, 5, 3), AG_SHAPE(3, 4)},    {AG_SHAPE(2, 1, 3), AG_SHAPE(2, 3, 4)},
        {AG_SHAPE(2, 4, 3), AG_SHAPE(2, 3, 1)}, {AG_SHAPE(2, 3, 1, 4), AG_SHAPE(2, 3, 4, 2)}};
    for (int i = 0; i < COUNT(pairs); i++) {
        ag_tensor *a = nn_random_variable(pairs[i][0]);
        assert_gradients_check(ag_matmul(a, nn_random_variable(pairs[i][1])));
    }
    ag_tensor *x = two_by_three();
    assert_gradients_check(ag_matmul(x, ag_transpose(x, 0, 1)));
}

TEST(a_weight_reused_in_a_loop_gets_every_steps_gradient)
{
    ag_tensor *w = ag_fill_uniform(ag_parameter("w", AG_SHAPE(4, 4)), 1),
              *h = nn_random_variable(AG_SHAPE(3, 4));
    ag_loop_begin();
    for (int time = 0; time < 4; time++) {
        ag_enter_step(time);
        h = ag_tanh(
            ag_matmul(time == 2 ? ag_slice(h, 0, 0, 2) : h, time % 2 ? ag_transpose(w, 0, 1) : w));
        ag_leave();
    }
    ag_loop_end();
    assert_gradients_check(h);
    ag_parameter_free(w);
}

TEST(the_largest_element_gets_all_of_the_gradient)
{
    ag_tensor *x = VARIABLE(AG_SHAPE(2, 3), 1, 7, 3, 4, 5, -6);
    assert_values(ag_max_over(x, 0), "a maximum over axis 0 compares the rows", 4, 7, 3);
    assert_values(ag_max_over(x, -1), "a maximum over the last axis is each row's", 7, 5);
    assert_values(ag_max_over(VARIABLE(AG_SHAPE(3), -3, -1, -2), 0),
                  "the maximum of numbers below 0 is below 0", -1);
    ck_assert_msg(isnan(ag_value(ag_max_over(VARIABLE(AG_SHAPE(3), 1, NAN, 2), 0), 0)),
                  "a maximum must not hide a NaN");
    ag_tensor *tied = VARIABLE(AG_SHAPE(3), 2, 5, 5);
    ag_backward(ag_max_over(tied, 0));
    assert_gradient(tied, "of equal largest elements, only the first gets the gradient", 0, 1, 0);
    assert_gradients_check(ag_max_over(nn_random_variable(AG_SHAPE(2, 4, 3)), 1));
}

TEST(sums_have_their_values_and_gradients)
{
    ag_tensor *x = two_by_three();
    assert_values(ag_sum(x), "sum adds all elements", 21);
    assert_values(ag_mean(x), "mean must divide by the number of elements", 3.5);
    assert_values(ag_sum_over(x, 0), "a sum over axis 0 adds the rows", 5, 7, 9);
    assert_values(ag_sum_over(x, -1), "a sum over the last axis adds within rows", 6, 15);
    assert_values(ag_argmax(VARIABLE(AG_SHAPE(2, 3), 1, 5, 5, -1, -2, -3)),
                  "argmax must give the first of equal largest elements", 1, 0);
    assert_values(ag_argmax(VARIABLE(AG_SHAPE(2, 3), 1, 2, 3, NAN, NAN, NAN)),
                  "argmax must reach the last position, and never pass it", 2, 2);
    ag_tensor *cube = ag_reshape(ag_range(12), AG_SHAPE(2, 3, 2));
    assert_values(ag_sum_over(cube, 1),
                  "a sum over a middle axis reads the wrong elements: check its strides", 6, 9, 24,
                  27);
    assert_values(ag_max_over(cube, 1),
                  "a maximum over a middle axis reads the wrong elements: check its strides", 4, 5,
                  10, 11);
    ag_tensor *long_list = ag_add(ag_constant(AG_SHAPE(100000), NULL), ag_scalar(0.1));
    assert_near(ag_value(ag_sum(long_list), 0), 10000,
                "a long sum loses its small terms: add them up in a double");
    for (int axis = 0; axis < 3; axis++)
        assert_gradients_check(ag_sum_over(nn_random_variable(AG_SHAPE(2, 3, 4)), axis));
    assert_gradients_check(ag_mean(x));
}

TEST(softmax_runs_along_the_axis_it_is_given)
{
    ag_tensor *zeros = ag_constant(AG_SHAPE(2, 3), NULL);
    ck_assert_msg(
        ag_value(ag_softmax(zeros, 1), 0) != 0.5 && ag_value(ag_softmax(zeros, 0), 0) > 0.34,
        "softmax of a 2x3 matrix of zeros mixes up 1/3 and 1/2: it runs over the wrong axis");
    assert_values(ag_softmax(zeros, -1), "equal scores share equally", 1. / 3, 1. / 3, 1. / 3,
                  1. / 3, 1. / 3, 1. / 3);
    ag_tensor *x = VARIABLE(AG_SHAPE(2), 0, log(3));
    assert_values(ag_softmax(x, 0), "softmax has the wrong value", 0.25, 0.75);
    assert_values(ag_log_softmax(x, 0), "log_softmax has the wrong value", log(0.25), log(0.75));
}

TEST(softmax_and_its_relatives_have_their_gradients)
{
    for (int axis = 0; axis < 3; axis++) {
        assert_gradients_check(ag_softmax(nn_random_variable(AG_SHAPE(2, 3, 4)), axis));
        assert_gradients_check(ag_log_softmax(nn_random_variable(AG_SHAPE(2, 3, 4)), axis));
    }
    assert_values(ag_cross_entropy(VARIABLE(AG_SHAPE(2, 2), 0, log(3), 5, 5 + log(4)), IDS(0, 1)),
                  "cross_entropy is -log softmax at each row's own target", log(4), log(1.25));
    assert_gradients_check(ag_cross_entropy(two_by_three(), IDS(2, 0)));
    assert_gradients_check(ag_smoothed_cross_entropy(two_by_three(), IDS(1, 1), 0.2));
}

TEST(softmax_and_its_relatives_survive_large_logits)
{
    const char *remark = "e^x overflows: subtract the largest logit first";
    ag_tensor *apart = VARIABLE(AG_SHAPE(1, 2), 1000, 0);
    assert_values(ag_softmax(apart, 1), remark, 1, 0);
    assert_values(ag_log_softmax(apart, 1),
                  "log_softmax takes the log of a probability that has underflowed to 0", 0, -1000);
    assert_values(ag_cross_entropy(VARIABLE(AG_SHAPE(1, 2), 1e8, 1e8), IDS(0)), remark, 0.6931);
    ag_tensor *loss = ag_cross_entropy(apart, IDS(1));
    assert_values(loss, "cross_entropy takes the log of a probability that has underflowed to 0",
                  1000);
    ag_backward(loss);
    assert_gradient(apart, "the gradient is softmax minus the target", 1, -1);
}

TEST(smoothing_spreads_the_target)
{
    ag_tensor *x = VARIABLE(AG_SHAPE(1, 2), 0, log(3));
    assert_values(ag_smoothed_cross_entropy(x, IDS(1), 0.2),
                  "smoothing must leave 1 - s on the target and spread s evenly over all classes, "
                  "the target among them",
                  -0.1 * log(0.25) - 0.9 * log(0.75));
}

TEST(detach_stops_the_gradient)
{
    ag_tensor *x = VARIABLE(AG_SCALAR, 3), *y = ag_mul(x, ag_detach(x));
    assert_gradients_check(y);
    ag_backward(y);
    assert_gradient(x, "only the undetached factor passes a gradient", 3);
}

TEST(rows_move_and_their_gradients_move_back)
{
    ag_tensor *x = two_by_three();
    assert_values(ag_gather(x, IDS(1, 0, 1)), "gather picks rows", 4, 5, 6, 1, 2, 3, 4, 5, 6);
    assert_values(ag_scatter(x, IDS(1, 1), 2), "scatter adds rows that meet", 0, 0, 0, 5, 7, 9);
    assert_values(ag_concat(x, ag_chunk(x, 0, 3), 1), "concat along axis 1 lengthens each row", 1,
                  2, 3, 1, 4, 5, 6, 4);
    assert_gradients_check(ag_gather(x, IDS(1, 0, 1)));
    assert_gradients_check(ag_scatter(x, IDS(2, 2), 4));
    for (int axis = 0; axis < 2; axis++)
        assert_gradients_check(ag_concat_all(3, (ag_tensor *[]){x, positive(x->shape), x}, axis));
}

static void gather_past_the_end(void)
{
    ag_gather(two_by_three(), IDS(0, 2));
}

static void multiply_mismatched(void)
{
    ag_matmul(two_by_three(), two_by_three());
}

static void target_past_the_end(void)
{
    ag_cross_entropy(two_by_three(), IDS(0, -1));
}

static void slice_past_the_end(void)
{
    ag_slice(two_by_three(), 1, 2, 4);
}

static void concat_mismatched(void)
{
    ag_concat(two_by_three(), ag_constant(AG_SHAPE(3, 3), NULL), 1);
}

TEST(misuse_aborts_with_the_op_and_the_shapes)
{
    assert_aborts(gather_past_the_end, "gather", "id 1 is 2", "0 to 1");
    assert_aborts(multiply_mismatched, "matmul", "[2, 3] by [2, 3]");
    assert_aborts(target_past_the_end, "cross_entropy", "is -1");
    assert_aborts(slice_past_the_end, "slice", "2 to 4", "[2, 3]");
    assert_aborts(concat_mismatched, "concat", "[2, 3] and [3, 3]");
}
