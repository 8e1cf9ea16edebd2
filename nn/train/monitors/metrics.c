/* The metrics log, and the curves of the loss and the scores. */
#include "nn/train/monitors/epoch_log.h"
#include "nn/train/monitors/monitors.h"

typedef struct {
    nn_listener listener;
    nn_epoch_log *log;
} metrics;

static void begin(nn_listener *listener, const nn_progress *progress)
{
    nn_epoch_log_begin(((metrics *)listener)->log, progress);
}

static bool after_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    nn_epoch_log *log = ((metrics *)listener)->log;
    nn_chart_series losses[2], scores[3];
    nn_epoch_log_add(log, "steps", progress->step);
    losses[0] = nn_epoch_log_add(log, "loss", progress->loss);
    losses[1] = nn_epoch_log_add(log, "valid_loss", progress->valid_loss);
    scores[0] = nn_epoch_log_add(log, "valid_bleu", progress->valid_bleu);
    nn_epoch_log_add(log, "rate", progress->rate);
    nn_epoch_log_add(log, "seconds", progress->seconds);
    nn_epoch_log_add(log, "tokens_per_second", progress->tokens / progress->seconds);
    scores[1] = nn_epoch_log_add(log, "valid_chrf", progress->valid_chrf);
    scores[2] = nn_epoch_log_add(log, "valid_exact_percent", 100 * progress->valid_exact);

    losses[0].name = "training";
    losses[1].name = "validation";
    scores[0].name = "BLEU";
    scores[1].name = "chrF";
    scores[2].name = "exact matches, %";
    const nn_chart charts[] = {
        {"Loss", "epoch", "cross-entropy of a token", .series = losses, .series_count = 2},
        {"Validation scores", "epoch", "score, greedy search", .series = scores,
         .series_count = 3}};
    return nn_epoch_log_write(log, progress, charts, G_N_ELEMENTS(charts), error);
}

static void free_metrics(nn_listener *listener)
{
    nn_epoch_log_free(((metrics *)listener)->log);
}

nn_listener *nn_metrics_log_new(const char *model_path)
{
    metrics *self = g_new0(metrics, 1);
    self->listener =
        (nn_listener){.begin = begin, .after_epoch = after_epoch, .free = free_metrics};
    self->log = nn_epoch_log_new(model_path, "metrics.tsv", "curves.png");
    return &self->listener;
}
