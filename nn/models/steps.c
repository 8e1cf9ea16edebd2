/* Predicting a known target with a model's `step`: for a model that has no `all_steps`, and for
 * feeding a model its own guesses. */
#include "nn/models/model.h"

typedef struct {
    const nn_model *model;
    double teacher_forcing;
} teacher;

enum { GUESS = NN_BUNDLE_SIZE - 1 }; /* where the model's last guess rides along with its state */

static void taught_step(const void *layer, nn_step *step)
{
    const teacher *t = layer;
    ag_tensor *previous = step->input, *guess = step->state.part[GUESS]; /* [rows] */
    if (t->teacher_forcing < 1 && guess) {
        ag_tensor *taught = ag_bernoulli(previous->shape, t->teacher_forcing, 1);
        previous = ag_add(guess, ag_mul(taught, ag_sub(previous, guess)));
    }
    nn_decoding decoding = {.memory = step->fixed, .state = step->state};
    nn_prediction prediction = t->model->step(t->model, previous, &decoding);
    step->state = decoding.state;
    if (t->teacher_forcing < 1)
        step->state.part[GUESS] = ag_argmax(prediction.logits);
    step->output = (nn_bundle){{prediction.logits, prediction.attention}};
}

nn_prediction nn_model_take_steps(const nn_model *model, nn_sequences previous,
                                  nn_decoding decoding, double teacher_forcing)
{
    nn_scanned scanned = nn_scan(taught_step, &(teacher){model, teacher_forcing}, previous,
                                 decoding.memory, decoding.state, NN_FORWARD);
    return (nn_prediction){.logits = scanned.output.part[0], .attention = scanned.output.part[1]};
}
