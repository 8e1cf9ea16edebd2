/* From a translator's settings and vocabularies to its model. */
#ifndef NN_TRANSLATOR_ARCHITECTURE_H
#define NN_TRANSLATOR_ARCHITECTURE_H

#include "nn/models/model.h"
#include "nn/text/vocab.h"
#include "nn/translator/settings.h"

/* With weights drawn from the current seed as far as nn_model_new's `most_to_fill`. */
nn_model *nn_architecture_new(const nn_settings *settings, const nn_vocab *source,
                              const nn_vocab *target, size_t most_to_fill);

/* An NN_ERROR_USAGE if the settings ask for a model that cannot be, such as one that copies but
 * has no attention. */
bool nn_architecture_check(const nn_settings *settings, GError **error);

/* An NN_ERROR_USAGE if this model would ignore the setting of that name. A preset has a value for
 * every setting, so this is for those that a user chose. */
bool nn_architecture_check_used(const nn_settings *settings, const char *name, GError **error);

#endif
