#include <pthread.h>

#include "autograd/stand_ins.h"
#include "tests/support/tensors.h"

TEST(a_tensor_used_twice_gets_both_gradients)
{
    ag_tensor *a = VARIABLE(AG_SCALAR, 1), *b = ag_add(a, a);
    ag_backward(ag_add(b, b));
    assert_gradient(a, "with b = a + a and c = b + b, dc/da must accumulate to 4", 4);

    ag_tensor *x = VARIABLE(AG_SCALAR, 3);
    ag_backward(ag_mul(x, x));
    assert_gradient(x, "x * x must accumulate a gradient from each factor", 6);
}

TEST(a_parameters_gradient_is_added_to)
{
    ag_tensor *w = ag_parameter("w", AG_SHAPE(2));
    w->grad[0] = 10;
    ag_tensor *shared = ag_scale(w, 3);
    ag_backward(ag_sum(shared));
    assert_gradient(w, "backward must add to what the buffer holds", 13, 3);
    ag_backward(ag_sum(ag_scale(shared, 2)));
    assert_gradient(w, "a second loss must add its own gradient, and not the first's again", 19, 9);
    ag_parameter_free(w);
}

static void backward_twice(void)
{
    ag_tensor *loss = ag_tanh(VARIABLE(AG_SCALAR, 1));
    ag_backward(loss);
    ag_backward(loss);
}

static void backward_from_a_list(void)
{
    ag_backward(VARIABLE(AG_SHAPE(2), 1, 2));
}

static void backward_without_gradients(void)
{
    ag_tensor *x = VARIABLE(AG_SCALAR, 1);
    ag_set_mode(AG_NO_GRAD);
    ag_backward(ag_tanh(x));
}

TEST(backward_refuses_what_it_cannot_do)
{
    assert_aborts(backward_twice, "already run");
    assert_aborts(backward_from_a_list, "one number", "[2]");
    assert_aborts(backward_without_gradients, "AG_NO_GRAD");
}

static void use_a_tensor_from_the_step_before(void)
{
    ag_tensor *kept = NULL;
    for (int step = 0; step < 4; step++) {
        ag_tensor *x = ag_scalar(1);
        for (int i = 0; i < 5000; i++)
            x = ag_tanh(x);
        if (step == 3)
            ag_add(kept, x);
        kept = x;
        ag_tape_reset();
    }
}

TEST(a_tensor_kept_past_a_reset_is_caught)
{
    assert_aborts(use_a_tensor_from_the_step_before, "add", "tanh", "before the tape was reset");
}

static int steps_until_it_is_read;

static void read_the_first_steps_loss(void)
{
    ag_tensor *kept = NULL;
    for (int step = 0; step <= steps_until_it_is_read; step++) {
        ag_tape_reset();
        ag_tensor *x = ag_scalar(1);
        for (int i = 0; i < 2000; i++)
            x = ag_scale(x, 1);
        kept = kept ? kept : x;
    }
    ag_value(kept, 0);
}

TEST(it_is_caught_however_late)
{
    const int delays[] = {1, 2, 3, 4, 5, 6, 7, 8, 11, 100};
    for (int i = 0; i < COUNT(delays); i++) {
        steps_until_it_is_read = delays[i];
        assert_aborts(read_the_first_steps_loss, "before the tape was reset");
    }
}

static void train_without_resets(void)
{
    ag_tensor *w = ag_parameter("w", AG_SHAPE(2));
    for (int step = 0; step < 5000; step++)
        ag_backward(ag_sum(ag_tanh(w)));
}

static void enter_without_leaving(void)
{
    for (int step = 0; step < 5000; step++)
        ag_enter("layer");
}

TEST(a_loop_that_lacks_a_call_is_told_which)
{
    assert_aborts(train_without_resets, "ag_tape_reset");
    assert_aborts(enter_without_leaving, "ag_leave");
}

TEST(many_losses_may_share_one_long_tape)
{
    ag_tensor *x = VARIABLE(AG_SHAPE(2), 1, 2), *y = x;
    for (int i = 0; i < 12000; i++)
        y = ag_scale(y, 1);
    for (int loss = 1; loss <= 100; loss++)
        ag_backward(ag_sum(ag_scale(y, loss)));
    assert_gradient(x, "the last loss's gradient is wrong", 100, 100);
}

TEST(gradients_outlast_work_that_gives_the_tape_back)
{
    ag_tensor *x = VARIABLE(AG_SCALAR, 3), *y = ag_mul(x, x);
    ag_backward(y);
    ag_mark mark = ag_tape_mark();
    ag_constant(AG_SHAPE(100), NULL);
    ag_tape_rewind(mark, NULL, 0);
    assert_gradient(x, "rewinding took an older gradient away", 6);
    assert_gradients_check(ag_tanh(y));
    assert_gradient(x, "the gradient check took an older gradient away", 6);
}

