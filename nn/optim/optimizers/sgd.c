/* Plain gradient descent:  w -= rate g */
#include "nn/optim/optimizer.h"

AG_VECTORIZED static void sgd_rule(const nn_optimizer *sgd, nn_update update)
{
    const ag_real rate = sgd->rate;
    for (int i = 0; i < update.count; i++)
        update.step[i] *= rate;
}

static const nn_optimizer_kind sgd = {.rule = sgd_rule};
NN_REGISTER_OPTIMIZER(sgd)
