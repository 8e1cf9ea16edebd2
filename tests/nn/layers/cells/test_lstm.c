#include "tests/support/cells.h"

enum {
    NO_TANH_ON_C = 1,
    NO_TANH_ON_UPDATE,
    SIGMOID_UPDATE,
    NO_FORGET,
    OLD_C_OUT,
    NO_OUTPUT_GATE,
    NO_OLD_C,
    NO_OLD_H
};

static const char *const MISTAKES[] = {
    "the tanh around c is missing from h = output * tanh(c)",
    "the tanh of the update is missing",
    "the update goes through a sigmoid, but needs a tanh so that it can also lower c",
    "the previous c is not multiplied by the forget gate",
    "h is computed from the previous c, not the new one",
    "h is not multiplied by the output gate",
    "the previous c is ignored",
    "the gates ignore the previous h",
    NULL};

static unit_state equations(const double x[], const double u[], unit_state previous, int mistake)
{
    double gate[4];
    for (int i = 0; i < 4; i++)
        gate[i] = x[i] + (mistake == NO_OLD_H ? 0 : u[i]);
    double forget = mistake == NO_FORGET ? 1 : mistake == NO_OLD_C ? 0 : sigmoid(gate[1]);
    double update = mistake == NO_TANH_ON_UPDATE ? gate[2]
                    : mistake == SIGMOID_UPDATE  ? sigmoid(gate[2])
                                                 : tanh(gate[2]);
    double output = mistake == NO_OUTPUT_GATE ? 1 : sigmoid(gate[3]);
    double c = forget * previous.c + sigmoid(gate[0]) * update;
    return (unit_state){
        output * (mistake == NO_TANH_ON_C ? c : tanh(mistake == OLD_C_OUT ? previous.c : c)), c};
}

TEST(it_computes_its_equations)
{
    assert_cell_equations("lstm", equations,
                          (const char *[]){"input", "forget", "update", "output"}, MISTAKES);
}

TEST(with_zero_parameters_it_halves_its_memory)
{
    nn_parameters parameters = {.most_to_fill = 1};
    nn_cell lstm = nn_cell_new(&parameters, "lstm", nn_cell_named("lstm"), 1, 1);
    nn_state previous = {VARIABLE(AG_SHAPE(1, 1), 7), VARIABLE(AG_SHAPE(1, 1), 2)};
    nn_state next =
        nn_cell_step(&lstm, nn_cell_input(&lstm, VARIABLE(AG_SHAPE(1, 1), 5)), previous);
    assert_values(next.c, "with every gate at 1/2, c is half the previous c", 1);
    assert_values(next.h, "with every gate at 1/2, h is tanh(c) / 2", 0.3808);
    ag_backward(next.c);
    assert_gradient(previous.c, "dc/dc_previous is the forget gate", 0.5);
    nn_parameters_free(&parameters);
}
