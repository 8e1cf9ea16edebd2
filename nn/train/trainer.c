/* Setting a training up, and finding a step's batch. The loop is in train.c. */
#include "nn/train/trainer.h"

#include "nn/train/parallel/parts.h"
#include "nn/translator/memory.h"

static double find_gradients_alone(nn_trainer *trainer, nn_batch batch)
{
    return nn_backward_in_parts(trainer, batch, 0, 1);
}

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

static void deal_batches(nn_trainer *t, int epoch)
{
    g_clear_pointer(&t->batches, nn_batches_free);
    t->batches = nn_batches_new(t->dataset, t->settings->batch, t->settings->seed, epoch);
    t->progress.epoch = epoch;
}

nn_trainer *nn_trainer_new(nn_translator *translator, const nn_corpus *train,
                           const nn_corpus *valid, const char *model_path, GError **error)
{
    static nn_listener *const nobody[] = {NULL};
    nn_settings *settings = &translator->settings;
    if (!check_settings(settings, error))
        return NULL;
    if (!g_str_equal(settings->precision, "f32"))
        settings->precision = ag_has_fast_bf16() ? "bf16" : "f32";

    g_autoptr(nn_dataset) dataset = nn_dataset_for_training(translator, train);
    if (dataset->count == 0) {
        nn_fail(error, NN_ERROR_DATA,
                "%s: no pair to train on: none is within %d tokens (--max-tokens)", train->name,
                settings->max_tokens);
        return NULL;
    }
    if (!nn_check_batches_fit(translator, dataset, error))
        return NULL;
    nn_trainer *t = g_new(nn_trainer, 1);
    *t = (nn_trainer){.progress = {.translator = translator, .dataset = dataset},
                      .settings = settings,
                      .train = train,
                      .valid = valid,
                      .model_path = model_path,
                      .listeners = nobody,
                      .find_gradients = find_gradients_alone};
    t->dataset = g_steal_pointer(&dataset);

    deal_batches(t, 1);
    long per_epoch = t->batches->count;
    t->progress.steps = per_epoch * settings->epochs;
    if (settings->max_steps > 0)
        t->progress.steps = MIN(t->progress.steps, settings->max_steps);
    t->progress.epochs = (t->progress.steps + per_epoch - 1) / per_epoch;

    const nn_parameters *parameters = &translator->model->parameters;
    t->most_cost = nn_most_cost(t->dataset, settings->batch, nn_parameters_size(parameters));
    t->lanes = nn_lanes_new(translator);
    t->optimizer =
        (g_str_equal(settings->optimizer, "sgd") ? nn_sgd : nn_adam)(parameters, settings->lr);
    t->optimizer.max_norm = settings->clip;
    t->optimizer.weight_decay = settings->weight_decay;
    t->average = nn_average_new(parameters, settings->average);
    nn_parameters_set_read_only(parameters, false);
    return t;
}

void nn_trainer_free(nn_trainer *trainer)
{
    nn_lanes_free(&trainer->lanes);
    nn_optimizer_free(&trainer->optimizer);
    nn_average_free(&trainer->average);
    g_clear_pointer(&trainer->batches, nn_batches_free);
    nn_dataset_free(trainer->dataset);
    g_free(trainer);
}

nn_batch nn_trainer_start_step(nn_trainer *trainer)
{
    nn_progress *progress = &trainer->progress;
    long per_epoch = trainer->batches->count, epochs_done = progress->step / per_epoch;
    if (progress->epoch != epochs_done + 1)
        deal_batches(trainer, epochs_done + 1);
    progress->epoch_step = progress->step % per_epoch;
    progress->epoch_steps = MIN(per_epoch, progress->steps - epochs_done * per_epoch);
    ag_tape_reset();
    ag_seed(trainer->settings->seed);
    ag_set_step(progress->step);
    return nn_batches_get(trainer->batches, progress->epoch_step);
}

bool nn_train(nn_translator *translator, const nn_corpus *train, const nn_corpus *valid,
              const char *model_path, nn_listener *const listeners[], GError **error)
{
    g_autoptr(nn_trainer) trainer = nn_trainer_new(translator, train, valid, model_path, error);
    if (trainer && listeners)
        trainer->listeners = listeners;
    return trainer && nn_trainer_run(trainer, error);
}

void nn_listener_free(nn_listener *listener)
{
    if (listener && listener->free)
        listener->free(listener);
    g_free(listener);
}
