/* Data-parallel training. Each process, or rank, holds the whole model and finds the gradient of
 * its share of each batch. The shares are summed on every rank, so all make the same update.
 *
 * Rank 0 runs the usual loop, and alone validates and writes files. The others only take steps. */
#ifndef NN_TRAIN_PARALLEL_RANKS_H
#define NN_TRAIN_PARALLEL_RANKS_H

#include "nn/train/train.h"

/* On rank 0: nn_trainer_run, with the others' help. */
bool nn_team_lead(const nn_team *team, nn_trainer *trainer, GError **error);

/* On the others, with a trainer made in the same way. */
bool nn_team_follow(const nn_team *team, nn_trainer *trainer, GError **error);

#endif
