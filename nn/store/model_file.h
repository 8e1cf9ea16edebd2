/* A translator as one safetensors file: weights, settings, tokenizers and vocabularies. */
#ifndef NN_STORE_MODEL_FILE_H
#define NN_STORE_MODEL_FILE_H

#include "nn/translator/translator.h"

enum { NN_MODEL_FORMAT_VERSION = 2 };

/* Replaces the file whole, or leaves it as it was. If the program has put a model of its own into
 * the translator, the file can be restored from, but not loaded. */
bool nn_translator_save(const nn_translator *translator, const char *path, GError **error);

/* The parameters come read-only, for fast translation, and nn_train makes them writable. To take
 * their gradients yourself, call nn_parameters_freeze(&translator->model->parameters, false). */
nn_translator *nn_translator_load(const char *path, GError **error);

/* Replaces only the weights, by those of a file saved from the same translator. */
bool nn_translator_restore(nn_translator *translator, const char *path, GError **error);

/* The path of a file that goes with a model: "a/b.safetensors" and "curves.png" give
 * "a/b.curves.png". Free it with g_free. */
char *nn_path_beside_model(const char *model_path, const char *suffix);

#endif
