/* The update, for any optimizer. Clipping shortens the gradient g, taken as one vector of all the
 * parameters, to a Euclidean length of max_norm at most. The optimizer's rule then turns it into a
 * step for each weight.
 */
#include <math.h>

#include "nn/optim/clipping.h"
#include "nn/optim/optimizer.h"

typedef struct {
    const nn_optimizer *optimizer;
    int index; /* of the parameter */
    ag_real clip, shrink;
} job;

/* w = shrink w - rule(clip g), and g = 0. For a large model the time goes into fetching numbers
 * from memory, so all of that is done to one short run, while it is in the cache, before the next.
 */
AG_VECTORIZED static void update_range(void *work, int begin, int end)
{
    const job j = *(job *)work;
    const nn_optimizer_kind *kind = j.optimizer->kind;
    const ag_tensor *parameter = j.optimizer->parameters->tensors[j.index];
    const int run = kind->whole_tensors ? end : 1024;
    for (int start = begin, count; start < end; start += count) {
        count = end - start < run ? end - start : run;
        ag_real *weight = parameter->data + start;
        ag_real *step = parameter->grad + start; /* the gradient turns into the step, in place */
        nn_update update = {.count = count,
                            .step = step,
                            .weight = weight,
                            .name = parameter->name,
                            .shape = parameter->shape};
        for (int s = 0; s < NN_MOST_STATES; s++)
            if (kind->state[s])
                update.state[s] = j.optimizer->state[s].tensors[j.index]->data + start;

        for (int i = 0; j.clip != 1 && i < count; i++)
            step[i] *= j.clip;
        kind->rule(j.optimizer, update);
        for (int i = 0; i < count; i++) {
            weight[i] = j.shrink * weight[i] - step[i];
            step[i] = 0;
        }
    }
}

/* Counts from the last parameter, so that threads start on the decoder's, which take longest. */
static void update_parameter(void *work, int from_the_end)
{
    job j = *(job *)work;
    j.index = j.optimizer->parameters->count - 1 - from_the_end;
    const ag_tensor *parameter = j.optimizer->parameters->tensors[j.index];
    if (ag_is_read_only(parameter))
        return;
    /* Weight decay stays apart from the rule, as in AdamW (Loshchilov and Hutter 2019). */
    double decay = parameter->shape.rank > 1 ? j.optimizer->weight_decay : 0;
    j.shrink = 1 - j.optimizer->rate * decay;
    /* This is update_range(&j, 0, count). Threads share the range if its cost is worth it. */
    size_t cost_of_a_weight = j.optimizer->kind->whole_tensors ? 0 : 4;
    ag_parallel(ag_count(parameter), cost_of_a_weight, update_range, &j);
}

double nn_optimizer_step(nn_optimizer *optimizer)
{
    const nn_parameters *parameters = optimizer->parameters;
    for (int s = 0; s < NN_MOST_STATES; s++)
        if (optimizer->kind->state[s] && optimizer->state[s].count != parameters->count)
            ag_fail("optimizer: parameters were added after it was made");
    double norm = nn_gradient_norm(parameters);
    if (!isfinite(norm)) {
        nn_parameters_zero_gradients(parameters);
        return norm;
    }

    optimizer->steps++;
    job j = {.optimizer = optimizer, .clip = nn_clip_factor(norm, optimizer->max_norm)};
    if (optimizer->kind->whole_tensors) /* threads cannot share a parameter, so each takes some */
        ag_parallel_tapes(parameters->count, update_parameter, &j);
    else
        for (int i = 0; i < parameters->count; i++)
            update_parameter(&j, i);
    for (int i = 0; i < parameters->count; i++)
        if (!ag_is_read_only(parameters->tensors[i]))
            ag_parameter_changed(parameters->tensors[i]);
    return norm;
}
