/* Adam (Kingma and Ba 2015) divides the average gradient by its typical size. At step t:
 *
 *     m = β1 m + (1 - β1) g        v = β2 v + (1 - β2) g²
 *     w -= rate m̂ / (√v̂ + ε)       m̂ = m / (1 - β1^t),  v̂ = v / (1 - β2^t)
 *
 * The hats make up for both averages starting at zero. */
#include <tgmath.h>

#include "nn/optim/optimizer.h"

enum { MEAN, SQUARE };          /* the state: m and v */
enum { BETA1, BETA2, EPSILON }; /* the settings */

/* update.step comes as g, and leaves as what the optimizer subtracts from w. */
AG_VECTORIZED static void adam_rule(const nn_optimizer *adam, nn_update update)
{
    const nn_part_setting *settings = adam->kind->settings;
    const double time = adam->steps, b1 = settings[BETA1].value, b2 = settings[BETA2].value;
    const ag_real beta1 = b1, rest1 = 1 - b1, beta2 = b2, rest2 = 1 - b2;
    const ag_real epsilon = settings[EPSILON].value;
    const ag_real rate = adam->rate / (1 - pow(b1, time)); /* with m's hat in it */
    const ag_real square_hat = 1 / (1 - pow(b2, time));
    ag_real *mean = update.state[MEAN], *square = update.state[SQUARE];
#pragma omp simd
    for (int i = 0; i < update.count; i++) {
        ag_real g = update.step[i];
        mean[i] = beta1 * mean[i] + rest1 * g;
        square[i] = beta2 * square[i] + rest2 * g * g;
        update.step[i] = rate * (mean[i] / (sqrt(square[i] * square_hat) + epsilon));
    }
}

static const nn_optimizer_kind adam = {
    .rule = adam_rule,
    .state = {[MEAN] = "mean", [SQUARE] = "square"},
    .settings = {
        [BETA1] = {"beta1", 0.9, .max = 0.999999, .help = "How much of the mean gradient stays"},
        [BETA2] = {"beta2", 0.999, .max = 0.999999, .help = "How much of the mean square stays"},
        [EPSILON] = {"adam-epsilon", 1e-8, 1e-30, 1, .help = "What is added to the divisor"},
    }};
NN_REGISTER_OPTIMIZER(adam)
