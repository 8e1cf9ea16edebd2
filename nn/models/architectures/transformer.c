#include "nn/models/transformer.h"

#include <stdio.h>

#include "nn/layers/dropout.h"
#include "nn/layers/embedding.h"
#include "nn/layers/recurrent.h"

/* The encoder, or the decoder. */
typedef struct {
    nn_embedding embedding;
    nn_block blocks[NN_MAX_LAYERS];
    nn_layer_norm norm;
} stack;

typedef struct {
    nn_model model;
    nn_model_config config; /* embed is the width of a token's vector throughout */
    stack encoder, decoder;
    nn_linear output; /* if tied, it has only a bias */
} transformer;

/* Both bundles have each layer's keys and values, and a mask [rows, length]. The memory's are of
 * the source. The state's are of the target so far: the cache, which spares a step from computing
 * all earlier ones again. */
enum { KEYS = 0, VALUES = NN_MAX_LAYERS, MASK = 2 * NN_MAX_LAYERS };

static nn_keys_values get_layer(const nn_bundle *bundle, int layer)
{
    return (nn_keys_values){bundle->part[KEYS + layer], bundle->part[VALUES + layer]};
}

static void set_layer(nn_bundle *bundle, int layer, nn_keys_values both)
{
    bundle->part[KEYS + layer] = both.keys;
    bundle->part[VALUES + layer] = both.values;
}

/* What a token is, plus where it is: [tokens, width]. */
static ag_tensor *embed(const transformer *self, const stack *side, ag_tensor *ids,
                        ag_tensor *positions)
{
    ag_tensor *vectors = ag_add(nn_embedding_forward(&side->embedding, ids), positions);
    return nn_dropout(vectors, self->config.dropout);
}

static nn_sequences run_encoder(const transformer *self, nn_sequences x, ag_tensor *mask)
{
    x.rows = embed(self, &self->encoder, x.rows, nn_token_sinusoids(x.packing, self->config.embed));
    for (int layer = 0; layer < self->config.layers; layer++) {
        const nn_block *block = &self->encoder.blocks[layer];
        ag_enter(nn_layer_name(layer));
        x.rows = nn_block_self_attend(block, x, mask, NULL);
        x.rows = nn_block_feed_forward(block, x.rows);
        ag_leave();
    }
    return nn_with_rows(x, nn_layer_norm_forward(&self->encoder.norm, x.rows));
}

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const transformer *self = (const transformer *)model;
    const int batch = source.packing->batch, heads = self->config.heads;
    nn_decoding decoding = {0};
    ag_enter("encoder");
    decoding.memory.part[MASK] = nn_padding_mask(source.packing);
    nn_sequences states = run_encoder(self, source, nn_key_mask(decoding.memory.part[MASK]));
    ag_leave();

    /* No tensor is empty, so the cache starts with one blank place, which its mask hides. */
    ag_enter("decoder");
    ag_tensor *blank = ag_constant(AG_SHAPE(batch, heads, 1, self->config.embed / heads), NULL);
    decoding.state.part[MASK] = ag_constant(AG_SHAPE(batch, 1), NULL);
    for (int layer = 0; layer < self->config.layers; layer++) {
        ag_enter(nn_layer_name(layer));
        set_layer(&decoding.memory, layer,
                  nn_multihead_keys_values(&self->decoder.blocks[layer].cross, states));
        set_layer(&decoding.state, layer, (nn_keys_values){blank, blank});
        ag_leave();
    }
    ag_leave();
    return decoding;
}

/* x is embedded tokens, `seen` is the mask of their self-attention, and the last two may be NULL.
 */
static nn_prediction run_decoder(const transformer *self, nn_sequences x, ag_tensor *seen,
                                 const nn_bundle *source, nn_bundle *cache,
                                 const nn_shortlist *shortlist)
{
    ag_tensor *real = nn_key_mask(source->part[MASK]), *weights = NULL;
    for (int layer = 0; layer < self->config.layers; layer++) {
        const nn_block *block = &self->decoder.blocks[layer];
        nn_keys_values cached = cache ? get_layer(cache, layer) : (nn_keys_values){0};
        ag_enter(nn_layer_name(layer));
        x.rows = nn_block_self_attend(block, x, seen, cache ? &cached : NULL);
        x.rows = nn_block_cross_attend(block, x, get_layer(source, layer), real, &weights);
        x.rows = nn_block_feed_forward(block, x.rows);
        ag_leave();
        if (cache)
            set_layer(cache, layer, cached);
    }
    nn_linear output = self->output;
    if (self->config.tie)
        output.weight = ag_transpose(self->decoder.embedding.table, 0, 1);
    output = nn_shortlist_layer(shortlist, output);
    ag_tensor *features = nn_layer_norm_forward(&self->decoder.norm, x.rows);
    ag_tensor *logits = nn_linear_forward(&output, features); /* [tokens, words] */

    ag_tensor *mean = ag_scale(ag_sum_over(weights, 1), 1.0 / self->config.heads);
    return (nn_prediction){.logits = logits, .attention = nn_pack_like(x, ag_squeeze(mean, 1))};
}

