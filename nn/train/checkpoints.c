#include "nn/train/checkpoints.h"

#include <errno.h>
#include <unistd.h>

#include "nn/base/file.h"
#include "nn/store/model_file.h"
#include "nn/train/checkpoint_file.h"

enum { SECONDS_BETWEEN = 120, WORK_PER_SAVE = 50 };

struct nn_checkpoints {
    char *path, *lock_path;
    int lock;
    bool resuming;
    gint interrupted;
    gint64 last_saved, time_to_save; /* in microseconds */
};

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool claim(nn_checkpoints *self, const char *model_path, GError **error)
{
    self->lock = nn_file_hold(self->lock_path, false);
    if (self->lock < 0)
        return nn_fail(error, NN_ERROR_FILE, "cannot write %s: %s", model_path,
                       errno == EWOULDBLOCK ? "another training is writing it" : g_strerror(errno));
    return nn_file_check_writable(model_path, error) && nn_file_check_writable(self->path, error);
}

static bool check_nothing_is_lost(const nn_checkpoints *self, const char *model_path, bool resume,
                                  GError **error)
{
    if (exists(self->path))
        return nn_fail(error, NN_ERROR_FILE,
                       "%s is an unfinished training: add --resume to go on with it, or --force to "
                       "start again",
                       self->path);
    if (exists(model_path))
        return nn_fail(error, NN_ERROR_FILE, "%s exists%s: choose another --out, or add --force",
                       model_path, resume ? ", and its training has ended" : "");
    return true;
}

nn_checkpoints *nn_checkpoints_open(const char *model_path, bool resume, bool replace,
                                    GError **error)
{
    nn_checkpoints paths = {.path = nn_path_beside_model(model_path, "checkpoint.safetensors"),
                            .lock_path = nn_path_beside_model(model_path, "gradus-lock")};
    g_autoptr(nn_checkpoints) self = g_memdup2(&paths, sizeof paths);
    if (!claim(self, model_path, error))
        return NULL;
    self->resuming = resume && exists(self->path);
    if (!self->resuming && !replace && !check_nothing_is_lost(self, model_path, resume, error))
        return NULL;
    return g_steal_pointer(&self);
}

void nn_checkpoints_close(nn_checkpoints *checkpoints)
{
    if (checkpoints->lock >= 0) {
        unlink(checkpoints->lock_path);
        close(checkpoints->lock);
    }
    g_free(checkpoints->path);
    g_free(checkpoints->lock_path);
    g_free(checkpoints);
}

bool nn_checkpoints_attach(nn_checkpoints *checkpoints, nn_trainer *trainer, GError **error)
{
    trainer->checkpoints = checkpoints;
    checkpoints->last_saved = g_get_monotonic_time();
    if (!checkpoints->resuming)
        return nn_checkpoint_save(trainer, checkpoints->path, error);
    if (!nn_checkpoint_load(trainer, checkpoints->path, error))
        return false;
    if (trainer->best.best_epoch > 0 && !exists(trainer->model_path))
        return nn_fail(error, NN_ERROR_FILE, "cannot resume: %s, which held epoch %d, is gone",
                       trainer->model_path, trainer->best.best_epoch);
    return true;
}

static bool is_due(const nn_checkpoints *self, const nn_progress *progress)
{
    gint64 waited = g_get_monotonic_time() - self->last_saved;
    bool epoch_ended = progress->epoch_step > 0 && progress->epoch_step == progress->epoch_steps;
    return (epoch_ended || waited > SECONDS_BETWEEN * G_USEC_PER_SEC) &&
           waited >= WORK_PER_SAVE * self->time_to_save;
}

bool nn_checkpoint_if_due(nn_trainer *trainer, GError **error)
{
    nn_checkpoints *self = trainer->checkpoints;
    bool interrupted = self && g_atomic_int_get(&self->interrupted);
    if (!self || !(interrupted || is_due(self, &trainer->progress)))
        return true;
    gint64 start = g_get_monotonic_time();
    if (!nn_checkpoint_save(trainer, self->path, error))
        return false;
    self->last_saved = g_get_monotonic_time();
    self->time_to_save = self->last_saved - start;
    if (interrupted)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INTR,
                    "interrupted after step %ld of %ld, and saved as %s. To go on, run the same "
                    "command with --resume",
                    trainer->progress.step, trainer->progress.steps, self->path);
    return !interrupted;
}

void nn_checkpoints_interrupt(nn_checkpoints *checkpoints)
{
    g_atomic_int_set(&checkpoints->interrupted, true);
}

void nn_checkpoints_remove(const nn_checkpoints *checkpoints)
{
    unlink(checkpoints->path);
}
