#include "tests/support/cells.h"

enum { NO_TANH = 1, NO_RESET, RESET_ON_INPUT, KEEP_REVERSED, NO_OLD_H };

static const char *const MISTAKES[] = {
    "the tanh of the candidate is missing",
    "the reset gate is never applied",
    "the reset gate multiplies the input's share, but should multiply the previous h's",
    "keep and 1 - keep have changed places",
    "the new h is just the candidate: the previous h is not kept",
    NULL};

static unit_state equations(const double x[], const double u[], unit_state previous, int mistake)
{
    double reset = mistake == NO_RESET ? 1 : sigmoid(x[0] + u[0]), keep = sigmoid(x[1] + u[1]);
    double sum = mistake == RESET_ON_INPUT ? reset * x[2] + u[2] : x[2] + reset * u[2];
    double candidate = mistake == NO_TANH ? sum : tanh(sum);
    keep = mistake == KEEP_REVERSED ? 1 - keep : mistake == NO_OLD_H ? 0 : keep;
    return (unit_state){.h = keep * previous.h + (1 - keep) * candidate};
}

TEST(it_computes_its_equations)
{
    assert_cell_equations("gru", equations, (const char *[]){"reset", "keep", "candidate"},
                          MISTAKES);
}

TEST(the_reset_gate_multiplies_the_candidates_bias_too)
{
    nn_parameters parameters = {.most_to_fill = 1};
    nn_cell gru = nn_cell_new(&parameters, "gru", nn_cell_named("gru"), 1, 1);
    nn_parameters_find(&parameters, "gru/candidate_bias")->data[0] = 2;
    nn_state next =
        nn_cell_step(&gru, VARIABLE(AG_SHAPE(1, 3), 0, 0, 0), nn_cell_zero_state(&gru, 1));
    assert_values(next.h,
                  "the candidate's bias must be added to h U inside the reset gate's product",
                  tanh(1) / 2);
    nn_parameters_free(&parameters);
}
