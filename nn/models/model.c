#include "nn/models/model.h"

#include <stdlib.h>

#include "nn/layers/coverage.h"

/* The decoder's inputs are its targets, one step late: "<sos> i ran" for "i ran <eos>". */
static nn_sequences previous_tokens(nn_sequences target)
{
    const nn_packing *packing = target.packing;
    ag_tensor *previous = ag_constant(target.rows->shape, NULL);
    for (int sentence = 0; sentence < packing->batch; sentence++)
        for (int time = 0; time < packing->length[sentence]; time++)
            previous->data[nn_row(packing, sentence, time)] =
                time == 0 ? NN_SOS : ag_value(target.rows, nn_row(packing, sentence, time - 1));
    return nn_with_rows(target, previous);
}

static nn_prediction predict(const nn_model *model, nn_sequences source, nn_sequences target,
                             double teacher_forcing, const nn_shortlist *shortlist)
{
    if (source.packing->batch != target.packing->batch)
        ag_fail("predict: %d sources but %d targets", source.packing->batch, target.packing->batch);
    nn_decoding decoding = model->encode(model, source);
    decoding.shortlist = shortlist;

    ag_enter("decoder");
    nn_sequences previous = previous_tokens(target);
    nn_prediction prediction =
        teacher_forcing >= 1 && model->all_steps
            ? model->all_steps(model, previous, decoding)
            : nn_model_take_steps(model, previous, decoding, teacher_forcing);
    ag_leave();
    return prediction;
}

nn_prediction nn_model_predict(const nn_model *model, nn_sequences source, nn_sequences target,
                               double teacher_forcing)
{
    return predict(model, source, target, teacher_forcing, NULL);
}

/* NULL unless it would save much. A model that is fed its own guesses must score every word. */
static const nn_shortlist *draw_shortlist(const nn_model *model, nn_sequences target,
                                          nn_objective objective)
{
    if (objective.shortlist == 0 || objective.shortlist > model->shortlist_from / 4 ||
        objective.teacher_forcing < 1 || !model->all_steps)
        return NULL;
    return nn_shortlist_draw(target.rows, model->shortlist_from, objective.shortlist);
}

/* The cross-entropy, -log softmax(logits)[target], as a mean over the tokens. One token's
 * gradient by its logits is the softmax, less 1 at the target; the mean divides that by the tokens.
 */
static ag_tensor *word_loss(const nn_model *model, nn_prediction prediction, ag_tensor *targets,
                            double smoothing)
{
    if (model->loss)
        return model->loss(model, prediction, targets, smoothing);
    return ag_mean(ag_smoothed_cross_entropy(prediction.logits, targets, smoothing));
}

ag_tensor *nn_model_training_loss(const nn_model *model, nn_sequences source, nn_sequences target,
                                  nn_objective objective)
{
    const nn_shortlist *shortlist = draw_shortlist(model, target, objective);
    nn_prediction prediction = predict(model, source, target, objective.teacher_forcing, shortlist);
    ag_enter("loss");
    ag_tensor *targets = nn_shortlist_columns(shortlist, target.rows);
    ag_tensor *loss = word_loss(model, prediction, targets, objective.smoothing);
    if (objective.coverage > 0) {
        if (!prediction.attention)
            ag_fail("a coverage loss needs a model with attention");
        ag_tensor *repeats = nn_coverage_loss(nn_with_rows(target, prediction.attention));
        loss = ag_add(loss, ag_scale(ag_mean(repeats), objective.coverage));
    }
    ag_leave();
    return loss;
}

ag_tensor *nn_model_loss(const nn_model *model, nn_sequences source, nn_sequences target)
{
    return nn_model_training_loss(model, source, target, (nn_objective){.teacher_forcing = 1});
}

void nn_model_free(nn_model *model)
{
    if (model)
        nn_parameters_free(&model->parameters);
    free(model);
}
