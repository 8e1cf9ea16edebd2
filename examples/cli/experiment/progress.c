#include "examples/cli/experiment/progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BAR_WIDTH = 16 };

cli_share cli_share_begin(void)
{
    return (cli_share){.started = g_get_monotonic_time()};
}

/* The lines are those of nn/train/monitors/progress.c. */
void cli_share_read(cli_share *share, const char *log)
{
    double now = 0;
    for (const char *at = log; at && *at; at = strchr(at + 1, '\n')) {
        char line[80];
        g_strlcpy(line, at + (*at == '\n'), sizeof line);
        double epoch = 0, epochs = 1, step = 1, steps = 1;
        if (sscanf(line, "resuming after step %lf of %lf", &step, &steps) == 2)
            now = share->at_start = step / steps;
        else if (sscanf(line, "epoch %lf/%lf  step %lf/%lf", &epoch, &epochs, &step, &steps) >= 2)
            now = (epoch - 1 + step / steps) / epochs;
    }
    if (now > share->reported) {
        share->reported = fmin(now, 1);
        share->reported_at = g_get_monotonic_time();
    }
}

/* A training reports only now and then, and is taken to keep its pace in between. */
static double share_now(const cli_share *share)
{
    if (!share->reported_at)
        return 0;
    double pace = (share->reported - share->at_start) / (share->reported_at - share->started + 1);
    return fmin(0.99, share->at_start + pace * (g_get_monotonic_time() - share->started));
}

cli_progress cli_progress_begin(void)
{
    return (cli_progress){
        .started = g_get_monotonic_time(), .shown_ended = -1, .terminal = isatty(STDERR_FILENO)};
}

void cli_progress_count(cli_progress *progress, int trainings)
{
    progress->trainings = trainings;
    progress->ended = 0;
    progress->work = progress->done = progress->done_before = 0;
}

void cli_progress_add(cli_progress *progress, double work, const cli_share *share, bool ended)
{
    progress->ended += ended;
    progress->work += work;
    progress->done += work * (ended ? 1 : share_now(share));
    progress->done_before += work * (ended && !share->started ? 1 : share->at_start);
}

void cli_progress_erase(cli_progress *progress)
{
    if (progress->bar_showing)
        fputs("\r\033[K", stderr);
    progress->bar_showing = false;
}

void cli_progress_show(cli_progress *progress)
{
    const gint64 now = g_get_monotonic_time();
    if (now - progress->shown_at < (progress->terminal ? 0.2 : 30) * G_USEC_PER_SEC &&
        progress->ended == progress->shown_ended)
        return;
    progress->shown_at = now;
    progress->shown_ended = progress->ended;

    const double share = progress->done / progress->work;
    const double gained = progress->done - progress->done_before;
    cli_progress_erase(progress);
    if (progress->terminal)
        fprintf(stderr, "[%-*.*s] ", BAR_WIDTH, (int)(BAR_WIDTH * share), "################");
    fprintf(stderr, "%.0f%%  %d/%d trained", 100 * share, progress->ended, progress->trainings);
    if (gained > 1e-6 * progress->work) {
        long left =
            ceil((now - progress->started) * 1e-6 * (progress->work - progress->done) / gained);
        fprintf(stderr, "  %ld:%02ld left", left / 60, left % 60);
    }
    fputs(progress->terminal ? "" : "\n", stderr);
    progress->bar_showing = progress->terminal;
}

/* An error begins with the command's name. An abort's message is whatever came last. */
char *cli_cause_of_failure(const char *log, int status)
{
    const char *prefix = "gradus train: ", *message = g_strrstr(log, prefix);
    if (message)
        return g_strndup(message + strlen(prefix), strcspn(message + strlen(prefix), "\n"));
    g_autofree char *text = g_strchomp(g_strdup(log));
    const char *last_line = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    return g_strdup_printf("%s, after \"%s\"",
                           WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it stopped",
                           last_line);
}
