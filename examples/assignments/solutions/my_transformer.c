/* A solution to assignment 5. */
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
    ag_tensor *table = ag_constant(AG_SHAPE(steps, width), NULL);
    for (int position = 0; position < steps; position++)
        for (int i = 0; i < width; i += 2) {
            const double angle = position / pow(10000, (double)i / width);
            table->data[position * width + i] = sin(angle);
            table->data[position * width + i + 1] = cos(angle);
        }
    return table;
}

ag_tensor *my_padding_mask(ag_tensor *ids)
{
    ag_tensor *mask = ag_constant(AG_SHAPE(ag_size(ids, 0), 1, 1, ag_size(ids, 1)), NULL);
    for (size_t i = 0; i < ag_count(ids); i++)
        mask->data[i] = ag_value(ids, i) != NN_PAD;
    return mask;
}

ag_tensor *my_causal_mask(int steps)
{
    ag_tensor *mask = ag_constant(AG_SHAPE(steps, steps), NULL);
    for (int query = 0; query < steps; query++)
        for (int key = 0; key < steps; key++)
            mask->data[query * steps + key] = key <= query;
    return mask;
}

/* ---- Part 2: scaled dot-product attention ---- */

nn_attended my_scaled_attention(ag_tensor *queries, ag_tensor *keys, ag_tensor *values,
                                ag_tensor *mask)
{
    ag_tensor *scores = ag_matmul(queries, ag_transpose(keys, 2, 3));
    scores = ag_scale(scores, 1 / sqrt(ag_size(queries, 3)));
    ag_tensor *weights = ag_softmax(ag_mask(scores, mask, -1e30), 3);
    return (nn_attended){.context = ag_matmul(weights, values),
                         .weights = ag_name(weights, "weights")};
}

/* ---- Part 3: multi-head attention ---- */

/* [batch, steps, width] gives [batch, heads, steps, d]. */
static ag_tensor *split(ag_tensor *x, int heads)
{
    const int batch = ag_size(x, 0), steps = ag_size(x, 1), d = ag_size(x, 2) / heads;
    return ag_transpose(ag_reshape(x, AG_SHAPE(batch, steps, heads, d)), 1, 2);
}

nn_attended my_multihead_attend(const my_multihead *layer, ag_tensor *x, ag_tensor *memory,
                                ag_tensor *mask)
{
    ag_enter(layer->name);
    ag_tensor *queries = split(nn_linear_forward(&layer->query, x), layer->heads);
    ag_tensor *keys = split(nn_linear_forward(&layer->key, memory), layer->heads);
    ag_tensor *values = split(nn_linear_forward(&layer->value, memory), layer->heads);
    nn_attended found = my_scaled_attention(queries, keys, values, mask);
    ag_tensor *joined = ag_reshape(ag_transpose(found.context, 1, 2), x->shape);
    found.context = nn_linear_forward(&layer->output, joined);
    ag_leave();
    return found;
}

/* ---- Part 4: a block ---- */

my_block_output my_block_forward(const my_block *block, ag_tensor *x, ag_tensor *self_mask,
                                 ag_tensor *source, ag_tensor *source_mask)
{
    ag_enter(block->name);
    ag_tensor *normal = nn_layer_norm_forward(&block->self_norm, x);
    x = ag_add(x, my_multihead_attend(&block->self, normal, normal, self_mask).context);
    nn_attended cross = {0};
    if (source) {
        normal = nn_layer_norm_forward(&block->cross_norm, x);
        cross = my_multihead_attend(&block->cross, normal, source, source_mask);
        x = ag_add(x, cross.context);
    }
    normal = nn_layer_norm_forward(&block->feed_norm, x);
    ag_tensor *hidden = ag_relu(nn_linear_forward(&block->expand, normal));
    x = ag_add(x, nn_linear_forward(&block->contract, hidden));
    ag_leave();
    return (my_block_output){x, cross.weights};
}

/* What each token is, plus where it is: [batch, steps] gives [batch, steps, width]. */
static ag_tensor *embed(const stack *side, ag_tensor *ids, int width)
{
    const int batch = ag_size(ids, 0), steps = ag_size(ids, 1);
    ag_tensor *rows =
        nn_embedding_forward(&side->embedding, ag_reshape(ids, AG_SHAPE(batch * steps)));
    return ag_add(ag_reshape(rows, AG_SHAPE(batch, steps, width)), my_positions(steps, width));
}

/* ---- Part 5: the encoder ---- */

/* ids is [batch, length], and mask is its padding mask. The result is [batch, length, width]. */
static ag_tensor *run_encoder(const transformer *self, ag_tensor *ids, ag_tensor *mask)
{
    ag_tensor *x = embed(&self->encoder, ids, self->width);
    for (int layer = 0; layer < self->layers; layer++)
        x = my_block_forward(&self->encoder.blocks[layer], x, mask, NULL, NULL).x;
    return nn_layer_norm_forward(&self->encoder.norm, x);
}

/* ---- Part 6: the decoder ---- */

/* ids is [batch, steps]: <sos> and the target so far. source is the result of the encoder. This
 * gives logits [batch, steps, words], and as its attention the cross-attention weights of the last
 * block. */
static nn_prediction run_decoder(const transformer *self, ag_tensor *ids, ag_tensor *source,
                                 ag_tensor *source_mask)
{
    ag_tensor *causal = my_causal_mask(ag_size(ids, 1));
    my_block_output top = {.x = embed(&self->decoder, ids, self->width)};
    for (int layer = 0; layer < self->layers; layer++)
        top = my_block_forward(&self->decoder.blocks[layer], top.x, causal, source, source_mask);
    ag_tensor *features = nn_layer_norm_forward(&self->decoder.norm, top.x);
    return (nn_prediction){.logits = nn_linear_forward(&self->output, features),
                           .attention = top.weights};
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
