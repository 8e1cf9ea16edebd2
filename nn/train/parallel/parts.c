#include "nn/train/parallel/parts.h"

#include <math.h>

/* Memory on the tape, roughly, in target tokens. Attention's grows with both lengths. */
static double cost_of(nn_example pair)
{
    return pair.target.length * (1 + pair.source.length / 16.0) + pair.source.length / 3.0;
}

double nn_most_cost(const nn_dataset *dataset, int batch_size, size_t parameters)
{
    double total = 0;
    for (int i = 0; i < dataset->count; i++)
        total += cost_of(dataset->examples[i]);
    return fmax(1.3 * total / dataset->count * batch_size, 2e9 / parameters);
}

/* Copies a sentence's ids off the tape, to *room, which it advances. */
static nn_sentence copy_sentence(nn_sequences all, int index, int **room)
{
    nn_sentence sentence = {*room, all.packing->length[index]};
    for (int time = 0; time < sentence.length; time++)
        *(*room)++ = ag_value(all.rows, nn_row(all.packing, index, time));
    return sentence;
}

typedef struct {
    const nn_trainer *trainer;
    nn_sentence *sources, *targets; /* [count]: each lane's after the one before */
    int *starts;                    /* [lanes + 1] */
    double tokens;                  /* of the whole batch's targets */
    double *losses;                 /* [lanes] */
} shares;

static void work_through_share(void *job, int lane)
{
    const shares *s = job;
    const int first = s->starts[lane], count = s->starts[lane + 1] - first;
    double cost = 0;
    for (int i = first; i < first + count; i++)
        cost += cost_of((nn_example){s->sources[i], s->targets[i]});

    const nn_lanes *lanes = &s->trainer->lanes;
    int parts = fmin(count, ceil(cost * lanes->count / s->trainer->most_cost));
    for (int i = 0; i < parts; i++) {
        int begin = first + count * i / parts, length = first + count * (i + 1) / parts - begin;
        ag_tape_reset();
        nn_batch part = {nn_pack_sentences(length, s->sources + begin),
                         nn_pack_sentences(length, s->targets + begin)};
        s->losses[lane] += nn_trainer_backward(s->trainer, lanes->models[lane], part,
                                               ag_count(part.target.rows) / s->tokens);
    }
}

double nn_backward_in_parts(const nn_trainer *trainer, nn_batch batch, int first, int stride)
{
    const int size = batch.source.packing->batch, lanes = trainer->lanes.count;
    const size_t tokens = ag_count(batch.target.rows);
    int *ids = g_new(int, ag_count(batch.source.rows) + tokens);
    nn_sentence *sentences = g_new(nn_sentence, 2 * size);
    int *starts = g_new(int, lanes + 1);
    shares s = {trainer, sentences, sentences + size, starts, tokens, g_new0(double, lanes)};

    /* Dealt out like cards, so that every lane gets long and short ones. */
    int *room = ids, count = starts[0] = 0;
    for (int lane = 0; lane < lanes; starts[++lane] = count)
        for (int i = first + lane * stride; i < size; i += stride * lanes, count++) {
            s.sources[count] = copy_sentence(batch.source, i, &room);
            s.targets[count] = copy_sentence(batch.target, i, &room);
        }
    nn_lanes_run(&trainer->lanes, trainer->settings->seed, work_through_share, &s);

    double loss = 0;
    for (int lane = 0; lane < lanes; lane++)
        loss += s.losses[lane];
    g_free(s.losses);
    g_free(starts);
    g_free(sentences);
    g_free(ids);
    return loss;
}
