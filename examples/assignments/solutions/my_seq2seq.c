/* A solution to assignment 3. */
#include "examples/assignments/3_seq2seq/my_seq2seq.h"

typedef struct {
    nn_model model; /* this comes first */
    nn_embedding source, target;
    nn_cell forward, reverse, cell;
    nn_linear combine, output;
} seq2seq;

/* ---- Part 1: the encoder ---- */

static ag_tensor *at_time(ag_tensor *x, int time)
{
    return ag_squeeze(ag_slice(x, 1, time, time + 1), 1);
}

/* Runs a cell over x [batch, source, embed]. Gives its states, and sets *last to the final one. */
static ag_tensor *run_cell(const nn_cell *cell, ag_tensor *x, ag_tensor *mask, bool backwards,
                           ag_tensor **last)
{
    const int steps = ag_size(x, 1);
    ag_tensor *x_gates = nn_cell_input(cell, x), **states = ag_scratch(steps * sizeof *states);
    ag_tensor *h = nn_cell_zero_state(cell, ag_size(x, 0)).h;
    for (int i = 0; i < steps; i++) {
        const int time = backwards ? steps - 1 - i : i;
        ag_enter_step(time);
        ag_tensor *next = nn_cell_step(cell, at_time(x_gates, time), (nn_state){.h = h}).h;
        ag_tensor *real = ag_slice(mask, 1, time, time + 1); /* [batch, 1] */
        h = ag_add(h, ag_mul(real, ag_sub(next, h)));
        states[time] = ag_unsqueeze(h, 1);
        ag_leave();
    }
    *last = h;
    return ag_concat_all(steps, states, 1);
}

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const seq2seq *self = (const seq2seq *)model;
    ag_enter("encoder");
    ag_tensor *x =
        nn_unpack(nn_with_rows(source, nn_embedding_forward(&self->source, source.rows)));
    ag_tensor *mask = nn_padding_mask(source.packing), *last[2];
    ag_tensor *forward = run_cell(&self->forward, x, mask, false, &last[0]);
    ag_tensor *reverse = run_cell(&self->reverse, x, mask, true, &last[1]);
    nn_decoding decoding = {.memory.part = {ag_concat(forward, reverse, 2), mask},
                            .state.part = {ag_concat(last[0], last[1], 1)}};
    ag_leave();
    return decoding;
}

/* ---- Part 2: attention ---- */

nn_attended my_attend(ag_tensor *query, ag_tensor *states, ag_tensor *mask)
{
    ag_tensor *scores = ag_squeeze(ag_matmul(states, ag_unsqueeze(query, 2)), 2);
    ag_tensor *weights = ag_softmax(ag_mask(scores, mask, -1e30), 1); /* [batch, source] */
    ag_tensor *context = ag_squeeze(ag_matmul(ag_unsqueeze(weights, 1), states), 1);
    return (nn_attended){.context = context, .weights = ag_name(weights, "weights")};
}

/* ---- Part 3: the decoder ---- */

static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const seq2seq *self = (const seq2seq *)model;
    ag_tensor *x_gates = nn_cell_input(&self->cell, nn_embedding_forward(&self->target, previous));
    ag_tensor *h = nn_cell_step(&self->cell, x_gates, (nn_state){.h = decoding->state.part[0]}).h;
    decoding->state.part[0] = h;
    nn_attended found = my_attend(h, decoding->memory.part[0], decoding->memory.part[1]);
    ag_tensor *both = nn_linear_forward(&self->combine, ag_concat(h, found.context, 1));
    return (nn_prediction){.logits = nn_linear_forward(&self->output, ag_normalize(both)),
                           .attention = found.weights};
}

static void create(nn_model *model, const nn_model_config *config)
{
    seq2seq *self = (seq2seq *)model;
    nn_parameters *parameters = &model->parameters;
    const nn_cell_kind *gru = nn_cell_named("gru");
    const int embed = config->embed, hidden = config->hidden;
    model->encode = encode;
    model->step = step;
    ag_enter("encoder");
    self->source = nn_embedding_new(parameters, "embedding", config->source_vocabulary, embed);
    self->forward = nn_cell_new(parameters, "forward", gru, embed, hidden / 2);
    self->reverse = nn_cell_new(parameters, "reverse", gru, embed, hidden - hidden / 2);
    ag_leave();
    ag_enter("decoder");
    self->target = nn_embedding_new(parameters, "embedding", config->target_vocabulary, embed);
    self->cell = nn_cell_new(parameters, "cell", gru, embed, hidden);
    self->combine = nn_linear_new(parameters, "combine", 2 * hidden, embed);
    self->output = nn_linear_new(parameters, "output", embed, config->target_vocabulary);
    ag_leave();
}

static const nn_model_kind kind = {
    .size = sizeof(seq2seq), .create = create, .uses = "embed hidden"};
NN_REGISTER_MODEL(kind)

/* ---- Part 4: the masked loss ---- */

ag_tensor *my_masked_loss(ag_tensor *logits, ag_tensor *targets)
{
    const int places = (int)ag_count(targets);
    ag_tensor *ids = ag_reshape(targets, AG_SHAPE(places));
    ag_tensor *each =
        ag_cross_entropy(ag_reshape(logits, AG_SHAPE(places, ag_size(logits, 2))), ids);
    int real = 0;
    for (int i = 0; i < places; i++)
        real += ag_value(ids, i) != NN_PAD;
    return ag_scale(ag_sum(ag_mask(each, ids, 0)), 1.0 / real); /* NN_PAD is 0, so ids is a mask */
}

/* ---- Part 5: teacher forcing ---- */

ag_tensor *my_batch_loss(const nn_model *model, int count, const nn_example pairs[])
{
    const nn_batch batch = nn_pack_examples(count, pairs);
    nn_decoding decoding = model->encode(model, batch.source);
    ag_tensor *targets = nn_unpack(batch.target); /* [count, steps] */
    const int steps = ag_size(targets, 1);
    ag_tensor **logits = ag_scratch(steps * sizeof *logits);
    ag_tensor *previous = ag_add(ag_constant(AG_SHAPE(count), NULL), ag_scalar(NN_SOS));
    for (int time = 0; time < steps; time++) {
        logits[time] = ag_unsqueeze(model->step(model, previous, &decoding).logits, 1);
        previous = at_time(targets, time);
    }
    return my_masked_loss(ag_concat_all(steps, logits, 1), targets);
}

/* ---- Part 6: the training loop ---- */

void my_train(nn_model *model, int count, const nn_example pairs[], my_plan plan)
{
    const int batches = (count + plan.batch - 1) / plan.batch, steps = plan.epochs * batches;
    int *order = ag_allocate(count * sizeof *order);
    nn_example *batch = ag_allocate(plan.batch * sizeof *batch);
    for (int i = 0; i < count; i++)
        order[i] = i;
    ag_random random = ag_random_new();
    nn_optimizer adam = nn_adam(&model->parameters, plan.rate);
    adam.max_norm = plan.max_norm;

    for (int epoch = 0, done = 0; epoch < plan.epochs; epoch++) {
        ag_random_shuffle(&random, order, count);
        for (int first = 0; first < count; first += plan.batch, done++) {
            const int size = count - first < plan.batch ? count - first : plan.batch;
            for (int i = 0; i < size; i++)
                batch[i] = pairs[order[first + i]];
            ag_tape_reset();
            ag_backward(my_batch_loss(model, size, batch));
            adam.rate = plan.rate * (1 - (double)done / steps);
            nn_optimizer_step(&adam);
        }
    }
    nn_optimizer_free(&adam);
    free(batch);
    free(order);
}
