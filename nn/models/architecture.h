/* An architecture is a whole model as a part. The kinds are in architectures/. */
#ifndef NN_MODELS_ARCHITECTURE_H
#define NN_MODELS_ARCHITECTURE_H

#include "nn/models/config.h"
#include "nn/models/model.h"

typedef struct nn_model_kind {
    size_t size; /* of the model's own struct, which begins with an nn_model */
    /* Gets that struct as zeros. Makes the layers, and sets the nn_model's functions. The config
     * lasts as long as the model. */
    void (*create)(nn_model *model, const nn_model_config *config);
    /* The flags of the config's fields that it reads, as in "embed hidden". The others are refused.
     */
    const char *uses;
    /* Optional: why there can be no such model, or NULL if there can. */
    const char *(*objection)(const nn_model_config *config);
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
} nn_model_kind;

#define NN_REGISTER_MODEL(kind) NN_REGISTER(NN_ARCHITECTURES, kind)

/* With weights drawn from the current seed, up to `most_to_fill` (see nn_parameters; 0 for all, and
 * 1 for none). Free it with nn_model_free. */
nn_model *nn_model_new(const nn_model_kind *kind, nn_model_config config, size_t most_to_fill);

/* Whether its steps give attention weights. It takes one to find out. */
bool nn_model_attends(const nn_model *model);

#endif
