/* All that a training holds. nn_train makes one, runs it and frees it; do those steps yourself to
 * add checkpoints (checkpoints.h) or more machines (team.h) in between. */
#ifndef NN_TRAIN_TRAINER_H
#define NN_TRAIN_TRAINER_H

#include "nn/optim/average.h"
#include "nn/optim/optimizer.h"
#include "nn/optim/schedule.h"
#include "nn/train/parallel/threads.h"
#include "nn/train/train.h"

typedef struct nn_trainer nn_trainer;
struct nn_trainer {
    nn_progress progress;
    const nn_settings *settings;
    const nn_corpus *train, *valid;
    const char *model_path;

    nn_dataset *dataset;
    nn_batches *batches; /* this epoch's */
    double most_cost;    /* of a part of a batch; see parts.h */
    nn_lanes lanes;
    nn_optimizer optimizer;
    nn_average average;
    nn_best best;
    double loss_sum, token_sum; /* over this epoch */

    nn_listener *const *listeners;      /* ends with NULL */
    struct nn_checkpoints *checkpoints; /* or NULL */

    /* Leaves the batch's gradient in the parameters, and returns its loss. */
    double (*find_gradients)(nn_trainer *trainer, nn_batch batch);
    const struct nn_team *team; /* for the find_gradients that shares out the work */
};

/* The arguments are nn_train's, and must outlive the trainer. It has no listeners yet. */
nn_trainer *nn_trainer_new(nn_translator *translator, const nn_corpus *train,
                           const nn_corpus *valid, const char *model_path, GError **error);
void nn_trainer_free(nn_trainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_trainer, nn_trainer_free)

/* The loop, from progress.step to the end. */
bool nn_trainer_run(nn_trainer *trainer, GError **error);

/* Starts step number progress.step: clears the tape, sets the epoch and the random numbers, and
 * returns the batch. All of these follow from that number, so any step can be started again. */
nn_batch nn_trainer_start_step(nn_trainer *trainer);

/* Forward and backward, for the batch's mean loss times `weight`. Returns that product. */
double nn_trainer_backward(const nn_trainer *trainer, const nn_model *model, nn_batch batch,
                           double weight);

#endif
