#include "nn/inspect/inspection.h"

#include <string.h>

#include "autograd/inspect/inspect.h"

static const nn_sentence SHORTEST = {(const int[]){NN_UNK, NN_EOS}, 2};

/* The gradient check nudges the numbers, so a stand-in that learns gets a copy of those too. */
static void take_stand_ins(nn_inspection *inspection, const char *prefix)
{
    for (int i = 0; i < inspection->stand_ins.count; i++) {
        const ag_tensor *parameter = inspection->stand_ins.parameters[i];
        if (prefix && g_str_has_prefix(parameter->name, prefix)) {
            size_t bytes = ag_count(parameter) * sizeof(ag_real);
            ag_stand_in(&inspection->stand_ins, i)->data =
                memcpy(ag_scratch(bytes), parameter->data, bytes);
        } else if (!ag_is_read_only(parameter)) {
            ag_set_read_only(ag_stand_in(&inspection->stand_ins, i), true);
        }
    }
    ag_use_stand_ins(&inspection->stand_ins);
}

nn_inspection nn_inspection_open(const nn_model *model, const char *prefix)
{
    const nn_parameters *parameters = &model->parameters;
    nn_inspection inspection = {.stand_ins =
                                    ag_stand_ins_new(parameters->count, parameters->tensors),
                                .mode = ag_set_mode(AG_EVALUATE)};
    ag_tape_reset();
    take_stand_ins(&inspection, prefix);
    return inspection;
}

nn_inspection nn_inspection_begin(const nn_model *model, const nn_reading *reading,
                                  const char *prefix)
{
    nn_inspection inspection = nn_inspection_open(model, prefix);
    ag_tensor *logits = nn_reading_predict(reading, model).logits;
    ag_enter("loss");
    ag_tensor *targets = ag_ids(reading->target.length, reading->target.ids);
    inspection.losses = ag_cross_entropy(logits, targets);
    inspection.loss = ag_mean(inspection.losses);
    ag_leave();
    return inspection;
}

void nn_inspection_end(nn_inspection inspection)
{
    ag_tape_reset();
    ag_use_stand_ins(NULL);
    ag_stand_ins_free(&inspection.stand_ins);
    ag_set_mode(inspection.mode);
}

void nn_inspection_backward_from(nn_inspection inspection, int time)
{
    ag_backward(ag_sum(ag_slice(inspection.losses, 0, time, time + 1)));
}

nn_prediction nn_take_step(const nn_model *model, nn_decoding *decoding, nn_sentence target,
                           int time)
{
    ag_enter("decoder");
    ag_enter_step(time);
    ag_tensor *previous = ag_ids(1, &(int){time == 0 ? NN_SOS : target.ids[time - 1]});
    nn_prediction prediction = model->step(model, previous, decoding);
    ag_leave();
    ag_leave();
    return prediction;
}

static bool is_lookup(const ag_tensor *x)
{
    return g_str_equal(x->op->name, "gather") && ag_is_parameter(x->inputs[0]);
}

/* Whatever its tables are called, a model looks the source up first, and the target once
 * nn_model_predict has entered the decoder. A table of positions starts at row 0, as no sentence
 * does. */
static const ag_tensor *first_lookup(nn_side side)
{
    const ag_tensor *x = ag_tape_first();
    while (x && !(is_lookup(x) && ag_value(x->inputs[1], 0) != NN_PAD &&
                  (side == NN_SOURCE || ag_levels_within(x->scope->path, "decoder") >= 0)))
        x = x->next;
    if (!x)
        ag_fail("the model has no embedding for its %s", side == NN_SOURCE ? "source" : "target");
    return x;
}

const ag_tensor *nn_embedding_table(const nn_model *model, nn_side side)
{
    nn_inspection inspection =
        nn_inspection_begin(model, &(nn_reading){.source = SHORTEST, .target = SHORTEST}, NULL);
    const char *path = first_lookup(side)->inputs[0]->name; /* perhaps a stand-in's */
    nn_inspection_end(inspection);
    return nn_parameters_find(&model->parameters, path);
}

/* A model embeds a sentence all at once, or a token in each step. Either way they come in order. */
void nn_gradient_by_token(nn_side side, float norms[], int tokens)
{
    const ag_tensor *first = first_lookup(side), *table = first->inputs[0];
    int token = 0;
    for (const ag_tensor *x = first; x; x = x->next)
        for (int row = 0;
             is_lookup(x) && x->inputs[0] == table && row < ag_size(x, 0) && token < tokens; row++)
            norms[token++] = ag_row_norm(x, AG_GRADIENTS, row);
    if (token < tokens)
        ag_fail("the model took %d rows from %s, for %d tokens", token, table->name, tokens);
}

bool nn_reading_trace_nans(const nn_reading *reading, const nn_model *model, GError **error)
{
    ag_nan_trace trace;
    ag_nan_trace_start(&trace, false);
    nn_inspection inspection = nn_inspection_begin(model, reading, "");
    ag_backward(inspection.loss);
    ag_nan_trace_stop(&trace);
    nn_inspection_end(inspection);
    return !trace.found || nn_fail(error, NN_ERROR_DATA, "%s: %s", reading->name, trace.message);
}

typedef struct {
    const nn_translator *translator;
    nn_sentence sources[2], targets[2];
} small_batch;

static ag_tensor *training_loss(const void *data)
{
    const small_batch *batch = data;
    const nn_settings *settings = &batch->translator->settings;
    nn_sequences source = nn_pack_sentences(2, batch->sources);
    return nn_model_training_loss(batch->translator->model, source,
                                  nn_pack_sentences(2, batch->targets),
                                  (nn_objective){.teacher_forcing = 1,
                                                 .smoothing = settings->smoothing,
                                                 .coverage = settings->coverage_loss});
}

ag_verdict nn_reading_check_gradients(const nn_reading *reading, const nn_translator *translator)
{
    nn_inspection inspection = nn_inspection_open(translator->model, "");
    ag_set_mode(AG_TRAIN);
    small_batch batch = {translator, {SHORTEST, reading->source}, {SHORTEST, reading->target}};
    ag_verdict verdict = ag_check_function(training_loss, &batch, 0, NULL);
    nn_inspection_end(inspection);
    return verdict;
}
