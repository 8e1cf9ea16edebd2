/* A solution to exercise 4b. */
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
        by_h = by_h * keep + by_sum * u;
    }
    return by_u;
}
