#include "nn/inspect/inspection.h"

#include "autograd/inspect/inspect.h"

nn_inspection nn_inspection_begin(const nn_model *model, const nn_reading *reading,
                                  const char *prefix)
{
    const nn_parameters *parameters = &model->parameters;
    nn_inspection inspection = {.parameters = parameters,
                                .was_frozen = g_new0(bool, parameters->count),
                                .mode = ag_set_mode(AG_EVALUATE)};
    for (int i = 0; i < parameters->count; i++) {
        ag_tensor *parameter = parameters->tensors[i];
        inspection.was_frozen[i] = parameter->frozen;
        ag_freeze(parameter, !prefix || !g_str_has_prefix(parameter->name, prefix));
    }
    nn_parameters_zero_gradients(parameters);
    ag_tape_reset();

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
    nn_parameters_zero_gradients(inspection.parameters);
    for (int i = 0; i < inspection.parameters->count; i++)
        ag_freeze(inspection.parameters->tensors[i], inspection.was_frozen[i]);
    g_free(inspection.was_frozen);
    ag_set_mode(inspection.mode);
}

void nn_inspection_backward_from(nn_inspection inspection, int time)
{
    ag_backward(ag_sum(ag_slice(inspection.losses, 0, time, time + 1)));
}

/* A model embeds a sentence all at once, or a token in each step. Either way they come in order. */
void nn_gradient_by_token(const char *side, float norms[], int tokens)
{
    g_autofree char *table = g_strconcat(side, "/embedding/table", NULL);
    const ag_tensor *embedding = ag_find(table);
    int token = 0;
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next) {
        if (!g_str_equal(x->op->name, "gather") || x->inputs[0] != embedding)
            continue;
        for (int row = 0; row < ag_size(x, 0) && token < tokens; row++)
            norms[token++] = ag_row_norm(x, AG_GRADIENTS, row);
    }
    if (token < tokens)
        ag_fail("the model took %d rows from %s, for %d tokens", token, table, tokens);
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
