/* One step of training. */
#ifndef NN_TRAIN_STEP_H
#define NN_TRAIN_STEP_H

#include "nn/train/trainer.h"

/* Takes step number progress.step, and returns its loss. If the loss is hopeless or the gradient is
 * not finite, the weights stay as they are and progress.gradient_norm is not finite. */
double nn_train_step(nn_trainer *trainer);

/* Its first half: leaves the batch's gradient in the parameters, and returns the loss. */
double nn_find_gradient(nn_trainer *trainer);

/* Whether a loss is NaN, or larger than any bad batch could explain. Guessing evenly among the
 * largest vocabulary costs 12.4. */
static inline bool nn_loss_is_hopeless(double loss)
{
    return !(loss < 1000);
}

#endif
