/* The training loop. */
#ifndef NN_TRAIN_TRAIN_H
#define NN_TRAIN_TRAIN_H

#include "nn/train/trainer.h"

/* Trains by the translator's settings. Each epoch that is the best so far on `valid` is saved to
 * `model_path`, and the translator ends with those weights. `listeners` ends with NULL, or is NULL.
 *
 * Frozen parameters stay as they are. Several threads may run the model's functions at once.
 * If training diverges it stops, and the error names the op where that began. */
bool nn_train(nn_translator *translator, const nn_corpus *train, const nn_corpus *valid,
              const char *model_path, nn_listener *const listeners[], GError **error);

/* The same loop for a trainer, from progress.step to the end. */
bool nn_trainer_run(nn_trainer *trainer, GError **error);

#endif
