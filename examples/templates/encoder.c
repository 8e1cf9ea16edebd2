/* An encoder of your own, for the recurrent model's decoder. The file's name is the encoder's:
 *
 *     cp examples/templates/encoder.c nn/models/encoders/mine.c
 *     make test T=mine
 *     make && build/gradus train builtin --encoder mine --out mine.safetensors
 *
 * As it stands, this is a convolutional encoder (Gehring et al. 2017). Each layer sees a few
 * neighbours of a token, and adds what it finds through a gate:
 *
 *     x_i = W (embed(token_i) + position_i) + b
 *     [a; g] = W [x_i-r; ...; x_i+r] + b,   x_i = (x_i + a sigmoid(g)) / √2     in each layer */
#include <math.h>

#include "nn/layers/dropout.h"
#include "nn/layers/positions.h"
#include "nn/models/encoder.h"

enum { REACH, DEPTH }; /* names for the settings */

typedef struct {
    const nn_model_config *config; /* the widths, and more: see nn/models/config.h */
    int reach, depth;
    nn_linear widen, layers[NN_MAX_LAYERS];
} convolutional;

static void create(void *encoder, nn_parameters *parameters, const nn_model_config *config)
{
    convolutional *self = encoder;
    const int hidden = config->hidden;
    self->config = config;
    self->reach = config->encoder->settings[REACH].value;
    self->depth = config->encoder->settings[DEPTH].value;
    self->widen = nn_linear_new(parameters, "widen", config->embed, hidden);
    for (int layer = 0; layer < self->depth; layer++)
        self->layers[layer] = nn_linear_new(parameters, nn_layer_name(layer),
                                            (2 * self->reach + 1) * hidden, 2 * hidden);
}

/* [tokens, width] gives [tokens, (2 reach + 1) width], with zeros for what lies outside a sentence.
 */
static ag_tensor *with_neighbours(nn_sequences x, int reach)
{
    const int steps = x.packing->steps;
    ag_tensor *margin = ag_constant(AG_SHAPE(x.packing->batch, reach, ag_size(x.rows, 1)), NULL);
    ag_tensor *padded = ag_concat_all(3, (ag_tensor *[]){margin, nn_unpack(x), margin}, 1);
    ag_tensor **shifted = ag_scratch((2 * reach + 1) * sizeof *shifted);
    for (int shift = 0; shift <= 2 * reach; shift++)
        shifted[shift] = nn_pack_like(x, ag_slice(padded, 1, shift, shift + steps));
    return ag_concat_all(2 * reach + 1, shifted, 1);
}

/* vectors [tokens, embed] give states [tokens, hidden], packed as in nn/layers/sequences.h. Use the
 * ops in autograd/ops/ops.h; the gradient comes by itself. */
static nn_encoded forward(const void *encoder, nn_sequences vectors)
{
    const convolutional *self = encoder;
    ag_tensor *positions = nn_token_sinusoids(vectors.packing, self->config->embed);
    ag_tensor *x = nn_linear_forward(&self->widen, ag_add(vectors.rows, positions));
    for (int layer = 0; layer < self->depth; layer++) {
        nn_sequences seen = nn_with_rows(vectors, nn_dropout(x, self->config->dropout));
        ag_tensor *both =
            nn_linear_forward(&self->layers[layer], with_neighbours(seen, self->reach));
        ag_tensor *found = ag_mul(ag_chunk(both, 0, 2), ag_sigmoid(ag_chunk(both, 1, 2)));
        x = ag_scale(ag_add(x, found), sqrt(0.5));
    }

    /* The decoder starts from final[layer], or from zeros where that is left out. Here its first
     * layer starts from the mean of the sentence's states, [batch, hidden]. */
    nn_encoded encoded = {.outputs = nn_with_rows(vectors, x)};
    ag_tensor *sum = ag_squeeze(ag_sum_over(nn_unpack(encoded.outputs), 1), 1);
    encoded.final[0].h = ag_tanh(ag_div(sum, ag_sum_over(nn_padding_mask(vectors.packing), 1)));
    return encoded;
}

/* Each setting is a flag, and is stored in the model. */
static const nn_encoder_kind kind = {
    .size = sizeof(convolutional),
    .create = create,
    .forward = forward,
    .settings = {
        [REACH] = {"reach", .value = 1, .min = 1, .max = 8, .whole = true,
                   .help = "Neighbours on each side that a convolution sees"},
        [DEPTH] = {"convolutions", .value = 2, .min = 1, .max = NN_MAX_LAYERS, .whole = true,
                   .help = "Layers of convolution"},
    }};
NN_REGISTER_ENCODER(kind)
