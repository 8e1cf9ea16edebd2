/* Exercise 4b: find the bug in a backward pass through time.
 *
 * This cell's state is one number, and its gate `keep` is fixed. From h[0] = 0, for t = 1 to steps:
 *
 *     fresh[t] = tanh(x[t - 1] + u h[t - 1])
 *     h[t]     = keep h[t - 1] + (1 - keep) fresh[t]
 *
 * slope_by_u should return d h[steps] / d u. It is right while the gate is shut, at keep = 0. The
 * further the gate opens, the more wrong it is. There are at most 20 steps.
 *
 * To check your work: make exercise N=4b */
#include "examples/exercises/exercises.h"

double slope_by_u(double u, double keep, const double x[], int steps)
{
    double h[21] = {0}, fresh[21];
    for (int t = 1; t <= steps; t++) {
        fresh[t] = tanh(x[t - 1] + u * h[t - 1]);
        h[t] = keep * h[t - 1] + (1 - keep) * fresh[t];
    }
    double by_h = 1, by_u = 0;
    for (int t = steps; t >= 1; t--) {
        double by_sum = by_h * (1 - keep) * (1 - fresh[t] * fresh[t]);
        by_u += by_sum * h[t - 1];
        by_h = by_sum * u;
    }
    return by_u;
}
