#include "examples/cli/experiment/trainings.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "examples/cli/experiment/folder.h"
#include "examples/cli/experiment/progress.h"
#include "examples/cli/launch.h"
#include "nn/store/model_file.h"

/* The log takes its last name when the training has succeeded. The model cannot show that: one that
 * diverged leaves its best epoch behind. */
typedef struct {
    cli_variant *variant;
    int seed_index;
    char *model, *log, *finished_log;
    enum { WAITING, RUNNING, ENDED } state;
    GPid process;
    cli_share share;
} training;

static bool trains_its_own(const GPtrArray *variants, guint index)
{
    const cli_variant *variant = variants->pdata[index];
    for (guint i = 0; i < index; i++)
        if (g_str_equal(((cli_variant *)variants->pdata[i])->folder, variant->folder))
            return false;
    return true;
}

/* One thread each wastes least, unless that leaves cores idle in the last round. Twice the threads
 * are taken to be 1.6 times as fast. */
int cli_threads_for_each(const GPtrArray *variants, int seeds, int cores)
{
    int count = 0, best = 1;
    for (guint i = 0; i < variants->len; i++)
        count += seeds * trains_its_own(variants, i);
    double shortest = INFINITY;
    for (int threads = 1; threads <= cores; threads++) {
        const int at_once = cores / threads;
        const double time = ceil((double)count / at_once) / pow(threads, 0.68);
        best = time < shortest ? threads : best;
        shortest = fmin(shortest, time);
    }
    return best;
}

static void clear_training(void *data)
{
    training *t = data;
    g_free(t->model);
    g_free(t->log);
    g_free(t->finished_log);
}

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Seed by seed, so that each variant's first failure comes early. */
static GArray *list_trainings(const GPtrArray *variants, int seeds, const char *folder)
{
    GArray *trainings = g_array_new(FALSE, FALSE, sizeof(training));
    g_array_set_clear_func(trainings, clear_training);
    for (int seed = 0; seed < seeds; seed++)
        for (guint i = 0; i < variants->len; i++) {
            if (!trains_its_own(variants, i))
                continue;
            training t = {variants->pdata[i], seed,
                          .model = cli_model_path(folder, variants->pdata[i], seed)};
            t.log = nn_path_beside_model(t.model, "unfinished.log");
            t.finished_log = nn_path_beside_model(t.model, "log");
            t.state = exists(t.finished_log) && exists(t.model) ? ENDED : WAITING;
            g_array_append_val(trainings, t);
        }
    return trainings;
}

/* If the experiment is killed, its trainings save their checkpoints and stop. */
static void end_with_parent([[maybe_unused]] void *unused)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
}

/* --resume goes on from a checkpoint, and --force starts again where there is none. */
static bool start(training *t, const char *folder, int threads, GError **error)
{
    g_autoptr(GStrvBuilder) line = cli_training_line(t->variant, folder);
    g_autofree char *seed =
        g_strdup_printf("--seed=%ld", (long)t->variant->first_seed + t->seed_index);
    g_autofree char *thread_flag = g_strdup_printf("--threads=%d", threads);
    const char *more[] = {seed, thread_flag, "--resume", "--force", "--out", t->model};
    for (size_t i = 0; i < G_N_ELEMENTS(more); i++)
        g_strv_builder_add(line, more[i]);
    g_auto(GStrv) words = g_strv_builder_end(line);

    g_autofree char *parent = g_path_get_dirname(t->model);
    g_mkdir_with_parents(parent, 0777);
    unlink(t->finished_log);
    const int log = open(t->log, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (log < 0)
        return nn_fail(error, NN_ERROR_FILE, "cannot write %s: %s", t->log, g_strerror(errno));
    if (g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, end_with_parent, NULL,
                               &t->process, -1, log, log, error))
        t->state = RUNNING;
    close(log);
    t->share = cli_share_begin();
    return t->state == RUNNING;
}

static char *read_log(const training *t)
{
    char *text = NULL;
    return g_file_get_contents(t->log, &text, NULL, NULL) ? text : g_strdup("");
}

static void end(training *t, int status, const GPtrArray *variants, cli_progress *progress)
{
    t->state = ENDED;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0 && rename(t->log, t->finished_log) == 0)
        return;
    if (cli_signal_was_caught())
        return;
    g_autofree char *log = read_log(t);
    g_autofree char *cause = cli_cause_of_failure(log, status);
    cli_progress_erase(progress);
    cli_message("%s, seed %ld, failed: %s (see %s)", t->variant->folder,
                (long)t->variant->first_seed + t->seed_index, cause, t->log);
    for (guint i = 0; i < variants->len; i++) {
        cli_variant *variant = variants->pdata[i];
        variant->failed |= g_str_equal(variant->folder, t->variant->folder);
    }
}

/* Notices what has ended, and returns how many trainings still run. */
static int look_in(GArray *trainings, const GPtrArray *variants, cli_progress *progress)
{
    int running = 0;
    cli_progress_count(progress, trainings->len);
    for (guint i = 0; i < trainings->len; i++) {
        training *t = &g_array_index(trainings, training, i);
        int status = 0;
        if (t->state == RUNNING && waitpid(t->process, &status, WNOHANG) != 0)
            end(t, status, variants, progress);
        if (t->state == WAITING && t->variant->failed)
            t->state = ENDED;
        g_autofree char *log = t->state == RUNNING ? read_log(t) : NULL;
        if (log)
            cli_share_read(&t->share, log);
        running += t->state == RUNNING;
        cli_progress_add(progress, t->variant->work, &t->share, t->state == ENDED);
    }
    return running;
}

bool cli_train_variants(const GPtrArray *variants, int seeds, const char *folder, int threads,
                        int cores, GError **error)
{
    g_autoptr(GArray) trainings = list_trainings(variants, seeds, folder);
    training *first = (training *)trainings->data, *last = first + trainings->len;
    cli_progress progress = cli_progress_begin();
    bool well = true, stopping = false;
    signal(SIGCHLD, SIG_DFL); /* were it ignored, no exit status would be kept */
    cli_catch_interruptions(NULL);
    for (;; g_usleep(G_USEC_PER_SEC / 40)) {
        int running = look_in(trainings, variants, &progress);
        const bool stop = !well || cli_signal_was_caught();
        for (training *t = first; t < last; t++) {
            if (t->state == RUNNING && stop && !stopping)
                kill(t->process, SIGTERM);
            if (t->state == WAITING && well && !stop && running < cores / threads) {
                well = start(t, folder, threads, error);
                running += well;
            }
        }
        stopping = stop;
        if (running == 0)
            break;
        cli_progress_show(&progress);
    }
    cli_progress_erase(&progress);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (well && cli_signal_was_caught())
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INTR,
                    "interrupted. To go on from here, run the same command again");
    return well && !cli_signal_was_caught();
}
