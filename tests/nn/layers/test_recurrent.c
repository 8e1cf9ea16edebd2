#include "tests/support/tensors.h"

enum { IN = 3, HIDDEN = 7 };

static nn_recurrent stack_of(nn_parameters *parameters, const char *cell, int layers,
                             bool bidirectional)
{
    return nn_recurrent_new(parameters, (nn_recurrent_config){nn_cell_named(cell), IN, HIDDEN,
                                                              layers, bidirectional, 0.2});
}

static ag_tensor *final_states(const void *layer, ag_tensor *x, const int lengths[])
{
    const nn_recurrent *stack = layer;
    nn_state top = nn_recurrent_forward(stack, nn_pack(x, lengths)).final[stack->config.layers - 1];
    return top.c ? ag_concat(top.h, top.c, 1) : top.h;
}

TEST(stacks_pass_the_battery)
{
    const char *const cells[] = {"rnn", "gru", "lstm"};
    for (int i = 0; i < COUNT(cells); i++) {
        nn_parameters parameters = {0};
        nn_recurrent stack = stack_of(&parameters, cells[i], i == 1 ? 1 : 2, i > 0);
        assert_no_remark(
            nn_check_layer((nn_layer_test){.forward = final_states, .layer = &stack, .width = IN}));
        nn_parameters_free(&parameters);
    }
}

/* One cell over one sentence [time, in], by hand. Returns every h, by position. */
static ag_tensor *by_hand(const nn_cell *cell, ag_tensor *x, nn_direction direction)
{
    ag_tensor *outputs[8];
    int steps = ag_size(x, 0);
    nn_state state = nn_cell_zero_state(cell, 1);
    for (int i = 0; i < steps; i++) {
        int time = direction == NN_FORWARD ? i : steps - 1 - i;
        state = nn_cell_step(cell, nn_cell_input(cell, ag_slice(x, 0, time, time + 1)), state);
        outputs[time] = state.h;
    }
    return ag_concat_all(steps, outputs, 0);
}

TEST(a_stack_is_its_cells_run_by_hand)
{
    nn_parameters parameters = {0};
    nn_recurrent stack = stack_of(&parameters, "lstm", 2, true);
    ag_set_mode(AG_EVALUATE);
    ag_tensor *x = nn_random_variable(AG_SHAPE(4, IN));
    nn_recurrent_result result =
        nn_recurrent_forward(&stack, nn_pack(ag_unsqueeze(x, 0), (int[]){4}));

    for (int layer = 0; layer < 2; layer++) {
        ck_assert_msg(result.final[layer].h && result.final[layer].c,
                      "each layer must leave its final h and c");
        ck_assert_msg(ag_size(result.final[layer].c, 1) == HIDDEN,
                      "the final c must have both directions side by side, as h does");
        const nn_cell *cells = stack.cells[layer];
        ag_tensor *forward = by_hand(&cells[NN_FORWARD], x, NN_FORWARD),
                  *reverse = by_hand(&cells[NN_REVERSE], x, NN_REVERSE);
        ag_tensor *left = ag_slice(result.final[layer].h, 1, 0, 4),
                  *right = ag_slice(result.final[layer].h, 1, 4, HIDDEN);
        ck_assert_msg(
            !nn_same_values(right, ag_slice(by_hand(&cells[NN_REVERSE], x, NN_FORWARD), 0, 3, 4)),
            "the reverse cell reads in the wrong direction, from left to right");
        assert_same(left, ag_slice(forward, 0, 3, 4),
                    "the forward half of a final state must be that layer's last forward step");
        assert_same(
            right, ag_slice(reverse, 0, 0, 1),
            "the reverse half of a final state must be from the first token, which it reads last");
        x = ag_concat(forward, reverse, 1);
    }
    assert_same(result.outputs.rows, x, "the outputs must be the top layer's, forward half first");
    nn_parameters_free(&parameters);
}

TEST(dropout_falls_between_the_layers)
{
    nn_parameters parameters = {0};
    nn_recurrent stack = stack_of(&parameters, "rnn", 2, false);
    ag_tensor *x = nn_random_variable(AG_SHAPE(4, IN));
    nn_sequences packed = nn_pack(ag_unsqueeze(x, 0), (int[]){4});
    assert_equation(nn_recurrent_forward(&stack, packed).outputs.rows,
                    by_hand(stack.cells[1], nn_dropout(by_hand(stack.cells[0], x, NN_FORWARD), 0.2),
                            NN_FORWARD),
                    "each layer must read the outputs of the one below",
                    "dropout must fall between the layers, and not on the first one's input");
    assert_same(nn_recurrent_forward(&stack, packed).inputs.rows, x,
                "the inputs must be handed back as they came");
    nn_parameters_free(&parameters);
}

static ag_tensor *both_ways(const nn_cell cells[2], ag_tensor *x)
{
    return ag_concat(by_hand(&cells[NN_FORWARD], x, NN_FORWARD),
                     by_hand(&cells[NN_REVERSE], x, NN_REVERSE), 1);
}

TEST(both_directions_read_the_same_input)
{
    nn_parameters parameters = {0};
    nn_recurrent stack = stack_of(&parameters, "gru", 3, true);
    ag_tensor *x = nn_random_variable(AG_SHAPE(4, IN));
    assert_equation(
        nn_recurrent_forward(&stack, nn_pack(ag_unsqueeze(x, 0), (int[]){4})).outputs.rows,
        both_ways(
            stack.cells[2],
            nn_dropout(both_ways(stack.cells[1], nn_dropout(both_ways(stack.cells[0], x), 0.2)),
                       0.2)),
        "both directions of a layer must read both directions of the one just below",
        "both directions must read the layer below after one and the same dropout");
    nn_parameters_free(&parameters);
}

static void no_layer(void)
{
    stack_of(&(nn_parameters){0}, "rnn", 0, false);
}

static void too_many_layers(void)
{
    stack_of(&(nn_parameters){0}, "rnn", NN_MAX_LAYERS + 1, false);
}

TEST(a_stack_has_from_one_to_six_layers)
{
    assert_aborts(no_layer, "not 0");
    assert_aborts(too_many_layers, "not 7");
    nn_parameters parameters = {0};
    stack_of(&parameters, "rnn", NN_MAX_LAYERS, true);
    assert_start(&parameters, "reverse/layer 5/input/weight", AG_SHAPE(HIDDEN, HIDDEN / 2),
                 HIDDEN / 2);
    nn_parameters_free(&parameters);
}
