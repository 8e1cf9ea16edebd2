#include "tests/support/tensors.h"

enum { IN = 3, HIDDEN = 5 };
static nn_parameters parameters;

TEST(a_cells_weights_start_by_its_width)
{
    nn_cell_new(&parameters, "gru", nn_cell_named("gru"), IN, HIDDEN);
    assert_start(&parameters, "gru/input/weight", AG_SHAPE(IN, 3 * HIDDEN), HIDDEN);
    assert_start(&parameters, "gru/input/bias", AG_SHAPE(3 * HIDDEN), HIDDEN);
    assert_start(&parameters, "gru/recurrent", AG_SHAPE(HIDDEN, 3 * HIDDEN), HIDDEN);
    assert_start(&parameters, "gru/candidate_bias", AG_SHAPE(HIDDEN), HIDDEN);
    nn_cell plain = nn_cell_new(&parameters, "plain",
                                &(nn_cell_kind){.gates = 1, .no_recurrent = true}, IN, HIDDEN);
    ck_assert_msg(!plain.recurrent, "no_recurrent must leave the recurrent matrix out");
}

TEST(a_first_state_is_what_was_given_or_zeros)
{
    nn_cell lstm = nn_cell_new(&parameters, "lstm", nn_cell_named("lstm"), IN, HIDDEN);
    nn_cell rnn = nn_cell_new(&parameters, "rnn", nn_cell_named("rnn"), IN, HIDDEN);
    nn_state given = {nn_random_variable(AG_SHAPE(2, HIDDEN)),
                      nn_random_variable(AG_SHAPE(2, HIDDEN))};
    nn_state first = nn_cell_first_state(&lstm, given, 2), zero = nn_cell_zero_state(&lstm, 2);
    ck_assert_msg(first.h == given.h, "the first h must be the given h itself, with its gradient");
    ck_assert_msg(first.c == given.c, "the first c must be the given c itself, with its gradient");
    ck_assert_msg(nn_largest(zero.h) + nn_largest(zero.c) == 0, "the zero state is not zero");
    first = nn_cell_first_state(&lstm, (nn_state){0}, 2);
    ck_assert_msg(nn_same_values(first.h, zero.h) && nn_same_values(first.c, zero.c),
                  "what is not given must start at zero");
    ck_assert_msg(!nn_cell_first_state(&rnn, given, 2).c && !nn_cell_zero_state(&rnn, 2).c,
                  "a cell without memory must have no c");
}

TEST(a_step_hands_on_what_its_kind_returns)
{
    nn_cell lstm = nn_cell_new(&parameters, "lstm", nn_cell_named("lstm"), IN, HIDDEN);
    ag_tensor *x = nn_random_variable(AG_SHAPE(2, IN)), *x_gates = nn_cell_input(&lstm, x);
    assert_same(x_gates, ag_add(ag_matmul(x, lstm.input.weight), lstm.input.bias),
                "a cell's input is x W + b");
    nn_state previous = {nn_random_variable(AG_SHAPE(2, HIDDEN)),
                         nn_random_variable(AG_SHAPE(2, HIDDEN))};
    nn_state next = nn_cell_step(&lstm, x_gates, previous),
             own = lstm.kind->step(&lstm, x_gates, previous);
    assert_same(next.h, own.h, "nn_cell_step must return the new h");
    assert_same(next.c, own.c, "nn_cell_step must return the new c");
}
