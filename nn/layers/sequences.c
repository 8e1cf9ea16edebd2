/* These functions compute from the tensor `places`, and not from the lengths, so that they can be
 * exported. */
#include "nn/layers/sequences.h"

static int *new_ints(int count)
{
    return ag_scratch(count * sizeof(int));
}

static const nn_packing *packing_new(int batch, const int lengths[])
{
    if (batch < 1)
        ag_fail("pack: a batch needs at least one sentence");
    nn_packing *packing = ag_scratch(sizeof *packing);
    *packing = (nn_packing){.batch = batch,
                            .length = new_ints(batch),
                            .order = new_ints(batch),
                            .rank = new_ints(batch)};

    /* An insertion sort: stable, and quick on batches that come sorted. */
    for (int sentence = 0; sentence < batch; sentence++) {
        if (lengths[sentence] < 1)
            ag_fail("pack: sentence %d has length %d", sentence, lengths[sentence]);
        packing->length[sentence] = lengths[sentence];
        int place = sentence;
        for (; place > 0 && lengths[packing->order[place - 1]] < lengths[sentence]; place--)
            packing->order[place] = packing->order[place - 1];
        packing->order[place] = sentence;
    }
    for (int place = 0; place < batch; place++)
        packing->rank[packing->order[place]] = place;

    packing->steps = lengths[packing->order[0]];
    packing->first_row = new_ints(packing->steps + 1);
    packing->first_row[0] = 0;
    for (int time = 0, running = batch; time < packing->steps; time++) {
        while (lengths[packing->order[running - 1]] <= time) /* never the longest */
            running--;
        packing->first_row[time + 1] = packing->first_row[time] + running;
    }

    packing->places = ag_constant(AG_SHAPE(packing->first_row[packing->steps]), NULL);
    for (int sentence = 0; sentence < batch; sentence++)
        for (int time = 0; time < lengths[sentence]; time++)
            packing->places->data[nn_row(packing, sentence, time)] =
                sentence * packing->steps + time;
    return packing;
}

nn_sequences nn_pack_sentences(int batch, const nn_sentence sentences[])
{
    int *lengths = new_ints(batch);
    for (int sentence = 0; sentence < batch; sentence++)
        lengths[sentence] = sentences[sentence].length;
    const nn_packing *packing = packing_new(batch, lengths);

    ag_tensor *ids = ag_constant(packing->places->shape, NULL);
    for (int sentence = 0; sentence < batch; sentence++)
        for (int time = 0; time < lengths[sentence]; time++)
            ids->data[nn_row(packing, sentence, time)] = sentences[sentence].ids[time];
    return (nn_sequences){ids, packing};
}

ag_tensor *nn_pack_like(nn_sequences sequences, ag_tensor *padded)
{
    const nn_packing *packing = sequences.packing;
    if (!packing)
        return ag_squeeze(padded, 1);
    if (ag_size(padded, 0) != packing->batch || ag_size(padded, 1) < packing->steps)
        ag_fail("pack: a length of %d, in a batch of %d, does not fit in %s", packing->steps,
                packing->batch, ag_shape_text(padded->shape).text);
    if (ag_size(padded, 1) > packing->steps)
        padded = ag_slice(padded, 1, 0, packing->steps);
    ag_shape list = {padded->shape.rank - 1, {packing->batch * packing->steps}};
    for (int axis = 1; axis < list.rank; axis++)
        list.size[axis] = padded->shape.size[axis + 1];
    return ag_gather(ag_reshape(padded, list), packing->places);
}

nn_sequences nn_pack(ag_tensor *padded, const int lengths[])
{
    nn_sequences sequences = {NULL, packing_new(ag_size(padded, 0), lengths)};
    return nn_with_rows(sequences, nn_pack_like(sequences, padded));
}

ag_tensor *nn_unpack(nn_sequences sequences)
{
    if (!sequences.packing)
        return ag_unsqueeze(sequences.rows, 1);
    int batch = sequences.packing->batch, steps = sequences.packing->steps;
    ag_tensor *cells = ag_scatter(sequences.rows, sequences.packing->places, batch * steps);
    if (cells->shape.rank == AG_MAX_RANK)
        ag_fail("unpack: %s has no room for a time axis", ag_shape_text(cells->shape).text);
    ag_shape grid = {cells->shape.rank + 1, {batch, steps}};
    for (int axis = 2; axis < grid.rank; axis++)
        grid.size[axis] = cells->shape.size[axis - 1];
    return ag_reshape(cells, grid);
}

ag_tensor *nn_token_positions(const nn_packing *packing)
{
    ag_tensor *zeros = ag_constant(AG_SHAPE(packing->batch, 1), NULL);
    return nn_pack_like((nn_sequences){NULL, packing}, ag_add(zeros, ag_range(packing->steps)));
}

ag_tensor *nn_padding_mask(const nn_packing *packing)
{
    ag_tensor *ones = ag_add(ag_constant(packing->places->shape, NULL), ag_scalar(1));
    return nn_unpack((nn_sequences){ones, packing});
}
