/* A derivative by nudging one input, (f(x + h) - f(x - h)) / 2h, held against backward's. */
#ifndef AUTOGRAD_INSPECT_FINITE_DIFFERENCE_H
#define AUTOGRAD_INSPECT_FINITE_DIFFERENCE_H

#include "autograd/tensor.h"

/* f = Σ_i upstream[i] y[i], where y is the last of `steps`, which compute it in that order. */
typedef struct {
    ag_tensor *const *steps;
    int step_count;
    const ag_tensor *y;
    const ag_real *upstream;
    void (*compute)(void *job); /* if there are no steps: fills y in their stead */
    void *job;
} ag_probe;

/* Computes y again. */
void ag_probe_replay(ag_probe probe);

typedef enum {
    AG_AGREES,
    AG_AT_A_KINK,        /* the slope differs to the left and right, and `claimed` lies between */
    AG_LOST_IN_ROUNDING, /* the nudges are too coarse to tell */
    AG_DISAGREES
} ag_agreement;

/* Judges the claim that df / d*x is `claimed`, and sets *measured. *x is put back, but y is left
 * with nudged values until the next replay. */
ag_agreement ag_compare_slope(ag_probe probe, ag_real *x, double claimed, double *measured);

/* Numbers of both signs, from 0.5 to 1.5 in size, to serve as `upstream`. All ones would hide a
 * forgotten upstream factor. */
ag_real *ag_uneven_numbers(size_t count);

#endif
