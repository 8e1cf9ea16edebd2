/* A whole model of your own. The file's name is the architecture's:
 *
 *     cp examples/templates/model.c nn/models/architectures/mine.c
 *     make test T=mine
 *     make && build/gradus train builtin --architecture mine --out mine.safetensors
 *
 * As it stands, this is a sequence-to-sequence model with attention, after Luong et al. (2015):
 *
 *     h = cell(embed(previous token), h),  context = attend(h, the encoder's states)
 *     logits = W normalize(W' [h; context] + b') + b */
#include "nn/core.h"

typedef struct {
    nn_model model; /* this comes first */
    nn_embedding source, target;
    nn_recurrent encoder;
    nn_cell cell;
    nn_attention attention;
    nn_linear combine, output;
} seq2seq;

/* source holds ids. The result is a memory, which every step can read, and a first state. Each is
 * up to 15 tensors with a row for each sentence. */
static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const seq2seq *self = (const seq2seq *)model;
    ag_enter("encoder");
    ag_tensor *vectors = nn_embedding_forward(&self->source, source.rows); /* [tokens, embed] */
    nn_recurrent_result read = nn_recurrent_forward(&self->encoder, nn_with_rows(source, vectors));
    ag_leave();
    nn_memory memory = nn_attention_memory(&self->attention, read.outputs);
    return (nn_decoding){.memory.part = {memory.states, memory.keys, memory.mask},
                         .state.part = {read.final[0].h, read.final[0].c}};
}

/* From the previous tokens, [rows], gives logits [rows, words] for the next, and replaces the
 * state. */
static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const seq2seq *self = (const seq2seq *)model;
    ag_tensor **state = decoding->state.part, **memory = decoding->memory.part;
    ag_tensor *x_gates = nn_cell_input(&self->cell, nn_embedding_forward(&self->target, previous));
    nn_state next = nn_cell_step(&self->cell, x_gates, (nn_state){state[0], state[1]});
    decoding->state = (nn_bundle){{next.h, next.c}};
    nn_attended found =
        nn_attend(&self->attention, next.h, (nn_memory){memory[0], memory[1], memory[2], NULL});
    ag_tensor *both = nn_linear_forward(&self->combine, ag_concat(next.h, found.context, 1));
    return (nn_prediction){.logits = nn_linear_forward(&self->output, ag_normalize(both)),
                           .attention = found.weights};
}

/* The config has the vocabularies' sizes and what the flags chose: see nn/models/config.h. */
static void create(nn_model *model, const nn_model_config *config)
{
    seq2seq *self = (seq2seq *)model;
    nn_parameters *parameters = &model->parameters;
    const int embed = config->embed, hidden = config->hidden, words = config->target_vocabulary;
    model->encode = encode;
    model->step = step;
    ag_enter("encoder");
    self->source =
        nn_embedding_new_scaled(parameters, "embedding", config->source_vocabulary, embed);
    self->encoder =
        nn_recurrent_new(parameters, (nn_recurrent_config){config->cell, embed, hidden, .layers = 1,
                                                           .bidirectional = true});
    ag_leave();
    ag_enter("decoder");
    self->target = nn_embedding_new_scaled(parameters, "embedding", words, embed);
    self->cell = nn_cell_new(parameters, "cell", config->cell, embed, hidden);
    self->attention =
        nn_attention_new(parameters, "attention", nn_score_named("dot"), hidden, hidden);
    self->attention.normalizer = config->normalizer;
    self->combine = nn_linear_new(parameters, "combine", 2 * hidden, embed);
    self->output = nn_linear_new(parameters, "output", embed, words);
    ag_leave();
}

/* `uses` lists the flags that create reads, so that the command can refuse the others. For settings
 * of its own, see normalizer.c; create finds them in config->kind->settings. */
static const nn_model_kind kind = {
    .size = sizeof(seq2seq), .create = create, .uses = "embed hidden cell normalizer"};
NN_REGISTER_MODEL(kind)
