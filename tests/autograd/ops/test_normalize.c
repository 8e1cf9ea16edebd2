#include "tests/support/tensors.h"

TEST(each_row_gets_mean_zero_and_variance_one)
{
    ag_tensor *y = ag_normalize(VARIABLE(AG_SHAPE(2, 3), 11, 12, 13, 2, 8, 5));
    assert_values(ag_sum_over(y, 1), "normalize must subtract each row's own mean", 0, 0);
    assert_values(y,
                  "normalize must divide by the root of the variance, which is the mean of the "
                  "centred squares: over n, not n - 1",
                  -1.22474, 0, 1.22474, -1.22474, 1.22474, 0);
    assert_values(ag_normalize(VARIABLE(AG_SHAPE(2, 2), -0.003, 0.003, 5, 5)),
                  "normalize's ε of 1e-5 is added to the variance, inside the root", -0.68825,
                  0.68825, 0, 0);
    assert_no_remark(nn_check_op(ag_normalize, (nn_layer_test){.width = 37}));
}
