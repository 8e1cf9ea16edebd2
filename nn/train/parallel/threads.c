#include "nn/train/parallel/threads.h"

#include "nn/translator/architecture.h"

enum { MOST_PARAMETERS = 12000000, LEAST_PAIRS_IN_A_LANE = 8 };

/* A program may have put a model of its own into the translator. */
static bool is_twin(const nn_model *twin, const nn_model *model)
{
    bool same = twin->encode == model->encode && twin->step == model->step &&
                twin->all_steps == model->all_steps &&
                twin->parameters.count == model->parameters.count;
    for (int i = 0; same && i < model->parameters.count; i++)
        same =
            ag_shape_equal(twin->parameters.tensors[i]->shape, model->parameters.tensors[i]->shape);
    return same;
}

nn_lanes nn_lanes_new(const nn_translator *translator)
{
    const nn_parameters *parameters = &translator->model->parameters;
    int wanted = MIN(ag_get_threads(), translator->settings.batch / LEAST_PAIRS_IN_A_LANE);
    nn_lanes lanes = {1, g_new(nn_model *, wanted + 1), g_ptr_array_new()};
    lanes.models[0] = translator->model;
    while (lanes.count < wanted && nn_parameters_size(parameters) <= MOST_PARAMETERS) {
        nn_model *twin = nn_architecture_new(translator, true);
        if (!is_twin(twin, translator->model)) {
            nn_model_free(twin);
            break;
        }
        for (int i = 0; i < parameters->count; i++) {
            g_ptr_array_add(lanes.unused, twin->parameters.tensors[i]->data);
            twin->parameters.tensors[i]->data = parameters->tensors[i]->data;
        }
        lanes.models[lanes.count++] = twin;
    }
    return lanes;
}

void nn_lanes_free(nn_lanes *lanes)
{
    for (int lane = 1, next = 0; lane < lanes->count; lane++) {
        const nn_parameters *parameters = &lanes->models[lane]->parameters;
        for (int i = 0; i < parameters->count; i++)
            parameters->tensors[i]->data = lanes->unused->pdata[next++];
        nn_model_free(lanes->models[lane]);
    }
    g_clear_pointer(&lanes->unused, g_ptr_array_unref);
    g_clear_pointer(&lanes->models, g_free);
}

typedef struct {
    uint64_t seed, step;
    void (*work)(void *job, int lane);
    void *job;
} errand;

static void run_lanes(void *job, int begin, int end)
{
    const errand *e = job;
    for (int lane = begin; lane < end; lane++) {
        ag_seed(e->seed | (uint64_t)lane << 32);
        ag_set_step(e->step);
        e->work(e->job, lane);
    }
}

/* A twin's gradient moves to the model's, and leaves zeros. */
AG_VECTORIZED static void move_range(void *job, int begin, int end)
{
    ag_real *restrict to = ((ag_real **)job)[0], *restrict from = ((ag_real **)job)[1];
    for (int i = begin; i < end; i++) {
        to[i] += from[i];
        from[i] = 0;
    }
}

void nn_lanes_run(const nn_lanes *lanes, int seed, void (*work)(void *job, int lane), void *job)
{
    errand e = {seed, ag_get_step(), work, job};
    ag_parallel(lanes->count, ag_is_observed() ? 0 : G_MAXINT, run_lanes, &e);
    const nn_parameters *parameters = &lanes->models[0]->parameters;
    for (int i = 0; i < parameters->count; i++)
        for (int lane = 1; lane < lanes->count; lane++) {
            ag_real *gradients[] = {parameters->tensors[i]->grad,
                                    lanes->models[lane]->parameters.tensors[i]->grad};
            ag_parallel(ag_count(parameters->tensors[i]), 4, move_range, gradients);
        }
}
