#include "nn/train/divergence.h"

#include "autograd/inspect/nan_trace.h"
#include "nn/train/step.h"

static bool diverged(const nn_trainer *t, long step, const char *cause, GError **error)
{
    g_autofree char *kept = t->best.best_epoch
                                ? g_strdup_printf("%s keeps epoch %d, the last good model",
                                                  t->model_path, t->best.best_epoch)
                                : g_strdup("No epoch was good, so no model was written");
    return nn_fail(error, NN_ERROR_DATA,
                   "training diverged at step %ld: %s. %s. Try a lower --lr, or a --clip of 1",
                   step, cause, kept);
}

/* The weights have not moved and the random numbers replay, so the step goes the same way. */
bool nn_fail_at_bad_step(nn_trainer *trainer, GError **error)
{
    ag_nan_trace trace;
    trainer->workers.team = NULL; /* this machine repeats the whole batch alone */
    nn_parameters_zero_gradients(trainer->optimizer.parameters);
    ag_nan_trace_start(&trace, false);
    double loss = nn_find_gradient(trainer);
    ag_nan_trace_stop(&trace);
    nn_parameters_zero_gradients(trainer->optimizer.parameters);
    g_autofree char *overgrown = nn_loss_is_hopeless(loss)
                                     ? g_strdup_printf("the loss has grown to %.3g", loss)
                                     : g_strdup("the gradient's norm is infinite");
    return diverged(trainer, trainer->progress.step + 1, trace.found ? trace.message : overgrown,
                    error);
}

bool nn_fail_at_bad_validation(const nn_trainer *trainer, GError **error)
{
    g_autofree char *cause =
        g_strdup_printf("the validation loss is %.3g", trainer->progress.valid_loss);
    return diverged(trainer, trainer->progress.step, cause, error);
}
