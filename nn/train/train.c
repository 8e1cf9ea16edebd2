/* The training loop: steps (step.c), and after each epoch a validation. trainer.c sets it up. */
#include "nn/train/train.h"

#include <math.h>

#include "nn/store/model_file.h"
#include "nn/train/checkpoints.h"
#include "nn/train/divergence.h"
#include "nn/train/step.h"
#include "nn/translator/evaluate.h"

static bool take_step(nn_trainer *t, GError **error)
{
    nn_progress *progress = &t->progress;
    gint64 start = g_get_monotonic_time();
    if (t->before_step)
        t->before_step(t);
    double loss = nn_train_step(t);
    if (!isfinite(progress->gradient_norm))
        return nn_fail_at_bad_step(t, error);
    progress->step++;
    progress->epoch_step++;
    nn_average_update(&t->average, progress->step);

    double tokens = nn_target_tokens(t->batch_size, t->batch);
    t->loss_sum += loss * tokens;
    t->token_sum += tokens;
    progress->loss = t->loss_sum / t->token_sum;
    progress->rate = t->optimizer.rate;
    progress->tokens += tokens;
    progress->seconds += (g_get_monotonic_time() - start) * 1e-6;
    NN_TELL(t->listeners, after_update, progress);
    return true;
}

/* Scores the model, saves it if it is the best, and decides about the rate and about going on. */
static bool validate(nn_trainer *t, GError **error)
{
    nn_progress *progress = &t->progress;
    nn_translator *translator = progress->translator;
    g_autoptr(nn_evaluation) evaluation = nn_evaluate(translator, t->valid, nn_search_with_beam(1));
    progress->valid_loss = evaluation->loss;
    progress->valid_bleu = evaluation->bleu;
    progress->valid_chrf = evaluation->chrf;
    progress->valid_exact = evaluation->exact;
    if (nn_loss_is_hopeless(evaluation->loss))
        return nn_fail_at_bad_validation(t, error);

    progress->best = nn_best_update(&t->best, evaluation->merit);
    if (progress->best) {
        translator->epoch = progress->epoch;
        translator->valid_bleu = evaluation->bleu;
        translator->valid_chrf = evaluation->chrf;
        translator->valid_exact = evaluation->exact;
        if (!nn_translator_save(translator, t->model_path, error))
            return false;
    }
    if (g_str_equal(t->settings->schedule, "plateau") &&
        nn_plateau_reached(&t->best, t->settings->patience))
        t->optimizer.rate /= 2;
    progress->last =
        progress->step == progress->steps || nn_should_stop(&t->best, t->settings->stop_after);
    return true;
}

/* Steps and validation need different memory, and a large model should not hold both. */
static void clear_tape(const nn_trainer *t)
{
    if (nn_parameters_size(t->optimizer.parameters) > 4000000)
        ag_tape_release();
    else
        ag_tape_reset();
}

/* With averaging, the mean of the weights is the model that is scored, saved and shown. */
static bool finish_epoch(nn_trainer *t, GError **error)
{
    clear_tape(t);
    nn_average_swap(&t->average);
    bool well = validate(t, error);
    for (nn_listener *const *listener = t->listeners; well && *listener; listener++)
        well =
            !(*listener)->after_epoch || (*listener)->after_epoch(*listener, &t->progress, error);
    if (!t->progress.last)
        nn_average_swap(&t->average);
    clear_tape(t);
    t->loss_sum = t->token_sum = 0;
    return well;
}

bool nn_trainer_run(nn_trainer *t, GError **error)
{
    nn_progress *progress = &t->progress;
    NN_TELL(t->listeners, begin, progress);
    bool well = true;
    while (well && !progress->last) {
        well = nn_checkpoint_if_due(t, error) && take_step(t, error);
        if (well && progress->epoch_step == progress->epoch_steps)
            well = finish_epoch(t, error);
    }

    /* The translator ends as the best epoch left it. */
    if (t->best.best_epoch > 0 && !(well && progress->best))
        well =
            nn_translator_restore(progress->translator, t->model_path, well ? error : NULL) && well;
    return well;
}

bool nn_train(nn_translator *translator, const nn_corpus *train, const nn_corpus *valid,
              const char *model_path, nn_listener *const listeners[], GError **error)
{
    g_autoptr(nn_trainer) trainer = nn_trainer_new(translator, train, valid, model_path, error);
    if (trainer && listeners)
        trainer->listeners = listeners;
    return trainer && nn_trainer_run(trainer, error);
}
