#include "nn/train/parallel/ranks.h"

#include "nn/train/checkpoint_file.h"
#include "nn/train/step.h"

/* What rank 0 sends before each step. */
typedef struct {
    long step; /* or -1, to stop */
    double rate;
} order;

static void send_order(const nn_trainer *t)
{
    t->workers.team->broadcast(&(order){t->progress.step, t->optimizer.rate}, 1, sizeof(order));
}

static void broadcast_tensors(const nn_team *team, const nn_parameters *tensors)
{
    for (int i = 0; i < tensors->count; i++) {
        ag_tensor *tensor = tensors->tensors[i];
        team->broadcast(tensor->data, ag_count(tensor), sizeof(ag_real));
        ag_parameter_changed(tensor);
    }
}

/* Rank 0 may have resumed, and the others need not see its files. */
static bool start_alike(const nn_team *team, nn_trainer *t, GError **error)
{
    guint64 own = nn_trainer_fingerprint(t), leaders = own;
    team->broadcast(&leaders, 1, sizeof leaders);
    if (own != leaders)
        return nn_fail(error, NN_ERROR_DATA,
                       "rank %d has another corpus, other settings or another --precision than "
                       "rank 0",
                       team->rank);
    team->broadcast(&t->optimizer.steps, 1, sizeof t->optimizer.steps);
    broadcast_tensors(team, t->optimizer.parameters);
    for (int s = 0; s < NN_MOST_STATES; s++)
        broadcast_tensors(team, &t->optimizer.state[s]);
    t->workers.team = team;
    return true;
}

bool nn_team_lead(const nn_team *team, nn_trainer *trainer, GError **error)
{
    trainer->before_step = send_order;
    bool well = start_alike(team, trainer, error) && nn_trainer_run(trainer, error);
    team->broadcast(&(order){.step = -1}, 1, sizeof(order));
    team->leave();
    return well;
}

bool nn_team_follow(const nn_team *team, nn_trainer *trainer, GError **error)
{
    if (!start_alike(team, trainer, error))
        return false;
    order next = {0};
    for (team->broadcast(&next, 1, sizeof next); next.step >= 0;
         team->broadcast(&next, 1, sizeof next)) {
        trainer->progress.step = next.step;
        trainer->optimizer.rate = next.rate;
        nn_train_step(trainer);
    }
    team->leave();
    return true;
}
