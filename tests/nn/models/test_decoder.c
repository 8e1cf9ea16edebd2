#include "nn/models/decoder.h"
#include "tests/support/models.h"

typedef struct {
    nn_model_config config;
    nn_parameters parameters;
    nn_encoder encoder;
    nn_decoder decoder;
    nn_recurrent_result encoded;
    nn_decoding start;
} halves;

/* Two LSTM layers with concat attention, having read one sentence. */
static void set_up(halves *h, nn_query query, bool feeding)
{
    nn_seq2seq_config config = test_config(1);
    config.layers = 2;
    config.query = query;
    h->config = config;
    ag_set_mode(AG_EVALUATE);
    ag_enter("encoder");
    h->encoder = nn_encoder_new(&h->parameters, &h->config);
    ag_leave();
    h->config.input_feeding = feeding;
    h->decoder = nn_decoder_new(&h->parameters, &h->config);
    h->encoded = nn_encoder_forward(&h->encoder, nn_pack_sentences(1, &test_sources[1]));
    h->start = nn_decoder_start(&h->decoder, &h->encoded);
}

TEST(each_decoder_layer_starts_from_the_same_encoder_layers_last_state)
{
    static halves h;
    set_up(&h, NN_QUERY_PREVIOUS, false);
    ag_tensor *top_h = h.start.state.part[1], *top_c = h.start.state.part[NN_MAX_LAYERS + 1];
    ag_tensor *states = h.encoded.outputs.rows;
    ck_assert_msg(!nn_same_values(top_h, ag_slice(states, 0, 0, 1)),
                  "the decoder starts from the wrong time step: the encoder's first, not its last");
    ck_assert_msg(!nn_same_values(top_h, h.encoded.final[0].h),
                  "the decoder's layer 1 starts from the wrong layer of the encoder");
    ck_assert_msg(!nn_same_values(top_c, top_h), "the decoder's c starts from the encoder's h");
    assert_same(top_h, ag_slice(states, 0, 3, 4),
                "the decoder must start from the encoder's last state");
    assert_same(top_c, h.encoded.final[1].c, "the decoder must start from the encoder's last c");
    ck_assert_msg(
        top_h->needs_grad && top_c->needs_grad,
        "the decoder's first state is detached, so no gradient reaches the encoder through it");
    assert_same(h.start.memory.part[NN_MEMORY_STATES], nn_unpack(h.encoded.outputs),
                "attention must average the encoder's output states");
    assert_same(h.start.memory.part[NN_MEMORY_KEYS],
                nn_attention_memory(&h.decoder.attention, h.encoded.outputs).keys,
                "the decoder's memory must hold the score's keys");
    assert_start(&h.parameters, "context/weight", AG_SHAPE(5, 4 * 5), 5);
}

TEST(a_decoder_step_computes_its_equations)
{
    static halves h;
    set_up(&h, NN_QUERY_PREVIOUS, false);
    const nn_decoder *d = &h.decoder;
    nn_decoding decoding = h.start;
    nn_prediction prediction = nn_decoder_step(d, IDS(4), &decoding);

    nn_memory memory = nn_attention_memory(&d->attention, h.encoded.outputs);
    ck_assert_msg(!nn_same_values(prediction.attention,
                                  nn_attend(&d->attention, h.encoded.final[0].h, memory).weights),
                  "attention's query comes from the wrong layer: it must be the top one's h");
    nn_attended attended = nn_attend(&d->attention, h.encoded.final[1].h, memory);
    assert_same(prediction.attention, attended.weights, "attention's query must be the previous h");

    ag_tensor *x_gates = nn_cell_input(&d->cells[0], nn_embedding_forward(&d->embedding, IDS(4)));
    ck_assert_msg(!nn_same_values(decoding.state.part[0],
                                  nn_cell_step(&d->cells[0], x_gates, h.encoded.final[0]).h),
                  "the context never reaches the cell");
    x_gates = ag_add(x_gates, ag_matmul(attended.context, d->context_gates));
    nn_state low = nn_cell_step(&d->cells[0], x_gates, h.encoded.final[0]);
    nn_state top =
        nn_cell_step(&d->cells[1], nn_cell_input(&d->cells[1], low.h), h.encoded.final[1]);
    assert_same(
        decoding.state.part[NN_STATE_H], low.h,
        "the first cell must get the token plus the context, and leave its new h in the state");
    assert_same(decoding.state.part[NN_STATE_H + 1], top.h,
                "a higher cell must read the new h of the one below, with its own h and c, and "
                "leave its new h in the state");
    assert_same(decoding.state.part[NN_STATE_C + 1], top.c,
                "a step must leave each layer's new c for the next");
    assert_same(prediction.logits,
                nn_linear_forward(&d->output.linear, ag_concat(top.h, attended.context, 1)),
                "the logits must come from the new h and the context");
}

