/* The training loop: steps, and after each epoch a validation. trainer.c sets it up. */
#include <math.h>

#include "nn/store/model_file.h"
#include "nn/train/checkpoints.h"
#include "nn/train/divergence.h"
#include "nn/translator/evaluate.h"

#define TELL(t, event)                                                         \
    for (nn_listener *const *listener = (t)->listeners; *listener; listener++) \
        if ((*listener)->event)                                                \
    (*listener)->event(*listener, &(t)->progress)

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

double nn_trainer_backward(const nn_trainer *t, const nn_model *model, nn_batch batch,
                           double weight)
{
    bool bf16 = g_str_equal(t->settings->precision, "bf16");
    ag_precision precision = ag_set_precision(bf16 ? AG_BF16 : AG_F32);
    nn_objective objective = {.teacher_forcing = teacher_forcing(t),
                              .smoothing = t->settings->smoothing,
                              .coverage = t->settings->coverage_loss};
    ag_tensor *loss = nn_model_training_loss(model, batch.source, batch.target, objective);
    loss = ag_scale(loss, weight);
    ag_backward_lean(loss);
    ag_set_precision(precision);
    return ag_value(loss, 0);
}

static bool take_step(nn_trainer *t, GError **error)
{
    nn_progress *progress = &t->progress;
    gint64 start = g_get_monotonic_time();
    if (g_str_equal(t->settings->schedule, "decay"))
        t->optimizer.rate =
            t->settings->lr * nn_warm_up_and_decay(share_done(t), t->settings->warm_up);

    nn_batch batch = nn_trainer_start_step(t);
    double tokens = ag_count(batch.target.rows);
    double loss = t->find_gradients(t, batch);
    if (nn_loss_is_hopeless(loss))
        return nn_fail_at_bad_step(t, error);
    TELL(t, before_update);
    progress->gradient_norm = nn_optimizer_step(&t->optimizer);
    if (!isfinite(progress->gradient_norm))
        return nn_fail_at_bad_step(t, error);
    progress->step++;
    progress->epoch_step++;
    nn_average_update(&t->average, progress->step);

    t->loss_sum += loss * tokens;
    t->token_sum += tokens;
    progress->loss = t->loss_sum / t->token_sum;
    progress->rate = t->optimizer.rate;
    progress->tokens += tokens;
    progress->seconds += (g_get_monotonic_time() - start) * 1e-6;
    TELL(t, after_update);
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
    ag_mode mode = ag_set_mode(AG_TRAIN);
    TELL(t, begin);
    bool well = true;
    while (well && !progress->last) {
        well = nn_checkpoint_if_due(t, error) && take_step(t, error);
        if (well && progress->epoch_step == progress->epoch_steps)
            well = finish_epoch(t, error);
    }
    ag_set_mode(mode);

    /* The translator ends as the best epoch left it. */
    if (t->best.best_epoch > 0 && !(well && progress->best))
        well =
            nn_translator_restore(progress->translator, t->model_path, well ? error : NULL) && well;
    return well;
}
