#include "nn/optim/optimizer.h"

#include <tgmath.h>

#include "nn/optim/clipping.h"

/* One parameter's update. Clipping, moving and zeroing share one loop, because for a large model
 * the time goes into fetching the numbers from memory. */
typedef struct {
    ag_real *weight, *gradient, *mean, *square;
    ag_real clip, shrink, rate, beta1, beta2, rest1, rest2, epsilon, square_correction;
} update;

/* w = shrink w - rate g */
AG_VECTORIZED static void sgd_range(void *job, int begin, int end)
{
    const update u = *(update *)job;
    for (int i = begin; i < end; i++) {
        u.weight[i] = u.shrink * u.weight[i] - u.rate * u.clip * u.gradient[i];
        u.gradient[i] = 0;
    }
}

/* Adam (Kingma and Ba 2015) divides the average gradient by its typical size:
 *
 *     m = β1 m + (1 - β1) g        v = β2 v + (1 - β2) g²
 *     w -= rate m̂ / (√v̂ + ε)       m̂ = m / (1 - β1^t),  v̂ = v / (1 - β2^t)
 *
 * The hats make up for both averages starting at zero. Weight decay stays apart from them, as in
 * AdamW (Loshchilov and Hutter 2019). */
AG_VECTORIZED static void adam_range(void *job, int begin, int end)
{
    const update u = *(update *)job;
#pragma omp simd
    for (int i = begin; i < end; i++) {
        ag_real g = u.clip * u.gradient[i];
        ag_real m = u.mean[i] = u.beta1 * u.mean[i] + u.rest1 * g;
        ag_real v = u.square[i] = u.beta2 * u.square[i] + u.rest2 * g * g;
        ag_real move = u.rate * (m / (sqrt(v * u.square_correction) + u.epsilon));
        u.weight[i] = u.shrink * u.weight[i] - move;
        u.gradient[i] = 0;
    }
}

nn_optimizer nn_sgd(const nn_parameters *parameters, double rate)
{
    return (nn_optimizer){.kind = NN_SGD, .parameters = parameters, .rate = rate};
}

nn_optimizer nn_adam(const nn_parameters *parameters, double rate)
{
    nn_optimizer adam = {.kind = NN_ADAM,
                         .parameters = parameters,
                         .rate = rate,
                         .beta1 = 0.9,
                         .beta2 = 0.999,
                         .epsilon = 1e-8};
    for (int i = 0; i < parameters->count; i++) {
        const ag_tensor *parameter = parameters->tensors[i];
        nn_parameter_zeros(&adam.means, parameter->name, parameter->shape);
        nn_parameter_zeros(&adam.squares, parameter->name, parameter->shape);
    }
    return adam;
}

void nn_optimizer_free(nn_optimizer *optimizer)
{
    nn_parameters_free(&optimizer->means);
    nn_parameters_free(&optimizer->squares);
}

double nn_optimizer_step(nn_optimizer *optimizer)
{
    const nn_parameters *parameters = optimizer->parameters;
    const bool adam = optimizer->kind == NN_ADAM;
    if (adam && optimizer->means.count != parameters->count)
        ag_fail("optimizer: parameters were added after it was made");
    double norm = nn_gradient_norm(parameters);
    if (!isfinite(norm)) {
        nn_parameters_zero_gradients(parameters);
        return norm;
    }

    double time = ++optimizer->steps, beta1 = optimizer->beta1, beta2 = optimizer->beta2;
    update u = {.clip = nn_clip_factor(norm, optimizer->max_norm),
                .rate = adam ? optimizer->rate / (1 - pow(beta1, time)) : optimizer->rate,
                .beta1 = beta1,
                .beta2 = beta2,
                .rest1 = 1 - beta1,
                .rest2 = 1 - beta2,
                .epsilon = optimizer->epsilon,
                .square_correction = 1 / (1 - pow(beta2, time))};
    for (int i = 0; i < parameters->count; i++) {
        ag_tensor *parameter = parameters->tensors[i];
        if (ag_is_read_only(parameter))
            continue;
        u.shrink = parameter->shape.rank > 1 ? 1 - optimizer->rate * optimizer->weight_decay : 1;
        u.weight = parameter->data;
        u.gradient = parameter->grad;
        u.mean = adam ? optimizer->means.tensors[i]->data : NULL;
        u.square = adam ? optimizer->squares.tensors[i]->data : NULL;
        ag_parallel(ag_count(parameter), 4, adam ? adam_range : sgd_range, &u);
        ag_parameter_changed(parameter);
    }
    return norm;
}
