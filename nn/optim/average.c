#include "nn/optim/average.h"

#include <math.h>

/* Neighbouring steps are much alike, so skipping some loses little, and spares passes over memory.
 */
enum { LONGEST_GAP = 8, FEWEST_SAMPLES = 8 };

typedef struct {
    ag_real *mean, *weight;
    ag_real pull;
} blend;

/* mean += pull (w - mean) */
AG_VECTORIZED static void blend_range(void *job, int begin, int end)
{
    const blend b = *(blend *)job;
    for (int i = begin; i < end; i++)
        b.mean[i] += b.pull * (b.weight[i] - b.mean[i]);
}

nn_average nn_average_new(const nn_parameters *parameters, double share)
{
    nn_average average = {.parameters = parameters, .share = share};
    for (int i = 0; share > 0 && i < parameters->count; i++)
        nn_parameter_zeros(&average.means, parameters->tensors[i]->name,
                           parameters->tensors[i]->shape);
    return average;
}

void nn_average_free(nn_average *average)
{
    nn_parameters_free(&average->means);
}

/* The window grows with training, so the poor weights of the first steps soon fade from it. */
void nn_average_update(nn_average *average, long step)
{
    double window = average->share * step, gap = step - average->step;
    if (gap < fmin(LONGEST_GAP, window / FEWEST_SAMPLES))
        return;
    average->step = step;
    for (int i = 0; i < average->means.count; i++) {
        const ag_tensor *mean = average->means.tensors[i];
        blend job = {mean->data, average->parameters->tensors[i]->data, fmin(1, gap / window)};
        ag_parallel(ag_count(mean), 2, blend_range, &job);
    }
}

void nn_average_swap(nn_average *average)
{
    for (int i = 0; i < average->means.count; i++) {
        if (ag_is_read_only(average->parameters->tensors[i]))
            continue;
        ag_parameter_changed(average->parameters->tensors[i]);
        ag_real *mean = average->means.tensors[i]->data;
        ag_real *weight = average->parameters->tensors[i]->data;
        for (size_t j = 0, count = ag_count(average->means.tensors[i]); j < count; j++) {
            ag_real kept = weight[j];
            weight[j] = mean[j];
            mean[j] = kept;
        }
    }
}
