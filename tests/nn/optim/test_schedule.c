#include "tests/support/tensors.h"

TEST(the_best_epoch_is_the_first_with_the_highest_score)
{
    nn_best best = {0};
    ck_assert_msg(!nn_best_update(&best, NAN), "a NaN must never be the best score");
    ck_assert_msg(nn_best_update(&best, -5),
                  "the first score is the best so far, even if it is below 0");
    ck_assert_msg(nn_best_update(&best, -3) && !nn_best_update(&best, -4),
                  "a higher score is better");
    ck_assert_msg(!nn_best_update(&best, -3), "an equal score is no new best");
    assert_near(best.best_epoch, 3, "the best epoch counts from 1");
    best = (nn_best){0};
    ck_assert_msg(nn_best_update(&best, 2) && !nn_best_update(&best, 1),
                  "the first epoch's score must be remembered");
}

TEST(stalling_lowers_the_rate_and_then_stops)
{
    for (int stalled = 0; stalled < 8; stalled++) {
        const nn_best best = {.epochs = 4 + stalled, .best_epoch = 4};
        ck_assert_msg(nn_plateau_reached(&best, 2) == (stalled == 3 || stalled == 6) &&
                          nn_plateau_reached(&best, 0) == (stalled > 0),
                      "a plateau comes once in every patience + 1 epochs without a new best; this "
                      "is wrong after %d",
                      stalled);
        ck_assert_msg(nn_should_stop(&best, 5) == (stalled >= 5) &&
                          nn_should_stop(&best, 1) == (stalled >= 1),
                      "early stopping comes once `patience` epochs have brought no new best; this "
                      "is wrong after %d",
                      stalled);
        ck_assert_msg(!nn_should_stop(&best, 0), "a patience of 0 must never stop");
    }
}

TEST(the_rate_warms_up_holds_and_decays)
{
    assert_near(nn_warm_up_and_decay(0.025, 0.1), 0.25,
                "the rate must rise evenly from 0 through the warm-up");
    assert_near(nn_warm_up_and_decay(0.4, 0.1), 1,
                "the rate must hold at 1 between the warm-up and halfway: it is the smaller of the "
                "rise and the decay");
    assert_near(nn_warm_up_and_decay(0.875, 0.1), 0.25,
                "the rate must fall evenly to 0 over the second half");
    assert_near(nn_warm_up_and_decay(0, 0), 1, "without a warm-up the rate starts at 1");
}

TEST(teacher_forcing_falls_from_one_to_its_last_value)
{
    assert_near(nn_fall_linearly(0, 0.6), 1, "teacher forcing must start at 1");
    assert_near(nn_fall_linearly(1, 0.6), 0.6, "teacher forcing must end at its last value");
    assert_near(nn_fall_linearly(0.25, 0.6), 0.9, "the linear fall must be even");
    assert_near(nn_fall_as_sigmoid(0, 0.6), 1,
                "the sigmoid fall must be scaled to start at exactly 1");
    assert_near(nn_fall_as_sigmoid(1, 0.6), 0.6,
                "the sigmoid fall must be scaled to end at exactly its last value");
    assert_near(nn_fall_as_sigmoid(0.25, 0.6), 0.8 + 0.2 * tanh(1.5) / tanh(3),
                "the sigmoid fall follows tanh from -3 to 3");
}
