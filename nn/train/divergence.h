/* Noticing that a training has diverged, and saying where that began. */
#ifndef NN_TRAIN_DIVERGENCE_H
#define NN_TRAIN_DIVERGENCE_H

#include "nn/train/trainer.h"

/* These set an NN_ERROR_DATA and return false. The first runs the step again to find the op. */
bool nn_fail_at_bad_step(nn_trainer *trainer, GError **error);
bool nn_fail_at_bad_validation(const nn_trainer *trainer, GError **error);

#endif
