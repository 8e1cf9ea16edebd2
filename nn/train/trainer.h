/* All that a training holds. nn_train makes one, runs it and frees it; do those steps yourself to
 * add checkpoints (checkpoints.h) or more machines (parallel/ranks.h) in between. */
#ifndef NN_TRAIN_TRAINER_H
#define NN_TRAIN_TRAINER_H

#include "nn/optim/average.h"
#include "nn/optim/optimizer.h"
#include "nn/optim/schedule.h"
#include "nn/train/batches.h"
#include "nn/train/listener.h"
#include "nn/train/parallel/workers.h"

typedef struct nn_trainer nn_trainer;
struct nn_trainer {
    nn_progress progress;
    const nn_settings *settings;
    const nn_corpus *train, *valid;
    const char *model_path;

    nn_dataset *dataset;
    nn_batches *batches;     /* this epoch's */
    const nn_example *batch; /* [batch_size]: this step's */
    int batch_size;
    nn_objective objective; /* this step's */
    nn_workers workers;
    nn_optimizer optimizer;
    nn_average average;
    nn_best best;
    double loss_sum, token_sum; /* over this epoch */

    nn_listener *const *listeners;                  /* ends with NULL */
    struct nn_checkpoints *checkpoints;             /* or NULL */
    void (*before_step)(const nn_trainer *trainer); /* or NULL; rank 0 calls the others by it */
};

/* The arguments are nn_train's, and must outlive the trainer. It has no listeners yet. */
nn_trainer *nn_trainer_new(nn_translator *translator, const nn_corpus *train,
                           const nn_corpus *valid, const char *model_path, GError **error);
void nn_trainer_free(nn_trainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_trainer, nn_trainer_free)

/* Prepares step number progress.step: its epoch, batch, objective and rate, and this thread's
 * context and random numbers. All of these follow from that number, so any step can be started
 * again. */
void nn_trainer_start_step(nn_trainer *trainer);

#endif
