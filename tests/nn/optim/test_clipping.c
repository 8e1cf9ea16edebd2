#include "tests/support/tensors.h"

TEST(the_sum_of_squares_covers_every_element)
{
    const int counts[] = {1, 31, 2048, 2049, 32768, 32769, 70001};
    for (int i = 0; i < COUNT(counts); i++) {
        ag_tensor *threes = ag_add(ag_constant(AG_SHAPE(counts[i] + 1), NULL), ag_scalar(3));
        const double sum = nn_sum_of_squares(threes->data, counts[i]);
        ck_assert_msg(
            sum == 9.0 * counts[i],
            "the squares of %d threes sum to %g: each element must be squared, and counted once",
            counts[i], sum);
    }
}

TEST(the_norm_is_that_of_all_gradients_as_one_vector)
{
    nn_parameters parameters = {0};
    const ag_real gradients[] = {3, -4, 100};
    const char *const names[] = {"a", "b", "frozen"};
    for (int i = 0; i < 3; i++)
        nn_parameter_zeros(&parameters, names[i], AG_SHAPE(2))->grad[1] = gradients[i];
    ag_freeze(parameters.tensors[2], true);
    const double norm = nn_gradient_norm(&parameters);
    ck_assert_msg(norm != 25, "the gradient's norm lacks its square root");
    ck_assert_msg(
        norm != 7,
        "the parameters' norms are added, but the root must be taken once, of all their squares");
    ck_assert_msg(norm < 100, "a frozen parameter must not count in the gradient's norm");
    assert_near(norm, 5,
                "the norm must be the root of the sum of squares of all parameters' gradients");
    nn_parameters_free(&parameters);
}

TEST(only_a_long_gradient_is_shortened)
{
    assert_near(nn_clip_factor(8, 2), 0.25, "a long gradient must be scaled by max_norm / norm");
    assert_near(nn_clip_factor(0.8, 0.5), 0.625,
                "a gradient longer than max_norm must be clipped, however small both are");
    assert_near(nn_clip_factor(1.5, 2), 1,
                "clipping must leave a short gradient alone, and never lengthen it");
    assert_near(nn_clip_factor(8, 0), 1, "a max_norm of 0 means no clipping");
}
