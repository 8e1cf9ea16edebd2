#include "nn/models/decoder.h"

#include "nn/layers/dropout.h"

enum { FEATURES, WEIGHTS }; /* a step's output: [h; context], and where it looked */

nn_decoder nn_decoder_new(nn_parameters *parameters, const nn_model_config *config)
{
    const int embed = config->embed, hidden = config->hidden;
    nn_decoder decoder = {.config = config};
    decoder.embedding = (config->tie ? nn_embedding_new_scaled : nn_embedding_new)(
        parameters, "embedding", config->target_vocabulary, embed);
    decoder.embedding.word_dropout = config->word_dropout;
    if (config->score) {
        decoder.attention =
            nn_attention_new(parameters, "attention", config->score, hidden, hidden);
        decoder.attention.normalizer = config->normalizer;
    }
    if (config->score && (config->query == NN_QUERY_PREVIOUS || config->input_feeding)) {
        ag_enter("context");
        decoder.context_gates = nn_parameter_uniform(
            parameters, "weight", AG_SHAPE(hidden, config->cell->gates * hidden), hidden);
        ag_leave();
    }
    for (int layer = 0; layer < config->layers; layer++)
        decoder.cells[layer] = nn_cell_new(parameters, nn_layer_name(layer), config->cell,
                                           layer == 0 ? embed : hidden, hidden);
    decoder.output = nn_output_new(parameters, config, config->score ? 2 * hidden : hidden,
                                   decoder.embedding.table);
    return decoder;
}

/* Each cell starts from the encoder's last h and c as they are, or from zeros if it leaves none. */
nn_decoding nn_decoder_start(const nn_decoder *decoder, const nn_encoded *encoded)
{
    const nn_model_config *config = decoder->config;
    const int batch = encoded->inputs.packing->batch;
    nn_decoding decoding = {0};
    for (int layer = 0; layer < config->layers; layer++) {
        nn_state first = nn_cell_first_state(&decoder->cells[layer], encoded->final[layer], batch);
        decoding.state.part[NN_STATE_H + layer] = first.h;
        decoding.state.part[NN_STATE_C + layer] = first.c;
    }
    if (config->score) {
        nn_memory memory = nn_attention_memory(&decoder->attention, encoded->outputs);
        decoding.memory = (nn_bundle){{memory.states, memory.keys, memory.mask}};
    }
    if (config->input_feeding)
        decoding.state.part[NN_STATE_CONTEXT] = ag_constant(AG_SHAPE(batch, config->hidden), NULL);
    for (const nn_addition *addition = decoder->additions; addition; addition = addition->next)
        addition->start(addition, encoded, &decoding);
    return decoding;
}

/* A step has three stages, and only the middle one depends on the step before. */

/* 1. Tokens [rows] give their share of the first cell's gates, [rows, gates * hidden]. */
static ag_tensor *read_tokens(const nn_decoder *decoder, ag_tensor *tokens)
{
    ag_tensor *vectors = nn_embedding_forward(&decoder->embedding, tokens); /* [rows, embed] */
    return nn_cell_input(&decoder->cells[0], nn_dropout(vectors, decoder->config->dropout));
}

/* 2. Attend and advance the cells, in either order. */
static nn_memory memory_of(nn_bundle fixed)
{
    return (nn_memory){.states = fixed.part[NN_MEMORY_STATES],
                       .keys = fixed.part[NN_MEMORY_KEYS],
                       .mask = fixed.part[NN_MEMORY_MASK]};
}

static nn_attended attend(const nn_decoder *decoder, nn_step *step)
{
    ag_tensor *query = step->state.part[NN_STATE_H + decoder->config->layers - 1]; /* the top h */
    if (decoder->attending)
        return decoder->attending->attend(decoder->attending, step, query, memory_of(step->fixed));
    return nn_attend(&decoder->attention, query, memory_of(step->fixed));
}

