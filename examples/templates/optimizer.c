/* An optimizer of your own. The file's name is the optimizer's:
 *
 *     cp examples/templates/optimizer.c nn/optim/optimizers/mine.c
 *     make test T=mine
 *     make && build/gradus train builtin --optimizer mine --lr 0.002 --out mine.safetensors
 *
 * As it stands, this is RMSprop (Tieleman and Hinton 2012), which divides each gradient by its
 * typical size:
 *
 *     v = ρ v + (1 - ρ) g²
 *     w -= rate g / (√v + ε) */
#include <tgmath.h>

#include "nn/optim/optimizer.h"

enum { SQUARE }; /* names for update.state[] */
enum { RHO };    /* and for the settings */

/* update.step comes as the gradient, clipped. Leave in it what is to be subtracted from the weight.
 */
static void rule(const nn_optimizer *optimizer, nn_update update)
{
    const ag_real rho = optimizer->kind->settings[RHO].value, rate = optimizer->rate;
    const ag_real epsilon = 1e-8;
    ag_real *square = update.state[SQUARE];
    for (int i = 0; i < update.count; i++) {
        ag_real g = update.step[i];
        square[i] = rho * square[i] + (1 - rho) * g * g;
        update.step[i] = rate * g / (sqrt(square[i]) + epsilon);
    }
}

/* Each name in `state` gives every weight a number, which starts at 0. Checkpoints store it, and
 * ranks share it. Each setting is a flag. */
static const nn_optimizer_kind kind = {
    .rule = rule,
    .state = {[SQUARE] = "square"},
    .settings = {
        [RHO] = {"rho", .value = 0.99, .min = 0, .max = 0.9999,
                 .help = "How much of RMSprop's mean square stays"},
    }};
NN_REGISTER_OPTIMIZER(kind)