TEST(a_stand_in_takes_the_gradient_in_a_parameters_place)
{
    ag_tensor *w = ag_parameter("w", AG_SHAPE(1, 2));
    w->data[0] = 3;
    ag_stand_ins stand_ins = ag_stand_ins_new(1, &w);
    ag_tensor *own = ag_stand_in(&stand_ins, 0);
    ag_use_stand_ins(&stand_ins);
    ag_backward(ag_sum(ag_matmul(w, ag_transpose(w, 0, 1))));
    assert_gradient(own, "the stand-in must get the gradient, through views too", 6, 0);
    assert_gradient(w, "the parameter must stay as it was", 0, 0);
    ag_use_stand_ins(NULL);
    ag_tape_reset();
    ag_stand_ins_free(&stand_ins);
    ag_parameter_free(w);
}

static void mismatch_within_layers(void)
{
    ag_enter("decoder");
    ag_enter_step(3);
    ag_enter("attention");
    ag_add(ag_constant(AG_SHAPE(2, 3), NULL), ag_constant(AG_SHAPE(4), NULL));
}

TEST(a_shape_error_names_the_op_the_shapes_and_the_layer)
{
    assert_aborts(mismatch_within_layers, "add", "[2, 3]", "[4]", "decoder/step 3/attention");
#if defined(AG_DEBUG) && !defined(__clang__) /* clang's sanitizers need a program to read lines */
    assert_aborts(mismatch_within_layers, "test_tape.c:");
#endif
}

TEST(a_view_shares_values_and_gradient_with_its_base)
{
    ag_tensor *x = VARIABLE(AG_SHAPE(2, 3), 1, 2, 3, 4, 5, 6);
    ag_tensor *column = ag_slice(x, 1, 1, 2), *row = ag_slice(x, 0, 1, 2);
    ag_backward(ag_add(ag_sum(ag_scale(column, 2)), ag_sum(row)));
    ck_assert_ptr_eq(row->data, x->data + 3);
    assert_gradient(x, "overlapping views must both add to their base", 0, 2, 0, 1, 3, 1);
    assert_gradient(column, "a view's gradient is a part of its base's", 2, 3);
}

TEST(rewinding_keeps_what_is_asked_for_and_what_came_before)
{
    ag_tensor *before = VARIABLE(AG_SHAPE(2), 1, 2), *keep[] = {NULL, before};
    ag_mark mark = ag_tape_mark();
    for (int i = 0; i < 3; i++) {
        ag_constant(AG_SHAPE(1 << 19), NULL);
        keep[1] = ag_add(keep[1], before);
        ag_tape_rewind(mark, keep, 2);
    }
    assert_values(keep[1], "the kept tensor lost its values", 4, 8);
    ck_assert_ptr_eq(before->next, keep[1]);
    ck_assert_ptr_eq(ag_tape_last(), keep[1]);
}

TEST(steps_of_one_size_come_to_reuse_their_memory)
{
    const ag_real *places[4];
    for (int step = 0; step < 4; step++) {
        ag_tensor *x = ag_constant(AG_SHAPE(1 << 18), NULL);
        for (int i = 0; i < 6; i++)
            x = ag_scale(x, 2);
        places[step] = x->data;
        ag_tape_reset();
    }
    ck_assert_ptr_eq(places[2], places[1]);
    ck_assert_ptr_eq(places[3], places[1]);
}

static void *count_the_tape(void *count)
{
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next)
        ++*(int *)count;
    return NULL;
}

TEST(each_thread_has_its_own_tape)
{
    ag_tanh(ag_scalar(1));
    int here = 0, there = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, count_the_tape, &there);
    pthread_join(thread, NULL);
    count_the_tape(&here);
    ck_assert_int_eq(here, 2);
    ck_assert_int_eq(there, 0);
}

static void cube_forward(ag_tensor *y)
{
    for (size_t i = 0; i < ag_count(y); i++)
        y->data[i] = pow(y->inputs[0]->data[i], 3);
}

static void cube_backward(ag_tensor *y)
{
    ag_tensor *x = y->inputs[0];
    for (size_t i = 0; i < ag_count(y); i++)
        x->grad[i] += y->grad[i] * 3 * x->data[i] * x->data[i];
}

TEST(an_op_of_ones_own_sees_dense_inputs_even_from_a_view)
{
    static const ag_op cube = {.name = "cube", .forward = cube_forward, .backward = cube_backward};
    ag_tensor *x = VARIABLE(AG_SHAPE(2, 2), 1, 2, 3, 4), *turned = ag_transpose(x, 0, 1);
    ag_tensor *y = ag_apply(&cube, turned->shape, 1, &turned, (ag_attributes){0});
    assert_values(y, "the op did not see the view's order", 1, 27, 8, 64);
    assert_gradients_check(y);
}
