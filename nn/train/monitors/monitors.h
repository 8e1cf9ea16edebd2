/* Ready-made listeners for nn_train. Their files go beside the model: see nn_path_beside_model. */
#ifndef NN_TRAIN_MONITORS_MONITORS_H
#define NN_TRAIN_MONITORS_MONITORS_H

#include "nn/train/train.h"

/* Tells standard error: with a progress bar on a terminal, and in plain lines elsewhere. */
nn_listener *nn_progress_printer_new(void);

/* Writes metrics.tsv, and the curves of the loss and the scores as curves.png. */
nn_listener *nn_metrics_log_new(const char *model_path);

/* Writes gradients.tsv and gradients.png: each layer's gradient norm, the size of its update beside
 * that of its weights, and how often clipping fired. */
nn_listener *nn_gradient_log_new(const char *model_path);

/* Reads a sentence after each epoch, and writes watch.png and watch.html. It follows the
 * translation that `corpus` or the built-in corpus has for it, or else the model's own. */
nn_listener *nn_watcher_new(const nn_translator *translator, const char *model_path,
                            const char *sentence, const nn_corpus *corpus, GError **error);

/* Profiles the training steps, and prints the result on standard error at the end. */
nn_listener *nn_profiler_new(void);

#endif
