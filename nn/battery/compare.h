/* Making and comparing tensors, for checks and tests. A NaN equals nothing. */
#ifndef NN_BATTERY_COMPARE_H
#define NN_BATTERY_COMPARE_H

#include "autograd/autograd.h"

/* Equal but for rounding. */
bool nn_nearly_equal(double a, double b);
bool nn_same_values(const ag_tensor *a, const ag_tensor *b);

/* Whether every sum along that axis is 1. */
bool nn_sums_to_one(ag_tensor *x, int axis);

/* The largest absolute value; infinity if any is not finite. */
double nn_largest(const ag_tensor *x);

/* A variable of numbers from -1 to 1. */
ag_tensor *nn_random_variable(ag_shape shape);

/* Runs backward from a sum of y's elements with random weights. */
void nn_backward_from(ag_tensor *y);

/* Whether backward reached x with anything but zeros and rounding. */
bool nn_has_gradient(const ag_tensor *x);

#endif
