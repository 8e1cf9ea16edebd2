/* Keeping a training safe: who may write its model, and when to save a checkpoint beside it. */
#ifndef NN_TRAIN_CHECKPOINTS_H
#define NN_TRAIN_CHECKPOINTS_H

#include "nn/train/trainer.h"

typedef struct nn_checkpoints nn_checkpoints;

/* Claims `model_path`, so that no other training can write it. A model or a checkpoint that is
 * already there is an error, unless it is to be resumed or replaced. */
nn_checkpoints *nn_checkpoints_open(const char *model_path, bool resume, bool replace,
                                    GError **error);
void nn_checkpoints_close(nn_checkpoints *checkpoints);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_checkpoints, nn_checkpoints_close)

/* Has a new trainer keep these checkpoints, and start from the last one if it is to be resumed. */
bool nn_checkpoints_attach(nn_checkpoints *checkpoints, nn_trainer *trainer, GError **error);

/* The loop calls this before each step. A checkpoint is due at the start, after an epoch and every
 * two minutes, but never so often that saving takes more than 2% of the time. */
bool nn_checkpoint_if_due(nn_trainer *trainer, GError **error);

/* Has training save a checkpoint before its next step, and fail with G_FILE_ERROR_INTR. A signal
 * handler or another thread may call this. */
void nn_checkpoints_interrupt(nn_checkpoints *checkpoints);

/* For a training that has ended. */
void nn_checkpoints_remove(const nn_checkpoints *checkpoints);

#endif