TEST(with_the_current_query_the_new_state_attends_and_the_cell_gets_no_context)
{
    static halves h;
    set_up(&h, NN_QUERY_CURRENT, false);
    const nn_decoder *d = &h.decoder;
    nn_prediction prediction = nn_decoder_step(d, IDS(4), &h.start);

    ag_tensor *x_gates = nn_cell_input(&d->cells[0], nn_embedding_forward(&d->embedding, IDS(4)));
    nn_state low = nn_cell_step(&d->cells[0], x_gates, h.encoded.final[0]);
    nn_state top =
        nn_cell_step(&d->cells[1], nn_cell_input(&d->cells[1], low.h), h.encoded.final[1]);
    nn_attended attended =
        nn_attend(&d->attention, top.h, nn_attention_memory(&d->attention, h.encoded.outputs));
    assert_same(prediction.attention, attended.weights, "the current query must be the new h");
    assert_same(prediction.logits,
                nn_linear_forward(&d->output.linear, ag_concat(top.h, attended.context, 1)),
                "the logits must come from the new h and the context");
}

TEST(input_feeding_gives_the_cell_the_last_steps_context)
{
    static halves h;
    set_up(&h, NN_QUERY_CURRENT, true);
    const nn_decoder *d = &h.decoder;
    ck_assert_msg(nn_largest(h.start.state.part[NN_STATE_CONTEXT]) == 0,
                  "the first context to be fed is zeros");
    ag_tensor *context = ag_chunk(nn_decoder_step(d, IDS(4), &h.start).features, 1, 2),
              **state = h.start.state.part;
    assert_same(state[NN_STATE_CONTEXT], context,
                "with input feeding, a step must leave its context for the next");
    ag_tensor *x_gates = nn_cell_input(&d->cells[0], nn_embedding_forward(&d->embedding, IDS(5)));
    nn_state low = nn_cell_step(&d->cells[0], ag_add(x_gates, ag_matmul(context, d->context_gates)),
                                (nn_state){state[NN_STATE_H], state[NN_STATE_C]});
    nn_decoder_step(d, IDS(5), &h.start);
    assert_same(
        state[NN_STATE_H], low.h,
        "with input feeding, the first cell must get the last step's context before it steps");
}

static ag_tensor *top_h_by_hand(const halves *h)
{
    const nn_decoder *d = &h->decoder;
    ag_tensor *vectors = nn_dropout(nn_embedding_forward(&d->embedding, IDS(4)), h->config.dropout);
    nn_state low =
        nn_cell_step(&d->cells[0], nn_cell_input(&d->cells[0], vectors), h->encoded.final[0]);
    return nn_cell_step(&d->cells[1],
                        nn_cell_input(&d->cells[1], nn_dropout(low.h, h->config.dropout)),
                        h->encoded.final[1])
        .h;
}

static ag_tensor *top_h(const halves *h)
{
    nn_decoding decoding = h->start;
    nn_decoder_step(&h->decoder, IDS(4), &decoding);
    return decoding.state.part[NN_STATE_H + 1];
}

TEST(dropout_falls_on_the_embedding_and_between_the_layers)
{
    static halves h;
    set_up(&h, NN_QUERY_CURRENT, false);
    h.config.dropout = 0.6;
    assert_equation(top_h(&h), top_h_by_hand(&h), "each cell must read the one below",
                    "the decoder's dropout must fall on the embedded token and between the layers, "
                    "and never on the state that is kept");
}

TEST(the_decoder_takes_its_options_from_the_config)
{
    nn_parameters parameters = {0};
    nn_model_config config = test_config(4);
    config.normalizer = &(nn_normalizer_kind){0};
    config.word_dropout = 0.25;
    nn_decoder decoder = nn_decoder_new(&parameters, &config);
    ck_assert_msg(decoder.attention.normalizer == config.normalizer,
                  "the decoder's attention does not get the chosen normalizer");
    assert_near(decoder.embedding.word_dropout, 0.25,
                "the decoder's embedding does not get the word dropout");
    assert_near(decoder.embedding.gain, sqrt(config.embed),
                "a tied model's embedding must be the scaled one");
    ck_assert_msg(decoder.output.table == decoder.embedding.table,
                  "a tied output layer must use the decoder's own table");
    nn_parameters_free(&parameters);
}
