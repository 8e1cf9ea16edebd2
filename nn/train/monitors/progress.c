/* What training tells standard error. */
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "autograd/fast/parallel.h"
#include "nn/train/monitors/monitors.h"

enum { BAR_WIDTH = 16 };

typedef struct {
    nn_listener listener;
    bool terminal, bar_showing;
    gint64 started, last_shown;
    long first_step;
} printer;

static void begin(nn_listener *listener, const nn_progress *progress)
{
    printer *self = (printer *)listener;
    const nn_translator *translator = progress->translator;
    nn_skipped too_long = progress->dataset->too_long;
    if (too_long.count)
        fprintf(stderr,
                "skipped %d pairs of more than %d tokens (first at line %d): see --max-tokens\n",
                too_long.count, translator->settings.max_tokens, too_long.first_line);
    fprintf(stderr,
            "training on %d pairs: vocabularies of %d and %d, %zu parameters, %s, %d thread%s\n",
            progress->dataset->count, nn_vocab_size(translator->vocab[NN_SOURCE]),
            nn_vocab_size(translator->vocab[NN_TARGET]),
            nn_parameters_size(&translator->model->parameters), translator->settings.precision,
            ag_get_threads(), ag_get_threads() == 1 ? "" : "s");
    const char *instructions, *by = ag_products_by((ag_format)progress->precision, &instructions);
    fprintf(stderr, "products: %s (%s); other loops: %s\n", by, instructions,
            ag_loop_instructions());
    if (progress->step > 0)
        fprintf(stderr, "resuming after step %ld of %ld\n", progress->step, progress->steps);
    self->first_step = progress->step;
    self->started = self->last_shown = g_get_monotonic_time();
}

static void erase_bar(printer *self)
{
    if (self->bar_showing)
        fputs("\r\033[K", stderr);
    self->bar_showing = false;
}

static void after_update(nn_listener *listener, const nn_progress *progress)
{
    printer *self = (printer *)listener;
    gint64 now = g_get_monotonic_time();
    if (now - self->last_shown < (self->terminal ? 0.1 : 30) * G_USEC_PER_SEC)
        return;
    self->last_shown = now;

    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "epoch %d/%d  ", progress->epoch, progress->epochs);
    if (self->terminal) {
        int filled = BAR_WIDTH * progress->epoch_step / progress->epoch_steps;
        g_string_append_printf(line, "[%-*.*s]", BAR_WIDTH, filled, "################");
    } else {
        g_string_append_printf(line, "step %d/%d", progress->epoch_step, progress->epoch_steps);
    }
    double per_step = (now - self->started) * 1e-6 / (progress->step - self->first_step);
    long left = per_step * (progress->steps - progress->step);
    g_string_append_printf(line, "  loss %.3f  %.0f tokens/s  %ld:%02ld left", progress->loss,
                           progress->tokens / progress->seconds, left / 60, left % 60);

    /* A bar that wrapped could not be erased. */
    struct winsize window = {0};
    if (self->terminal && ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        g_string_truncate(line, window.ws_col - 1);
    erase_bar(self);
    fprintf(stderr, self->terminal ? "%s" : "%s\n", line->str);
    self->bar_showing = self->terminal;
}

static bool after_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)error;
    printer *self = (printer *)listener;
    erase_bar(self);
    self->last_shown = g_get_monotonic_time();
    fprintf(stderr,
            "epoch %d/%d  loss %.3f  valid loss %.3f  valid BLEU %.1f  chrF %.1f  exact %.1f%%  "
            "%.0f tokens/s%s\n",
            progress->epoch, progress->epochs, progress->loss, progress->valid_loss,
            progress->valid_bleu, progress->valid_chrf, 100 * progress->valid_exact,
            progress->tokens / progress->seconds, progress->best ? "  saved" : "");
    if (progress->last && progress->step < progress->steps)
        fprintf(stderr, "stopping early: nothing better since epoch %d\n",
                progress->translator->epoch);
    return true;
}

static void finish(nn_listener *listener)
{
    erase_bar((printer *)listener);
}

nn_listener *nn_progress_printer_new(void)
{
    printer *self = g_new0(printer, 1);
    self->listener = (nn_listener){begin, NULL, after_update, after_epoch, finish};
    self->terminal = isatty(STDERR_FILENO);
    return &self->listener;
}