/* [embed(y); context] W = embed(y) W_embed + context W_context, and stage 1 gave the first term. */
static void feed_context(const nn_decoder *decoder, nn_step *step, ag_tensor *context)
{
    ag_enter("context");
    step->input = ag_add(step->input, ag_matmul(context, decoder->context_gates));
    ag_leave();
}

static void advance_cells(const void *layer, nn_step *step)
{
    const nn_decoder *decoder = layer;
    ag_tensor **h = step->state.part + NN_STATE_H, **c = step->state.part + NN_STATE_C;
    ag_tensor *x_gates = step->input;
    for (int i = 0; i < decoder->config->layers; i++) {
        const nn_cell *cell = &decoder->cells[i];
        if (i > 0) /* a higher cell reads the h of the one below */
            x_gates = nn_cell_input(cell, nn_dropout(h[i - 1], decoder->config->dropout));
        nn_state next = nn_cell_step(cell, x_gates, (nn_state){h[i], c[i]});
        step->output.part[FEATURES] = h[i] = next.h;
        c[i] = next.c;
    }
}

static void add_context(nn_bundle *output, nn_attended attended)
{
    output->part[FEATURES] = ag_concat(output->part[FEATURES], attended.context, 1);
    output->part[WEIGHTS] = attended.weights;
}

static void advance(const void *layer, nn_step *step)
{
    const nn_decoder *decoder = layer;
    const nn_model_config *config = decoder->config;
    if (!config->score) {
        advance_cells(decoder, step);
    } else if (config->query == NN_QUERY_PREVIOUS) {
        nn_attended attended = attend(decoder, step);
        feed_context(decoder, step, attended.context);
        advance_cells(decoder, step);
        add_context(&step->output, attended);
    } else {
        if (config->input_feeding)
            feed_context(decoder, step, step->state.part[NN_STATE_CONTEXT]);
        advance_cells(decoder, step);
        nn_attended attended = attend(decoder, step);
        if (config->input_feeding)
            step->state.part[NN_STATE_CONTEXT] = attended.context;
        add_context(&step->output, attended);
    }
}

/* 3. Features [rows, hidden or 2 * hidden] give a score for each word, [rows, vocabulary].
 * The output layer is dropout and a Linear. With `tie`, it compares its result with the embeddings.
 */
static nn_prediction predict(const nn_decoder *decoder, nn_bundle output,
                             const nn_shortlist *shortlist)
{
    return (nn_prediction){
        .logits = nn_output_forward(&decoder->output, output.part[FEATURES], shortlist),
        .attention = output.part[WEIGHTS],
        .features = output.part[FEATURES]};
}

/* For a search, which must choose each token before it can take the next step. */
nn_prediction nn_decoder_step(const nn_decoder *decoder, ag_tensor *previous, nn_decoding *decoding)
{
    nn_step step = {.input = read_tokens(decoder, previous),
                    .fixed = decoding->memory,
                    .state = decoding->state};
    advance(decoder, &step);
    decoding->state = step.state;
    return predict(decoder, step.output, NULL);
}

/* For training. With the tokens known, stages 1 and 3 run once for all steps, as large products.
 * So does attention, if nothing of it is carried from one step to the next. Bahdanau's context
 * goes into the cell, so his decoder always takes the whole of `advance` at each step. */
nn_prediction nn_decoder_all_steps(const nn_decoder *decoder, nn_sequences previous,
                                   nn_decoding decoding)
{
    const bool carried = decoder->context_gates || decoder->attending;
    const bool attend_later = decoder->config->score && !carried;
    nn_sequences x_gates = nn_with_rows(previous, read_tokens(decoder, previous.rows));
    nn_scanned scanned = nn_scan(attend_later ? advance_cells : advance, decoder, x_gates,
                                 decoding.memory, decoding.state, NN_FORWARD);
    if (attend_later) {
        nn_sequences queries = nn_with_rows(previous, scanned.output.part[FEATURES]);
        add_context(&scanned.output,
                    nn_attend_all(&decoder->attention, queries, memory_of(decoding.memory)));
    }
    return predict(decoder, scanned.output, decoding.shortlist);
}
