/* The encoder reads the source, and leaves a state for each token. It embeds the tokens, and hands
 * the vectors to one of the kinds in encoders/. */
#ifndef NN_MODELS_ENCODER_H
#define NN_MODELS_ENCODER_H

#include "nn/layers/embedding.h"
#include "nn/models/config.h"

/* `outputs` are the states, [tokens, hidden]. Layer i of the decoder starts from final[i], and from
 * zeros where that is NULL. nn_encoder_forward sets `inputs` to the embedded tokens. */
typedef nn_recurrent_result nn_encoded;

typedef struct nn_encoder_kind {
    size_t size; /* of a struct of its own, for its layers */
    /* Fills that struct. The config lasts as long as it does, and config->encoder is this kind. */
    void (*create)(void *self, nn_parameters *parameters, const nn_model_config *config);
    /* vectors are [tokens, embed]. */
    nn_encoded (*forward)(const void *self, nn_sequences vectors);
    const char *uses; /* flags that it reads and the decoder does not, as in nn_model_kind */
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
} nn_encoder_kind;

#define NN_REGISTER_ENCODER(kind) NN_REGISTER(NN_ENCODERS, kind)

typedef struct {
    const nn_model_config *config;
    nn_embedding embedding;
    const nn_encoder_kind *kind;
    void *own; /* the kind's struct */
} nn_encoder;

/* The config is not copied. */
nn_encoder nn_encoder_new(nn_parameters *parameters, const nn_model_config *config);

/* source holds ids. */
nn_encoded nn_encoder_forward(const nn_encoder *encoder, nn_sequences source);

#endif
