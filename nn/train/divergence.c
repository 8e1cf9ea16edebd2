#include "nn/train/divergence.h"

#include "autograd/inspect/nan_trace.h"
#include "nn/battery/battery.h"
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

/* What the battery says of the first of the model's parts that fails it. */
static char *blame_a_part(const nn_settings *settings)
{
    for (nn_family family = 0; family <= NN_ARCHITECTURES; family++) {
        const void *kind = nn_settings_kind(settings, family);
        nn_remark remark =
            kind ? nn_check_part(family, &(nn_part){.kind = kind}) : (nn_remark){.ok = true};
        if (!remark.ok)
            return g_strdup_printf("Look at %s%s.c: %s. Test it with: make test T=%s",
                                   nn_family_folder(family), nn_kind_name(family, kind),
                                   remark.text, nn_kind_name(family, kind));
    }
    return g_strdup("Look at that layer, and test what you have edited with: make check");
}

static bool failed_at_once(const nn_trainer *t, const char *cause, GError **error)
{
    g_autofree char *advice = blame_a_part(t->settings);
    return nn_fail(error, NN_ERROR_DATA,
                   "the first step failed: %s. No weight has moved yet, so the fault is in the "
                   "model and not in the rate. %s",
                   cause, advice);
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
    const char *cause = trace.found ? trace.message : overgrown;
    return trainer->progress.step == 0
               ? failed_at_once(trainer, cause, error)
               : diverged(trainer, trainer->progress.step + 1, cause, error);
}

bool nn_fail_at_bad_validation(const nn_trainer *trainer, GError **error)
{
    g_autofree char *cause =
        g_strdup_printf("the validation loss is %.3g", trainer->progress.valid_loss);
    return diverged(trainer, trainer->progress.step, cause, error);
}