/* With the tokens known, all steps run at once. The mask keeps each from seeing its answer. */
static nn_prediction all_steps(const nn_model *model, nn_sequences previous, nn_decoding decoding)
{
    const transformer *self = (const transformer *)model;
    ag_tensor *positions = nn_token_sinusoids(previous.packing, self->config.embed);
    nn_sequences x = nn_with_rows(previous, embed(self, &self->decoder, previous.rows, positions));
    return run_decoder(self, x, nn_causal_mask(previous.packing->steps), &decoding.memory, NULL,
                       decoding.shortlist);
}

static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const transformer *self = (const transformer *)model;
    ag_tensor **seen = &decoding->state.part[MASK];
    ag_tensor *time = ag_squeeze(ag_sum_over(ag_slice(*seen, 0, 0, 1), 1), 1); /* [1], for all */
    ag_tensor *zeros = ag_constant(AG_SHAPE(ag_size(previous, 0), 1), NULL);
    *seen = ag_concat(*seen, ag_add(zeros, ag_scalar(1)), 1);

    ag_tensor *x = embed(self, &self->decoder, previous, nn_sinusoids(time, self->config.embed));
    return run_decoder(self, nn_one_token_each(x), nn_key_mask(*seen), &decoding->memory,
                       &decoding->state, NULL);
}

static stack stack_new(transformer *self, int vocabulary, bool decoder)
{
    const nn_model_config *config = &self->config;
    nn_parameters *parameters = &self->model.parameters;
    nn_layer_name(config->layers - 1); /* aborts unless there is such a layer */
    stack side = {0};
    side.embedding = nn_embedding_new_scaled(parameters, "embedding", vocabulary, config->embed);
    side.embedding.word_dropout = config->word_dropout;
    for (int layer = 0; layer < config->layers; layer++) {
        ag_enter(nn_layer_name(layer));
        side.blocks[layer] = nn_block_new(
            parameters, (nn_block_config){config->embed, config->hidden, config->heads, decoder,
                                          config->dropout, config->normalizer});
        ag_leave();
    }
    side.norm = nn_layer_norm_new(parameters, "norm", config->embed);
    return side;
}

static void create(nn_model *model, const nn_model_config *config)
{
    transformer *self = (transformer *)model;
    nn_parameters *parameters = &model->parameters;
    model->encode = encode;
    model->step = step;
    model->all_steps = all_steps;
    model->shortlist_from = config->target_vocabulary;
    self->config = *config;
    ag_enter("encoder");
    self->encoder = stack_new(self, config->source_vocabulary, false);
    ag_leave();
    ag_enter("decoder");
    self->decoder = stack_new(self, config->target_vocabulary, true);
    if (config->tie) {
        ag_enter("output");
        ag_tensor *bias =
            nn_parameter_zeros(parameters, "bias", AG_SHAPE(config->target_vocabulary));
        self->output = (nn_linear){.name = "output", .bias = bias};
        ag_leave();
    } else {
        self->output =
            nn_linear_new(parameters, "output", config->embed, config->target_vocabulary);
    }
    ag_leave();
}

static const char *objection(const nn_model_config *config)
{
    static thread_local char text[96];
    snprintf(text, sizeof text, "a Transformer's heads share --embed, and %d does not divide %d",
             config->heads, config->embed);
    return config->heads > 0 && config->embed % config->heads == 0 ? NULL : text;
}

static const nn_model_kind kind = {
    .size = sizeof(transformer),
    .create = create,
    .uses = "embed hidden layers dropout word-dropout heads tie normalizer",
    .objection = objection};
NN_REGISTER_MODEL(kind)

nn_model *nn_transformer_new(nn_transformer_config config)
{
    nn_model_config general = {.source_vocabulary = config.source_vocabulary,
                               .target_vocabulary = config.target_vocabulary,
                               .embed = config.width,
                               .hidden = config.hidden,
                               .layers = config.layers,
                               .tie = config.tie,
                               .dropout = config.dropout,
                               .heads = config.heads};
    return nn_model_new(&kind, general, 0);
}
