/* One progress bar for many trainings, from what each says in its log. */
#ifndef EXAMPLES_CLI_EXPERIMENT_PROGRESS_H
#define EXAMPLES_CLI_EXPERIMENT_PROGRESS_H

#include "examples/cli/cli.h"

/* How far one training is, from 0 to 1. All zeros are one that this command has not started. */
typedef struct {
    double at_start, reported;
    gint64 started, reported_at;
} cli_share;

cli_share cli_share_begin(void);
void cli_share_read(cli_share *share, const char *log);

typedef struct {
    int trainings, ended, shown_ended;
    double work, done, done_before; /* the last by an earlier command */
    gint64 started, shown_at;
    bool terminal, bar_showing;
} cli_progress;

cli_progress cli_progress_begin(void);

/* Starts a new count. Then add each training, and show the result. */
void cli_progress_count(cli_progress *progress, int trainings);
void cli_progress_add(cli_progress *progress, double work, const cli_share *share, bool ended);

/* On standard error: a bar on a terminal, and elsewhere a plain line now and then. */
void cli_progress_show(cli_progress *progress);
void cli_progress_erase(cli_progress *progress);

/* Why a training failed, from its messages and wait status. Free it with g_free. */
char *cli_cause_of_failure(const char *log, int status);

#endif
