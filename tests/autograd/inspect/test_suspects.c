/* Reading the tape for what is suspicious. */
#include "tests/support/tensors.h"

TEST(a_result_that_nothing_reads_is_found)
{
    ag_tensor *x = nn_random_variable(AG_SHAPE(2, 3)), *y = ag_tanh(x);
    ag_transpose(x, 0, 1);
    ck_assert_ptr_null(ag_find_unused(ag_tape_first(), y));
    const ag_tensor *dropped = ag_sigmoid(y);
    ck_assert_ptr_eq(ag_find_unused(ag_tape_first(), ag_scale(y, 2)), dropped);
}

TEST(saturated_and_dead_activations_are_found)
{
    ag_tensor *x = nn_random_variable(AG_SHAPE(8, 8));
    ag_tanh(x);
    ag_relu(ag_add(x, x));
    ck_assert_ptr_null(ag_find_flat(ag_tape_first(), 0.9));
    const ag_tensor *saturated = ag_sigmoid(ag_scale(x, 1000));
    ck_assert_ptr_eq(ag_find_flat(ag_tape_first(), 0.9), saturated);
    const ag_tensor *start = ag_scalar(-2);
    ag_enter("other");
    const ag_tensor *dead = ag_relu(ag_add(x, ag_scalar(-2)));
    ag_leave();
    ck_assert_ptr_eq(ag_find_flat(start, 0.9), dead);
}

TEST(a_reshape_that_moves_an_axis_is_found)
{
    ag_tensor *x = nn_random_variable(AG_SHAPE(2, 3, 20));
    ag_reshape(x, AG_SHAPE(2, 3, 4, 5));
    ck_assert_ptr_null(ag_find_reshape_for_transpose(ag_tape_first()));
    const ag_tensor *mixed = ag_reshape(x, AG_SHAPE(2, 4, 3, 5));
    ck_assert_ptr_eq(ag_find_reshape_for_transpose(ag_tape_first()), mixed);
}
