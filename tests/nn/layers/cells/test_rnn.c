#include "tests/support/cells.h"

enum { NO_TANH = 1, NO_OLD_H };

static const char *const MISTAKES[] = {"the tanh is missing, so the cell is linear",
                                       "the previous h is ignored", NULL};

static unit_state equations(const double x[], const double u[], unit_state previous, int mistake)
{
    (void)previous;
    double sum = x[0] + (mistake == NO_OLD_H ? 0 : u[0]);
    return (unit_state){.h = mistake == NO_TANH ? sum : tanh(sum)};
}

TEST(it_computes_its_equations)
{
    assert_cell_equations("rnn", equations, (const char *[]){"only"}, MISTAKES);
}
