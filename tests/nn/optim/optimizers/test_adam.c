#include "tests/support/tensors.h"

enum {
    NO_MEAN_HAT = 1,
    NO_SQUARE_HAT,
    NO_HATS,
    NO_ROOT,
    EPSILON_INSIDE,
    HATS_SWAPPED,
    STEP_AHEAD,
    ALWAYS_FIRST_STEP
};

static const char *const MISTAKES[] = {
    "Adam's mean lacks its bias correction, 1 - β1^t",
    "Adam's mean square lacks its bias correction, 1 - β2^t",
    "Adam lacks its bias corrections",
    "Adam's divisor lacks its square root",
    "Adam's ε stands inside the square root, but belongs outside",
    "Adam's bias corrections have each other's β",
    "Adam's bias correction counts one step too many",
    "Adam's bias correction lacks the power t"};

static double step_of(double m, double v, int t, int mistake)
{
    t = mistake == STEP_AHEAD ? t + 1 : mistake == ALWAYS_FIRST_STEP ? 1 : t;
    if (mistake != NO_MEAN_HAT && mistake != NO_HATS)
        m /= 1 - pow(mistake == HATS_SWAPPED ? 0.999 : 0.9, t);
    if (mistake != NO_SQUARE_HAT && mistake != NO_HATS)
        v /= 1 - pow(mistake == HATS_SWAPPED ? 0.9 : 0.999, t);
    return 0.1 * m /
           (mistake == EPSILON_INSIDE ? sqrt(v + 1e-8) : (mistake == NO_ROOT ? v : sqrt(v)) + 1e-8);
}

/* The last gradients are as small as ε, so that its place shows. */
TEST(it_follows_its_equations)
{
    const double sizes[] = {3, 1e-8}, gradients[] = {1, -0.5, 0, 2};
    for (int s = 0; s < COUNT(sizes); s++) {
        nn_parameters parameters = {0};
        ag_tensor *w = nn_parameter_zeros(&parameters, "w", AG_SHAPE(1));
        nn_optimizer adam = nn_adam(&parameters, 0.1);
        double m = 0, v = 0;
        for (int t = 1; t <= COUNT(gradients); t++) {
            const double g = w->grad[0] = sizes[s] * gradients[t - 1];
            w->data[0] = 0;
            nn_optimizer_step(&adam);
            m = 0.9 * m + 0.1 * g;
            v = 0.999 * v + 0.001 * g * g;
            assert_near(adam.state[0].tensors[0]->data[0], m,
                        "Adam must store the mean m = β1 m + (1 - β1) g, without its hat");
            assert_near(adam.state[1].tensors[0]->data[0], v,
                        "Adam must store the mean square v = β2 v + (1 - β2) g², without its hat");
            const double step = -w->data[0];
            for (int i = 0; i < COUNT(MISTAKES) && fabs(step / step_of(m, v, t, 0) - 1) > 1e-5; i++)
                ck_assert_msg(fabs(step / step_of(m, v, t, i + 1) - 1) > 1e-5, "%s", MISTAKES[i]);
            assert_near(step, step_of(m, v, t, 0),
                        s ? "for a tiny gradient Adam's step is wrong: ε is added to √v̂, after the "
                            "bias correction"
                          : "Adam's step must be rate m̂ / (√v̂ + ε), with m̂ = m / (1 - β1^t) and v̂ "
                            "= v / (1 - β2^t)");
        }
        nn_optimizer_free(&adam);
        nn_parameters_free(&parameters);
    }
}
