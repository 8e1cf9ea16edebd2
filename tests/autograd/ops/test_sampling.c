#include "tests/support/tensors.h"

TEST(bernoulli_gives_its_value_with_its_probability)
{
    enum { DRAWS = 20000 };
    ag_tensor *y = ag_bernoulli(AG_SHAPE(DRAWS), 0.3, 2),
              *other = ag_bernoulli(AG_SHAPE(DRAWS), 0.3, 2);
    assert_near(nn_largest(y), 2, "bernoulli must give its value or 0");
    const double share = ag_value(ag_mean(y), 0) / 2;
    ck_assert_msg(fabs(share - 0.3) < 0.015,
                  "bernoulli gives its value %.3f of the time, for a probability of 0.3: check the "
                  "threshold and its comparison",
                  share);
    ck_assert_msg(fabs(ag_value(ag_mean(ag_mul(y, other)), 0) / 4 - 0.09) < 0.01,
                  "two draws of bernoulli are not independent");
    ck_assert_msg(
        fabs(ag_value(ag_mean(ag_mul(ag_slice(y, 0, 1, DRAWS), ag_slice(y, 0, 0, DRAWS - 1))), 0) /
                 4 -
             0.09) < 0.01,
        "neighbouring elements of bernoulli are not independent");
    ck_assert_msg(nn_largest(ag_bernoulli(y->shape, 0, 1)) == 0 &&
                      ag_value(ag_sum(ag_bernoulli(y->shape, 1, 1)), 0) == DRAWS,
                  "probabilities of 0 and 1 must be exact");
}

/* A training that resumes from a checkpoint must drop what it would have dropped. */
TEST(the_draws_for_a_seed_never_change)
{
    ag_seed(7);
    ag_tensor *bits = ag_bernoulli(AG_SHAPE(4000), 0.5, 1);
    const double places = ag_value(ag_sum(ag_mul(bits, ag_range(4000))), 0);
    ck_assert_msg(places == 4023750, "the hash has changed: the places that are drawn sum to %.0f",
                  places);
}
