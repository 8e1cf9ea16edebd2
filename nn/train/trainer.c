/* Setting a training up, and each of its steps. The loop is in train.c, and the step in step.c. */
#include "nn/train/trainer.h"

#include "nn/base/version.h"

static bool check_settings(const nn_settings *settings, GError **error)
{
    if (!nn_settings_check(settings, error))
        return false;
    if (!g_str_equal(settings->sampling, "constant") && settings->teacher_forcing == 1)
        return nn_fail(error, NN_ERROR_USAGE,
                       "--sampling %s needs a --teacher-forcing below 1 to fall to, such as 0.7",
                       settings->sampling);
    return true;
}

static bool make_writable(const nn_parameters *parameters, GError **error)
{
    nn_parameters_set_read_only(parameters, false);
    for (int i = 0; i < parameters->count; i++)
        if (parameters->tensors[i]->needs_grad)
            return true;
    return nn_fail(
        error, NN_ERROR_USAGE,
        "every parameter is frozen (--freeze or ag_freeze), so there is nothing to train");
}

static void deal_batches(nn_trainer *t, int epoch)
{
    g_clear_pointer(&t->batches, nn_batches_free);
    t->batches = nn_batches_new(t->dataset, t->settings->batch, t->settings->seed, epoch);
    t->progress.epoch = epoch;
}

/* The 16-bit precision that is asked for, or for "auto" either, if this processor has it. */
static ag_precision choose_precision(const char *name)
{
    for (ag_precision precision = AG_BF16; precision <= AG_INT16; precision++)
        if ((g_str_equal(name, "auto") || g_str_equal(name, ag_format_name(precision))) &&
            ag_has_precision(precision))
            return precision;
    return AG_F32;
}

nn_trainer *nn_trainer_new(nn_translator *translator, const nn_corpus *train,
                           const nn_corpus *valid, const char *model_path, GError **error)
{
    static nn_listener *const nobody[] = {NULL};
    nn_settings *settings = &translator->settings;
    if (!check_settings(settings, error))
        return NULL;
    const ag_precision precision = choose_precision(settings->precision);
    settings->precision = ag_format_name(precision);

    g_autoptr(nn_dataset) dataset = nn_dataset_for_training(translator, train);
    if (dataset->count == 0) {
        nn_fail(error, NN_ERROR_DATA,
                "%s: no pair to train on: none is within %d tokens (--max-tokens)", train->name,
                settings->max_tokens);
        return NULL;
    }
    const nn_parameters *parameters = &translator->model->parameters;
    if (!make_writable(parameters, error))
        return NULL;
    translator->record = translator->record ? translator->record : json_object();
    json_object_update_new(translator->record, json_pack("{ss si}", "version", NN_VERSION,
                                                         "threads", ag_get_threads()));
    nn_trainer *t = g_new(nn_trainer, 1);
    *t = (nn_trainer){.progress = {.translator = translator, .dataset = dataset},
                      .settings = settings,
                      .train = train,
                      .valid = valid,
                      .model_path = model_path,
                      .listeners = nobody};
    t->dataset = g_steal_pointer(&dataset);

    deal_batches(t, 1);
    long per_epoch = t->batches->count;
    t->progress.steps = per_epoch * settings->epochs;
    if (settings->max_steps > 0)
        t->progress.steps = MIN(t->progress.steps, settings->max_steps);
    t->progress.epochs = (t->progress.steps + per_epoch - 1) / per_epoch;

    t->workers = nn_workers_new(translator, t->dataset);
    t->optimizer =
        nn_optimizer_new(nn_settings_kind(settings, NN_OPTIMIZERS), parameters, settings->lr);
    t->progress.precision = t->optimizer.precision = precision;
    t->optimizer.max_norm = settings->clip;
    t->optimizer.weight_decay = settings->weight_decay;
    t->average = nn_average_new(parameters, settings->average);
    return t;
}

void nn_trainer_free(nn_trainer *trainer)
{
    nn_workers_free(&trainer->workers);
    nn_optimizer_free(&trainer->optimizer);
    nn_average_free(&trainer->average);
    g_clear_pointer(&trainer->batches, nn_batches_free);
    nn_dataset_free(trainer->dataset);
    g_free(trainer);
}

/* From 0 to 1, at the middle of this step. */
static double share_done(const nn_trainer *t)
{
    return (t->progress.step + 0.5) / t->progress.steps;
}

static double teacher_forcing(const nn_trainer *t)
{
    if (g_str_equal(t->settings->sampling, "linear"))
        return nn_fall_linearly(share_done(t), t->settings->teacher_forcing);
    if (g_str_equal(t->settings->sampling, "sigmoid"))
        return nn_fall_as_sigmoid(share_done(t), t->settings->teacher_forcing);
    return t->settings->teacher_forcing;
}

void nn_trainer_start_step(nn_trainer *trainer)
{
    nn_progress *progress = &trainer->progress;
    long per_epoch = trainer->batches->count, epochs_done = progress->step / per_epoch;
    if (progress->epoch != epochs_done + 1)
        deal_batches(trainer, epochs_done + 1);
    progress->epoch_step = progress->step % per_epoch;
    progress->epoch_steps = MIN(per_epoch, progress->steps - epochs_done * per_epoch);
    trainer->batch =
        nn_batches_examples(trainer->batches, progress->epoch_step, &trainer->batch_size);

    const nn_settings *settings = trainer->settings;
    trainer->objective = (nn_objective){.teacher_forcing = teacher_forcing(trainer),
                                        .smoothing = settings->smoothing,
                                        .coverage = settings->coverage_loss,
                                        .shortlist = settings->shortlist};
    if (g_str_equal(settings->schedule, "decay"))
        trainer->optimizer.rate =
            settings->lr * nn_warm_up_and_decay(share_done(trainer), settings->warm_up);

    ag_context context = ag_get_context();
    context.mode = AG_TRAIN;
    context.precision = progress->precision;
    context.lean = true; /* only the parameters' gradients are needed */
    context.seed = settings->seed;
    ag_set_context(context);
    ag_set_step(progress->step);
}
