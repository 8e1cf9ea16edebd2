/* Assignment 5: a Transformer. Read README.md, and my_transformer.h for what each function must do.
 * To check your work: make assignment N=5 */
#include "examples/assignments/5_transformer/my_transformer.h"

/* The encoder, or the decoder. */
typedef struct {
    nn_embedding embedding;
    my_block blocks[NN_MAX_LAYERS];
    nn_layer_norm norm;
} stack;

typedef struct {
    nn_model model; /* this comes first */
    int width, layers;
    stack encoder, decoder;
    nn_linear output;
} transformer;

/* ---- Part 1: positions and masks ---- */

ag_tensor *my_positions(int steps, int width)
{
    NOT_WRITTEN(steps, width);
}

ag_tensor *my_padding_mask(ag_tensor *ids)
{
    NOT_WRITTEN(ids);
}

ag_tensor *my_causal_mask(int steps)
{
    NOT_WRITTEN(steps);
}

/* ---- Part 2: scaled dot-product attention ---- */

nn_attended my_scaled_attention(ag_tensor *queries, ag_tensor *keys, ag_tensor *values,
                                ag_tensor *mask)
{
    NOT_WRITTEN(queries, keys, values, mask);
}

/* ---- Part 3: multi-head attention ---- */

nn_attended my_multihead_attend(const my_multihead *layer, ag_tensor *x, ag_tensor *memory,
                                ag_tensor *mask)
{
    NOT_WRITTEN(layer, x, memory, mask);
}

/* ---- Part 4: a block ---- */

my_block_output my_block_forward(const my_block *block, ag_tensor *x, ag_tensor *self_mask,
                                 ag_tensor *source, ag_tensor *source_mask)
{
    NOT_WRITTEN(block, x, self_mask, source, source_mask);
}

/* ---- Part 5: the encoder ---- */

/* ids is [batch, length], and mask is its padding mask. The result is [batch, length, width]. */
static ag_tensor *run_encoder(const transformer *self, ag_tensor *ids, ag_tensor *mask)
{
    NOT_WRITTEN(self, ids, mask);
}

/* ---- Part 6: the decoder ---- */

/* ids is [batch, steps]: <sos> and the target so far. source is the result of the encoder. This
 * gives logits [batch, steps, words], and as its attention the cross-attention weights of the last
 * block. */
static nn_prediction run_decoder(const transformer *self, ag_tensor *ids, ag_tensor *source,
                                 ag_tensor *source_mask)
{
    NOT_WRITTEN(self, ids, source, source_mask);
}

/* Runs before the checks. It is yours, for trying things out and for the written questions. */
void investigate(void)
{
}

/* ---- The rest is written for you. It makes the layers, and lets training and search call you.
 * ---- */

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    ag_enter("encoder");
    ag_tensor *ids = nn_unpack(source), *mask = my_padding_mask(ids);
    ag_tensor *states = run_encoder((const transformer *)model, ids, mask);
    ag_leave();
    return (nn_decoding){.memory.part = {states, mask}};
}

/* A heatmap shows the mean of the heads, [batch, steps, length]. */
static nn_prediction decode(const nn_model *model, ag_tensor *ids, nn_bundle memory)
{
    nn_prediction all =
        run_decoder((const transformer *)model, ids, memory.part[0], memory.part[1]);
    if (!all.logits || !all.attention || all.attention->shape.rank != 4)
        ag_fail("run_decoder must give logits, and attention [batch, heads, steps, length]");
    ag_tensor *sum = ag_squeeze(ag_sum_over(all.attention, 1), 1);
    all.attention = ag_scale(sum, 1.0 / ag_size(all.attention, 1));
    return all;
}

/* In training the whole target is known, so one pass makes every prediction. */
static nn_prediction all_steps(const nn_model *model, nn_sequences previous, nn_decoding decoding)
{
    nn_prediction all = decode(model, nn_unpack(previous), decoding.memory);
    return (nn_prediction){.logits = nn_pack_like(previous, all.logits),
                           .attention = nn_pack_like(previous, all.attention)};
}

/* In a search the state is the tokens so far. Each step reads them all, and keeps the last row. */
static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    ag_tensor **ids = &decoding->state.part[0];
    *ids = *ids ? ag_concat(*ids, ag_unsqueeze(previous, 1), 1) : ag_unsqueeze(previous, 1);
    const int steps = ag_size(*ids, 1);
    nn_prediction all = decode(model, *ids, decoding->memory);
    return (nn_prediction){.logits = ag_squeeze(ag_slice(all.logits, 1, steps - 1, steps), 1),
                           .attention =
                               ag_squeeze(ag_slice(all.attention, 1, steps - 1, steps), 1)};
}

static my_multihead multihead_new(nn_parameters *parameters, const char *name,
                                  const nn_model_config *config)
{
    my_multihead layer = {.name = name, .heads = config->heads};
    ag_enter(name);
    layer.query = nn_linear_new(parameters, "query", config->embed, config->embed);
    layer.key = nn_linear_new(parameters, "key", config->embed, config->embed);
    layer.value = nn_linear_new(parameters, "value", config->embed, config->embed);
    layer.output = nn_linear_new(parameters, "output", config->embed, config->embed);
    ag_leave();
    return layer;
}

static stack stack_new(nn_parameters *parameters, const nn_model_config *config, bool decoder)
{
    const int width = config->embed;
    const int words = decoder ? config->target_vocabulary : config->source_vocabulary;
    stack side = {.embedding = nn_embedding_new_scaled(parameters, "embedding", words, width)};
    for (int layer = 0; layer < config->layers; layer++) {
        my_block *block = &side.blocks[layer];
        block->name = nn_layer_name(layer);
        ag_enter(block->name);
        block->self_norm = nn_layer_norm_new(parameters, "self norm", width);
        block->self = multihead_new(parameters, "self", config);
        if (decoder) {
            block->cross_norm = nn_layer_norm_new(parameters, "cross norm", width);
            block->cross = multihead_new(parameters, "cross", config);
        }
        block->feed_norm = nn_layer_norm_new(parameters, "feed norm", width);
        block->expand = nn_linear_new(parameters, "expand", width, config->hidden);
        block->contract = nn_linear_new(parameters, "contract", config->hidden, width);
        ag_leave();
    }
    side.norm = nn_layer_norm_new(parameters, "norm", width);
    return side;
}

static void create(nn_model *model, const nn_model_config *config)
{
    transformer *self = (transformer *)model;
    model->encode = encode;
    model->step = step;
    model->all_steps = all_steps;
    self->width = config->embed;
    self->layers = config->layers;
    ag_enter("encoder");
    self->encoder = stack_new(&model->parameters, config, false);
    ag_leave();
    ag_enter("decoder");
    self->decoder = stack_new(&model->parameters, config, true);
    self->output =
        nn_linear_new(&model->parameters, "output", self->width, config->target_vocabulary);
    ag_leave();
}

static const char *objection(const nn_model_config *config)
{
    const bool fits = config->embed % 2 == 0 && config->embed % config->heads == 0;
    return fits ? NULL : "--embed must be even, and a multiple of --heads";
}

/* This makes your model known to the command, as --architecture my_transformer. */
static const nn_model_kind kind = {.size = sizeof(transformer),
                                   .create = create,
                                   .uses = "embed hidden layers heads",
                                   .objection = objection};
NN_REGISTER_MODEL(kind)
