#include "tests/support/tensors.h"

/* Squares the softmax, so that it shows if this is passed over. */
static ag_tensor *sharpened(const nn_normalizer_kind *kind, ag_tensor *scores)
{
    (void)kind;
    return ag_softmax(ag_scale(scores, 2), -1);
}

TEST(all_steps_at_once_attend_as_single_steps_do)
{
    const char *const scores[] = {"dot", "general", "concat"};
    assert_no_remark(nn_check_score(nn_score_named("dot")));
    for (int i = 0; i < COUNT(scores); i++) {
        ag_tape_reset();
        nn_parameters parameters = {0};
        nn_attention attention =
            nn_attention_new(&parameters, "attention", nn_score_named(scores[i]), 5, 5);
        attention.normalizer = &(nn_normalizer_kind){.normalize = sharpened};
        nn_memory memory = nn_attention_memory(
            &attention, nn_pack(nn_random_variable(AG_SHAPE(3, 4, 5)), (int[]){2, 4, 3}));
        ag_tensor *padded = nn_random_variable(AG_SHAPE(3, 6, 5));
        nn_sequences queries = nn_pack(padded, (int[]){6, 6, 6});
        nn_attended all = nn_attend_all(&attention, queries, memory);
        for (int time = 0; time < 6; time++) {
            nn_attended one =
                nn_attend(&attention, ag_squeeze(ag_slice(padded, 1, time, time + 1), 1), memory);
            assert_same(ag_slice(all.weights, 0, 3 * time, 3 * time + 3), one.weights,
                        "nn_attend_all gives other weights than nn_attend: both must score the "
                        "keys, mask the source's padding and use the attention's normalizer");
            assert_same(ag_slice(all.context, 0, 3 * time, 3 * time + 3), one.context,
                        "nn_attend_all gives another context than nn_attend: both must average the "
                        "states, not the keys");
            char path[64];
            snprintf(path, sizeof path, "step %d/attention/weights", time);
            ck_assert_msg(ag_find(path) && nn_same_values(ag_find(path), one.weights),
                          "each step's weights must be found at %s", path);
        }
        nn_parameters_free(&parameters);
    }
}
