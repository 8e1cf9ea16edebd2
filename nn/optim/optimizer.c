#include "nn/optim/optimizer.h"

nn_optimizer nn_optimizer_new(const nn_optimizer_kind *kind, const nn_parameters *parameters,
                              double rate)
{
    nn_optimizer optimizer = {.kind = kind, .parameters = parameters, .rate = rate};
    for (int s = 0; s < NN_MOST_STATES; s++)
        for (int i = 0; kind->state[s] && i < parameters->count; i++)
            nn_parameter_zeros(&optimizer.state[s], parameters->tensors[i]->name,
                               parameters->tensors[i]->shape);
    return optimizer;
}

nn_optimizer nn_sgd(const nn_parameters *parameters, double rate)
{
    return nn_optimizer_new(nn_kind_named(NN_OPTIMIZERS, "sgd"), parameters, rate);
}

nn_optimizer nn_adam(const nn_parameters *parameters, double rate)
{
    return nn_optimizer_new(nn_kind_named(NN_OPTIMIZERS, "adam"), parameters, rate);
}

void nn_optimizer_free(nn_optimizer *optimizer)
{
    for (int s = 0; s < NN_MOST_STATES; s++)
        nn_parameters_free(&optimizer->state[s]);
}
