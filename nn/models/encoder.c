/* The encoder. A token's embedding is its row in a table of weights, and its gradient is added to
 * that row. In training, dropout zeroes a random share of those numbers and scales the others up.
 * Then the encoder's kind reads them. The usual kind is nn_scan over a cell, whose last state is
 * where the decoder starts:
 *
 *     s_i = cell(embed(x_i), s_i-1),  left to right, from a state of zeros */
#include "nn/models/encoder.h"

#include "nn/layers/dropout.h"

nn_encoder nn_encoder_new(nn_parameters *parameters, const nn_model_config *config)
{
    nn_encoder encoder = {.config = config};
    encoder.embedding = (config->tie ? nn_embedding_new_scaled : nn_embedding_new)(
        parameters, "embedding", config->source_vocabulary, config->embed);
    encoder.embedding.word_dropout = config->word_dropout;
    encoder.kind = config->encoder ? config->encoder : nn_kind_named(NN_ENCODERS, "recurrent");
    encoder.own = nn_parameters_allocate(parameters, encoder.kind->size);
    encoder.kind->create(encoder.own, parameters, config);
    return encoder;
}

nn_encoded nn_encoder_forward(const nn_encoder *encoder, nn_sequences source)
{
    ag_tensor *vectors =
        nn_embedding_forward(&encoder->embedding, source.rows); /* [tokens, embed] */
    nn_sequences inputs = nn_with_rows(source, nn_dropout(vectors, encoder->config->dropout));
    nn_encoded encoded = encoder->kind->forward(encoder->own, inputs);
    ag_require_shape("encoder: the states, [tokens, hidden],", encoded.outputs.rows,
                     AG_SHAPE(ag_size(vectors, 0), encoder->config->hidden));
    encoded.inputs = inputs;
    return encoded;
}
