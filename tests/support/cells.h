/* Holds a cell against its equations, written out for one unit. Where they differ, it looks for a
 * known mistake that gives exactly the cell's result, and names that. */
#ifndef TESTS_SUPPORT_CELLS_H
#define TESTS_SUPPORT_CELLS_H

#include "tests/support/tensors.h"

typedef struct {
    double h, c;
} unit_state;

/* x[gate] is the input's share, and u[gate] the previous h's. Mistake 0 is none. */
typedef unit_state (*unit_equations)(const double x[], const double u[], unit_state previous,
                                     int mistake);

/* mistakes[i] describes mistake i + 1, and the list ends with NULL. Extra parameters are zero. */
void assert_cell_equations(const char *name, unit_equations equations, const char *const gates[],
                           const char *const mistakes[]);

static inline double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

#endif
