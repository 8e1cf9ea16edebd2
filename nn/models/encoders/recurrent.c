/* The recurrent encoder: s_i = cell(embed(x_i), s_i-1), from a state of zeros. */
#include "nn/models/encoder.h"

static void create(void *self, nn_parameters *parameters, const nn_model_config *config)
{
    *(nn_recurrent *)self = nn_recurrent_new(
        parameters, (nn_recurrent_config){config->cell, config->embed, config->hidden,
                                          config->layers, config->bidirectional, config->dropout});
}

static nn_encoded forward(const void *self, nn_sequences vectors)
{
    return nn_recurrent_forward(self, vectors);
}

static const nn_encoder_kind recurrent = {
    .size = sizeof(nn_recurrent), .create = create, .forward = forward, .uses = "bidirectional"};
NN_REGISTER_ENCODER(recurrent)
