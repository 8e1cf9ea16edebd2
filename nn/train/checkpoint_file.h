/* A training between two steps, as one safetensors file with a version and a checksum.
 *
 * It holds the weights, the optimizer's state and the counters. The data order and the random
 * numbers follow from the seed and the step, so they need no saving. */
#ifndef NN_TRAIN_CHECKPOINT_FILE_H
#define NN_TRAIN_CHECKPOINT_FILE_H

#include "nn/train/trainer.h"

enum { NN_CHECKPOINT_VERSION = 2 };

/* Replaces the file whole, or leaves it as it was. */
bool nn_checkpoint_save(const nn_trainer *trainer, const char *path, GError **error);

/* Brings a new trainer to where the saved one was. Refuses other settings or corpora by name. */
bool nn_checkpoint_load(nn_trainer *trainer, const char *path, GError **error);

/* A hash of the settings and of the training corpus: what two trainers must share to agree. */
guint64 nn_trainer_fingerprint(const nn_trainer *trainer);

/* The settings that it was trained by, as a Jansson object, or NULL if it cannot be read. */
struct json_t *nn_checkpoint_settings(const char *path);

#endif
