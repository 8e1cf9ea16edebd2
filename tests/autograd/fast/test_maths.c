#include "autograd/fast/maths.h"
#include "tests/support/tensors.h"

TEST(the_logarithm_is_right_to_a_float_s_last_bits)
{
    ag_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double exponent = 2 * ag_random_uniform(&random) - 1;
        const ag_real x = exp(exponent * (i % 2 ? 87 : 0.01)); /* all sizes, and near 1 */
        const double expected = log((double)x);
        if (!(fabs(ag_log_of(x) - expected) <= 3e-7 * fabs(expected)))
            ck_abort_msg("ln %.9g is %.9g, not %.9g", x, expected, ag_log_of(x));
    }
}

TEST(the_logarithm_keeps_the_special_values)
{
    ck_assert(ag_log_of(1) == 0);
    ck_assert(ag_log_of(0) == -INFINITY);
    ck_assert(ag_log_of(INFINITY) == INFINITY);
    ck_assert(isnan(ag_log_of(-1)) && isnan(ag_log_of(-INFINITY)) && isnan(ag_log_of(NAN)));
}
