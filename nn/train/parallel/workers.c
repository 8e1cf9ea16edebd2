#include "nn/train/parallel/workers.h"

#include "nn/train/parallel/pieces.h"

enum { MOST_PARAMETERS = 12000000, LEAST_PAIRS_FOR_A_WORKER = 8 };

nn_workers nn_workers_new(const nn_translator *translator, const nn_dataset *dataset)
{
    const nn_parameters *parameters = &translator->model->parameters;
    int count = CLAMP(translator->settings.batch / LEAST_PAIRS_FOR_A_WORKER, 1, ag_get_threads());
    if (nn_parameters_size(parameters) > MOST_PARAMETERS)
        count = 1;
    nn_workers workers = {.parameters = parameters,
                          .count = count,
                          .stand_ins = g_new0(ag_stand_ins, count),
                          .most_cost = nn_most_cost(translator, dataset)};
    for (int worker = 1; worker < count; worker++)
        workers.stand_ins[worker] = ag_stand_ins_new(parameters->count, parameters->tensors);
    return workers;
}

void nn_workers_free(nn_workers *workers)
{
    for (int worker = 1; worker < workers->count; worker++)
        ag_stand_ins_free(&workers->stand_ins[worker]);
    g_clear_pointer(&workers->stand_ins, g_free);
}

typedef struct {
    const nn_workers *workers;
    nn_gradient_function *find;
    const void *job;
    const nn_example *examples; /* [count] */
    int count;
    double *losses; /* [workers] */
} batch;

/* A parameter that does not learn is shared as it is. */
static void use_stand_ins(ag_stand_ins *stand_ins)
{
    for (int i = 0; i < stand_ins->count; i++) {
        const bool learns = stand_ins->parameters[i]->needs_grad;
        if (learns || stand_ins->tensors[i])
            ag_set_read_only(ag_stand_in(stand_ins, i), !learns);
    }
    ag_use_stand_ins(stand_ins);
}

static void work(void *job, int worker)
{
    const batch *b = job;
    const nn_workers *workers = b->workers;
    const int rank = workers->team ? workers->team->rank : 0;
    const int ranks = workers->team ? workers->team->size : 1;

    /* Examples are dealt out like cards, so that every worker gets long and short ones. */
    g_autofree nn_example *own = g_new(nn_example, b->count);
    int count = 0;
    for (int i = rank + worker * ranks; i < b->count; i += ranks * workers->count)
        own[count++] = b->examples[i];

    /* Each drops other values. */
    const ag_context context = ag_get_context();
    ag_seed(context.seed | (uint64_t)worker << 32);
    ag_set_step(context.step * ranks + rank);

    use_stand_ins(&workers->stand_ins[worker]);
    const int pieces = nn_count_pieces(count, own, workers->most_cost / workers->count);
    for (int i = 0; i < pieces; i++) {
        const int begin = count * i / pieces, length = count * (i + 1) / pieces - begin;
        double share =
            nn_target_tokens(length, own + begin) / nn_target_tokens(b->count, b->examples);
        b->losses[worker] += b->find(b->job, length, own + begin, share);
    }
    ag_use_stand_ins(NULL);
}

/* A stand-in's gradient moves to the parameter's, and leaves zeros. */
AG_VECTORIZED static void move_range(void *job, int begin, int end)
{
    ag_real *restrict to = ((ag_real **)job)[0], *restrict from = ((ag_real **)job)[1];
    for (int i = begin; i < end; i++) {
        to[i] += from[i];
        from[i] = 0;
    }
}

static void gather_gradient(const nn_workers *workers, int index)
{
    const ag_tensor *parameter = workers->parameters->tensors[index];
    for (int worker = 1; worker < workers->count; worker++) {
        ag_real *gradients[] = {parameter->grad, workers->stand_ins[worker].tensors[index]->grad};
        ag_parallel(ag_count(parameter), 4, move_range, gradients);
    }
    if (workers->team)
        workers->team->sum(parameter->grad, ag_count(parameter));
}

double nn_share_out(const nn_workers *workers, nn_gradient_function *find, const void *job,
                    int count, const nn_example examples[])
{
    g_autofree double *losses = g_new0(double, workers->count);
    ag_parallel_tapes(workers->count, work, &(batch){workers, find, job, examples, count, losses});
    for (int i = 0; i < workers->parameters->count; i++)
        if (workers->parameters->tensors[i]->needs_grad)
            gather_gradient(workers, i);

    double loss = 0;
    for (int worker = 0; worker < workers->count; worker++)
        loss += losses[worker];
    if (!workers->team)
        return loss;
    ag_real everyones = loss;
    workers->team->sum(&everyones, 1);
    return everyones;
}
