#include "tests/support/tensors.h"

TEST(range_and_sin_have_their_values_and_gradients)
{
    assert_values(ag_range(3), "a range counts from 0", 0, 1, 2);
    assert_values(ag_sin(IDS(1, 2)), "sin has the wrong value", sin(1), sin(2));
    assert_no_remark(nn_check_op(ag_sin, (nn_layer_test){0}));
}
