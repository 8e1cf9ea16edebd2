#include "tests/support/tensors.h"

/* 1 2, then 3 4 5, then 6. */
static nn_sequences three_sentences(void)
{
    return nn_pack_sentences(3, (nn_sentence[]){SENTENCE(1, 2), SENTENCE(3, 4, 5), SENTENCE(6)});
}

/* Appends a digit to a number, which so records what the sentence saw, and in what order. */
static void append_digit(const void *layer, nn_step *step)
{
    (void)layer;
    step->state.part[0] = ag_add(ag_scale(step->state.part[0], 10), step->input);
    step->output.part[0] = ag_mul(step->state.part[0], step->fixed.part[0]);
}

static nn_scanned scan_digits(nn_direction direction)
{
    return nn_scan(append_digit, NULL, three_sentences(), (nn_bundle){{IDS(1, -1, 2)}},
                   (nn_bundle){{IDS(7, 8, 9)}}, direction);
}

TEST(each_sentence_ends_at_its_own_last_token)
{
    nn_scanned scanned = scan_digits(NN_FORWARD);
    ck_assert_msg(test_mismatch(scanned.state.part[0], AG_VALUES, (double[]){8345, 712, 96}, 3),
                  "the final states are left sorted by length, so they go to the wrong sentences");
    assert_values(scanned.state.part[0],
                  "a final state must be that of the sentence's last real step", 712, 8345, 96);
    assert_values(nn_unpack(nn_with_rows(three_sentences(), scanned.output.part[0])),
                  "the outputs are misplaced", 71, 712, 0, -83, -834, -8345, 192, 0, 0);
}

TEST(in_reverse_each_sentence_begins_at_its_own_last_token)
{
    nn_scanned scanned = scan_digits(NN_REVERSE);
    assert_values(scanned.state.part[0], "in reverse, a sentence starts from its own initial state",
                  721, 8543, 96);
    assert_values(nn_unpack(nn_with_rows(three_sentences(), scanned.output.part[0])),
                  "in reverse, an output must stay at its token's position", 721, 72, 0, -8543,
                  -854, -85, 192, 0, 0);
}

/* Sorted by length these come in the order 1, 2, 0, which is not its own inverse. */
TEST(each_sentence_keeps_its_own_state_and_memory_through_the_sorting)
{
    nn_sequences x =
        nn_pack_sentences(3, (nn_sentence[]){SENTENCE(1), SENTENCE(2, 3, 4), SENTENCE(5, 6)});
    for (nn_direction direction = NN_FORWARD; direction <= NN_REVERSE; direction++) {
        nn_scanned scanned = nn_scan(append_digit, NULL, x, (nn_bundle){{IDS(1, -1, 2)}},
                                     (nn_bundle){{IDS(7, 8, 9)}}, direction);
        ag_tensor *outputs = nn_unpack(nn_with_rows(x, scanned.output.part[0]));
        ck_assert_msg(
            fabs(ag_value(outputs, 0)) == 71 || fabs(ag_value(outputs, 0)) == 142,
            "a sentence starts from another's initial state: sort it by `order`, not by `rank`");
        ck_assert_msg(ag_value(outputs, 0) == 71,
                      "a sentence gets another's fixed bundle: sort it by `order`, not by `rank`");
        assert_values(
            scanned.state.part[0],
            "the final states go to the wrong sentences: put them back by `rank`, not by `order`",
            71, direction ? 8432 : 8234, direction ? 965 : 956);
    }
}

static void note_time_and_grow(const void *layer, nn_step *step)
{
    (void)layer;
    step->output.part[0] = ag_add(ag_scale(step->input, 0), ag_scalar(step->time));
    step->state.part[0] = ag_concat(step->state.part[0], ag_unsqueeze(step->input, 1), 1);
    step->state.part[NN_BUNDLE_SIZE - 1] = step->input;
}

TEST(a_step_knows_its_time_and_a_state_that_grows_is_left_out)
{
    nn_bundle initial = {{ag_constant(AG_SHAPE(3, 1), NULL)}};
    nn_scanned scanned =
        nn_scan(note_time_and_grow, NULL, three_sentences(), (nn_bundle){0}, initial, NN_FORWARD);
    assert_values(scanned.output.part[0], "step->time must be the token's position", 0, 0, 0, 1, 1,
                  2);
    ck_assert_msg(!scanned.state.part[0],
                  "final states of different shapes cannot be stacked, and must be left out");
    assert_values(scanned.state.part[NN_BUNDLE_SIZE - 1],
                  "every part of a bundle must be carried, up to the last", 2, 5, 6);
}

TEST(selecting_rows_copies_only_when_they_move)
{
    nn_bundle bundle = {{IDS(7, 8, 9), NULL, IDS(1, 2, 3)}};
    ck_assert_msg(nn_bundle_select(bundle, 3, (int[]){0, 1, 2}).part[0] == bundle.part[0],
                  "rows that stay in place need no copy");
    assert_values(nn_bundle_select(bundle, 2, (int[]){0, 1}).part[0],
                  "selecting the first rows must drop the others", 7, 8);
    assert_values(nn_bundle_select(bundle, 3, (int[]){1, 1, 2}).part[2],
                  "every part must be selected, also after an empty one", 2, 2, 3);
}

static void too_few_states(void)
{
    nn_scan(append_digit, NULL, three_sentences(), (nn_bundle){0}, (nn_bundle){{IDS(7, 8)}},
            NN_FORWARD);
}

TEST(a_bundle_needs_a_row_for_each_sentence)
{
    assert_aborts(too_few_states, "part 0 of the initial state is [2]", "3 sentences");
}

/* The state changes its width at the step that `layer` points to. */
static void widen_the_last_part(const void *layer, nn_step *step)
{
    const int rows = ag_size(step->input, 0), width = 1 + (step->time == *(const int *)layer);
    step->output.part[0] = step->input;
    step->state.part[NN_BUNDLE_SIZE - 1] = ag_constant(AG_SHAPE(rows, width), NULL);
}

TEST(a_part_is_left_out_whichever_sentence_ends_with_another_shape)
{
    for (int time = 0; time < 3; time++) {
        nn_scanned scanned = nn_scan(widen_the_last_part, &time, three_sentences(), (nn_bundle){0},
                                     (nn_bundle){0}, NN_FORWARD);
        ck_assert_msg(!scanned.state.part[NN_BUNDLE_SIZE - 1],
                      "every final state's shape must be compared with the first one's");
    }
}

static void too_few_rows_in_the_last_part(void)
{
    nn_scan(append_digit, NULL, three_sentences(),
            (nn_bundle){.part[NN_BUNDLE_SIZE - 1] = IDS(7, 8)}, (nn_bundle){0}, NN_FORWARD);
}

TEST(every_part_of_a_bundle_is_checked)
{
    assert_aborts(too_few_rows_in_the_last_part, "of the fixed bundle is [2]");
}
