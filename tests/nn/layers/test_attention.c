#include "tests/support/tensors.h"

TEST(the_layer_passes_the_battery)
{
    assert_no_remark(nn_check_score(nn_score_named("general")));
}

TEST(the_memory_has_the_states_and_their_keys)
{
    nn_parameters parameters = {0};
    nn_attention attention =
        nn_attention_new(&parameters, "attention", nn_score_named("general"), 4, 4);
    nn_sequences states = nn_pack(nn_random_variable(AG_SHAPE(2, 3, 4)), (int[]){2, 3});
    nn_memory memory = nn_attention_memory(&attention, states);
    assert_same(memory.states, nn_unpack(states),
                "the memory's states must be the encoder's, and not the keys");
    assert_same(memory.keys, ag_matmul(memory.states, attention.weights[0]),
                "the memory's keys must come from the score's `keys`");
    ag_tensor *query = nn_random_variable(AG_SHAPE(2, 4));
    assert_same(
        nn_attend(&attention, query, memory).weights,
        nn_masked_softmax(attention.kind->score(&attention, query, memory.keys), memory.mask),
        "the weights must be the softmax of the query's scores against the keys, not against the "
        "states");
    nn_parameters_free(&parameters);
}

static void attend_across_widths(const char *kind)
{
    nn_parameters parameters = {0};
    nn_attention attention = nn_attention_new(&parameters, "attention", nn_score_named(kind), 4, 6);
    nn_memory memory = nn_attention_memory(
        &attention, nn_pack(nn_random_variable(AG_SHAPE(2, 3, 6)), (int[]){2, 3}));
    ag_tensor *context = nn_attend(&attention, nn_random_variable(AG_SHAPE(2, 4)), memory).context;
    ck_assert(ag_shape_equal(context->shape, AG_SHAPE(2, 6)));
    assert_gradients_check(context);
    nn_parameters_free(&parameters);
}

static void dot_across_widths(void)
{
    attend_across_widths("dot");
}

TEST(only_dot_needs_equal_widths)
{
    assert_aborts(dot_across_widths, "equal widths, not 4 and 6");
    attend_across_widths("general");
    attend_across_widths("concat");
}

TEST(a_bias_adds_to_the_scores_but_not_on_padding)
{
    nn_attention attention = nn_attention_new(NULL, "attention", nn_score_named("dot"), 2, 2);
    ag_tensor *states = ag_constant(AG_SHAPE(2, 3, 2), NULL);
    nn_memory memory = nn_attention_memory(&attention, nn_pack(states, (int[]){2, 3}));
    memory.bias = VARIABLE(AG_SHAPE(2, 3), log(3), 0, 50, 0, 0, log(2));
    assert_values(nn_attend(&attention, nn_random_variable(AG_SHAPE(2, 2)), memory).weights,
                  "the bias must be added to the scores, before the mask and the softmax", 0.75,
                  0.25, 0, 0.25, 0.25, 0.5);
}
