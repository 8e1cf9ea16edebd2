/* The engine's profile, over training steps alone. */
#include "autograd/inspect/profile.h"
#include "nn/train/monitors/monitors.h"

typedef struct {
    nn_listener listener;
    ag_profile profile;
    gint64 update_start;
} profiler;

static void begin(nn_listener *listener, const nn_progress *progress)
{
    (void)progress;
    ag_profile_start(&((profiler *)listener)->profile);
}

static void before_update(nn_listener *listener, const nn_progress *progress)
{
    (void)progress;
    profiler *self = (profiler *)listener;
    ag_remove_observer(&self->profile.observer); /* or a rule's own ops would count twice */
    self->update_start = g_get_monotonic_time();
}

static void after_update(nn_listener *listener, const nn_progress *progress)
{
    profiler *self = (profiler *)listener;
    ag_profile_add(&self->profile, "optimizer",
                   (g_get_monotonic_time() - self->update_start) * 1e-6);
    ag_add_observer(&self->profile.observer);
    if (progress->epoch_step == progress->epoch_steps)
        ag_profile_stop(&self->profile);
}

static bool after_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)error;
    profiler *self = (profiler *)listener;
    if (progress->last)
        ag_profile_print(&self->profile, stderr);
    else
        ag_profile_start(&self->profile);
    return true;
}

static void free_profiler(nn_listener *listener)
{
    ag_profile_free(&((profiler *)listener)->profile);
}

nn_listener *nn_profiler_new(void)
{
    profiler *self = g_new0(profiler, 1);
    self->listener = (nn_listener){begin, before_update, after_update, after_epoch, free_profiler};
    return &self->listener;
}
