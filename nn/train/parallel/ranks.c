#include "nn/train/parallel/ranks.h"

#include "nn/train/checkpoint_file.h"
#include "nn/train/parallel/parts.h"

/* What rank 0 sends before each step. */
typedef struct {
    long step; /* or -1, to stop */
    double rate;
} order;

/* A rank takes every size-th pair, so each gets long and short ones. */
static double find_gradients_together(const nn_team *team, const nn_trainer *t, nn_batch batch)
{
    ag_set_step(t->progress.step * team->size + team->rank); /* dropout of its own */
    ag_real loss = nn_backward_in_parts(t, batch, team->rank, team->size);
    const nn_parameters *parameters = t->optimizer.parameters;
    for (int i = 0; i < parameters->count; i++)
        team->sum(parameters->tensors[i]->grad, ag_count(parameters->tensors[i]));
    team->sum(&loss, 1);
    return loss;
}

static double lead_step(nn_trainer *t, nn_batch batch)
{
    t->team->broadcast(&(order){t->progress.step, t->optimizer.rate}, 1, sizeof(order));
    return find_gradients_together(t->team, t, batch);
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
    const nn_parameters *groups[] = {t->optimizer.parameters, &t->optimizer.means,
                                     &t->optimizer.squares};
    for (size_t group = 0; group < G_N_ELEMENTS(groups); group++) {
        for (int i = 0; i < groups[group]->count; i++) {
            const ag_tensor *tensor = groups[group]->tensors[i];
            team->broadcast(tensor->data, ag_count(tensor), sizeof(ag_real));
        }
    }
    return true;
}

bool nn_team_lead(const nn_team *team, nn_trainer *trainer, GError **error)
{
    trainer->team = team;
    trainer->find_gradients = lead_step;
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
        find_gradients_together(team, trainer, nn_trainer_start_step(trainer));
        nn_optimizer_step(&trainer->optimizer);
    }
    team->leave();
    return true;
}
