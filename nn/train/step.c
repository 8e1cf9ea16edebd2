/* One step of training: reset, pack, loss, backward, update. */
#include "nn/train/step.h"

#include <math.h>

/* Adds the gradient for these sentence pairs to the parameters. They are `share` of their batch. */
static double add_gradient(const void *job, int count, const nn_example pairs[], double share)
{
    const nn_trainer *trainer = job;
    const nn_model *model = trainer->progress.translator->model;
    ag_tape_reset();
    nn_batch batch = nn_pack_examples(count, pairs); /* the ids, as in sequences.h */
    ag_tensor *loss = nn_model_training_loss(model, batch.source, batch.target, trainer->objective);
    loss = ag_scale(loss, share);
    ag_backward(loss);
    return ag_value(loss, 0);
}

/* On one thread, this is add_gradient(trainer, batch_size, batch, 1). On several, each calls it for
 * a piece of the batch, and the pieces' gradients are added up. */
double nn_find_gradient(nn_trainer *trainer)
{
    ag_context before = ag_get_context();
    nn_trainer_start_step(trainer); /* chooses the batch and the rate, and switches dropout on */
    double loss =
        nn_share_out(&trainer->workers, add_gradient, trainer, trainer->batch_size, trainer->batch);
    ag_set_context(before);
    return loss;
}

double nn_train_step(nn_trainer *trainer)
{
    double loss = nn_find_gradient(trainer);
    trainer->progress.gradient_norm = NAN;
    if (nn_loss_is_hopeless(loss)) /* NaN or huge, which ends the training */
        return loss;
    NN_TELL(trainer->listeners, before_update, &trainer->progress); /* logs may read the gradient */

    /* Shortens a gradient that is too long, subtracts the optimizer's step from each weight, and
     * sets the gradient back to zero. */
    trainer->progress.gradient_norm = nn_optimizer_step(&trainer->optimizer);
    return loss;
}
