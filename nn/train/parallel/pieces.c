#include "nn/train/parallel/pieces.h"

#include <math.h>

#include "nn/translator/memory.h"

/* Memory on the tape, roughly, in target tokens. Attention's grows with both lengths. */
static double cost_of(nn_example pair)
{
    return pair.target.length * (1 + pair.source.length / 16.0) + pair.source.length / 3.0;
}

static double total_cost(int count, const nn_example examples[])
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += cost_of(examples[i]);
    return total;
}

/* What a forward pass over one example leaves on the tape. */
static double tape_bytes(const nn_model *model, nn_example example)
{
    ag_mark mark = ag_tape_mark();
    nn_batch batch = nn_pack_examples(1, &example);
    nn_model_loss(model, batch.source, batch.target);
    double bytes = 0;
    for (const ag_tensor *x = ag_tape_last(); x != mark.last; x = x->previous)
        bytes += x->base == x ? ag_count(x) * sizeof(ag_real) : 0;
    ag_tape_rewind(mark, NULL, 0);
    return bytes;
}

double nn_most_cost(const nn_translator *translator, const nn_dataset *dataset)
{
    const nn_parameters *parameters = &translator->model->parameters;
    const double mean = total_cost(dataset->count, dataset->examples) / dataset->count;
    const double wished =
        fmax(1.3 * mean * translator->settings.batch, 2e9 / nn_parameters_size(parameters));

    /* The forward pass gets an eighth of the room: gradients and packed copies need theirs too. */
    nn_example typical = dataset->examples[0];
    for (int i = 1; i < dataset->count; i++)
        if (fabs(cost_of(dataset->examples[i]) - mean) < fabs(cost_of(typical) - mean))
            typical = dataset->examples[i];
    const double room = nn_room_for_tape(&translator->settings, parameters) / 8;
    return fmin(wished, fmax(1, room / tape_bytes(translator->model, typical) * cost_of(typical)));
}

int nn_count_pieces(int count, const nn_example examples[], double most_cost)
{
    return fmin(count, ceil(total_cost(count, examples) / most_cost));
}
