#include "examples/exercises/checks/check.h"

static void compare_with_the_tape(const char *what, double keep, int steps, const char *hint)
{
    ag_tensor *u = ag_variable(AG_SCALAR, (ag_real[]){0.8}), *h = ag_scalar(0);
    double x[20];
    for (int t = 0; t < steps; t++) {
        x[t] = 0.3 + 0.1 * ag_value(random_tensor(AG_SCALAR), 0);
        ag_tensor *fresh = ag_tanh(ag_add(ag_scalar(x[t]), ag_mul(u, h)));
        h = ag_add(ag_scale(h, keep), ag_scale(fresh, 1 - keep));
    }
    ag_backward(h);
    expect_near(what, slope_by_u(ag_value(u, 0), keep, x, steps), ag_gradient(u, 0), hint);
    ag_tape_reset();
}

void check(void)
{
    const char *paths = "Along how many paths does h[t - 1] reach h[t]? Each carries a gradient.";
    compare_with_the_tape(
        "the slope with the gate shut", 0, 5,
        "With keep = 0 this is lesson 4's plain RNN, which was right as shipped.");
    compare_with_the_tape("the slope with keep = 0.9", 0.9, 20, paths);
    compare_with_the_tape("the slope with keep = 0.3", 0.3, 4, paths);
}
