#include "nn/models/decoder.h"
#include "nn/models/encoder.h"
#include "tests/support/models.h"

static nn_prediction predict(const nn_model *model, int first, int count, double teacher_forcing)
{
    nn_sequences source = nn_pack_sentences(count, test_sources + first);
    return nn_model_predict(model, source, nn_pack_sentences(count, test_targets + first),
                            teacher_forcing);
}

static ag_tensor *loss_of(const nn_model *model, int first, int count)
{
    nn_sequences source = nn_pack_sentences(count, test_sources + first);
    return nn_model_loss(model, source, nn_pack_sentences(count, test_targets + first));
}

TEST(every_variant_has_its_gradients_and_uses_every_parameter)
{
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        ag_tape_reset();
        nn_model *model = nn_seq2seq_new(test_config(variant));
        assert_gradients_check(loss_of(model, 0, 2));
        ag_backward(ag_scale(loss_of(model, 0, TEST_BATCH), 1000));
        assert_no_remark(nn_check_parameters_used(&model->parameters));
        nn_model_free(model);
    }
}

/* The logits for one sentence, a step at a time, from these inputs or (if NULL) its own guesses. */
static ag_tensor *step_by_step(const nn_model *model, int sentence, const int *inputs)
{
    ag_tensor *logits[8], *token = IDS(NN_SOS);
    nn_decoding decoding = model->encode(model, nn_pack_sentences(1, &test_sources[sentence]));
    for (int time = 0; time < test_targets[sentence].length; time++) {
        logits[time] =
            model->step(model, inputs ? ag_ids(1, &inputs[time]) : token, &decoding).logits;
        token = ag_argmax(logits[time]);
    }
    return ag_concat_all(test_targets[sentence].length, logits, 0);
}

TEST(teacher_forcing_equals_stepping_through_the_target)
{
    ag_set_mode(AG_EVALUATE);
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        nn_model *model = nn_seq2seq_new(test_config(variant));
        ag_tensor *forced = predict(model, 2, 1, 1).logits;
        ck_assert_msg(
            !nn_same_values(forced, step_by_step(model, 2, test_targets[2].ids)),
            "the targets are not shifted: the decoder is fed the very token that it must predict");
        ag_tensor *stepped = step_by_step(model, 2, (int[]){NN_SOS, 6, 4, 4, 5});
        assert_same(ag_slice(forced, 0, 0, 1), ag_slice(stepped, 0, 0, 1),
                    "the decoder's first input must be <sos>");
        assert_same(forced, stepped, "teacher forcing and single steps give different logits");
        assert_same(predict(model, 2, 1, 0).logits, step_by_step(model, 2, NULL),
                    "with a ratio of 0 the decoder must be fed its own guesses");
        assert_same(predict(model, 0, TEST_BATCH, 1 - 1e-7).logits,
                    predict(model, 0, TEST_BATCH, 1).logits,
                    "a ratio near 1 must feed the true tokens");
        nn_model_free(model);
    }
}

TEST(a_batch_has_the_loss_and_gradients_of_its_sentences_alone)
{
    ag_set_mode(AG_EVALUATE);
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        ag_tape_reset(); /* backward walks the whole tape, and the last model is gone */
        nn_model *model = nn_seq2seq_new(test_config(variant));
        ag_tensor *together = loss_of(model, 0, TEST_BATCH), *apart = ag_scalar(0);
        ag_backward(together);
        ag_tensor *gradients = test_take_gradients(&model->parameters);
        for (int i = 0; i < TEST_BATCH; i++)
            apart = ag_add(apart, ag_scale(loss_of(model, i, 1), test_targets[i].length / 10.0));
        ag_backward(apart);
        assert_same(together, apart, "the loss of a batch is not the mean over its real tokens");
        assert_same(gradients, test_take_gradients(&model->parameters),
                    "batching changes the gradients");
        nn_model_free(model);
    }
}

TEST(more_padding_changes_neither_loss_nor_gradients)
{
    nn_model *model = nn_seq2seq_new(test_config(1));
    ag_tensor *results[2];
    for (int i = 0; i < 2; i++) {
        ag_tensor *ids = ag_reshape(IDS(4, 5, NN_EOS, 6, NN_EOS, NN_PAD), AG_SHAPE(2, 3));
        if (i == 1)
            ids = ag_concat(ids, ag_constant(AG_SHAPE(2, 5), NULL), 1);
        ag_set_step(1);
        nn_sequences both = nn_pack(ids, (int[]){3, 2});
        ag_tensor *loss = nn_model_loss(model, both, both);
        ag_backward(loss);
        results[i] = ag_concat(ag_unsqueeze(loss, 0), test_take_gradients(&model->parameters), 0);
    }
    assert_same(results[0], results[1], "five more pads changed the loss or a gradient");
    nn_model_free(model);
}

TEST(only_training_is_random)
{
    nn_model *model = nn_seq2seq_new(test_config(4));
    ag_tensor *first = loss_of(model, 0, TEST_BATCH);
    ck_assert_msg(!nn_same_values(first, loss_of(model, 0, TEST_BATCH)), "training has no dropout");
    ag_set_mode(AG_NO_GRAD);
    first = loss_of(model, 0, TEST_BATCH);
    assert_same(first, loss_of(model, 0, TEST_BATCH), "dropout is left on in evaluation");
    nn_model_free(model);
}

typedef struct {
    nn_model_config config;
    nn_parameters parameters;
    nn_encoder encoder;
    nn_decoder decoder;
    nn_recurrent_result encoded;
    nn_decoding start;
} halves;

/* Two LSTM layers with concat attention, having read one sentence. */
static void set_up(halves *h, nn_query query)
{
    nn_seq2seq_config config = test_config(1);
    config.layers = 2;
    config.query = query;
    h->config = config;
    ag_set_mode(AG_EVALUATE);
    ag_enter("encoder");
    h->encoder = nn_encoder_new(&h->parameters, &h->config);
    ag_leave();
    h->decoder = nn_decoder_new(&h->parameters, &h->config);
    h->encoded = nn_encoder_forward(&h->encoder, nn_pack_sentences(1, &test_sources[1]));
    h->start = nn_decoder_start(&h->decoder, &h->encoded);
}

TEST(each_decoder_layer_starts_from_the_same_encoder_layers_last_state)
{
    static halves h;
    set_up(&h, NN_QUERY_PREVIOUS);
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
}

TEST(a_decoder_step_computes_its_equations)
{
    static halves h;
    set_up(&h, NN_QUERY_PREVIOUS);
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
    assert_same(decoding.state.part[1], top.h, "a step must leave its new state for the next");
    assert_same(prediction.logits,
                nn_linear_forward(&d->output.linear, ag_concat(top.h, attended.context, 1)),
                "the logits must come from the new h and the context");
}

/* The loss and the gradient of every tensor on the tape, as a learner can read them. */
static int all_gradients(const nn_model *model, bool optimized, double *numbers)
{
    nn_sentence sources[12], targets[12];
    for (int i = 0; i < 12; i++) {
        sources[i] = test_sources[i % TEST_BATCH];
        targets[i] = test_targets[i % TEST_BATCH];
    }
    ag_tape_reset();
    ag_set_step(1);
    ag_set_optimizations(optimized);
    nn_sequences source = nn_pack_sentences(12, sources);
    ag_backward(ag_scale(nn_model_loss(model, source, nn_pack_sentences(12, targets)), 100));
    test_take_gradients(&model->parameters);
    int count = 0;
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next)
        for (size_t i = 0; (x->grad || !x->next) && i < ag_count(x); i++)
            numbers[count++] = x->next ? ag_gradient(x, i) : ag_value(x, i);
    return count;
}

TEST(optimizations_change_no_gradient_that_can_be_read)
{
    static double plain[1 << 19], fast[1 << 19];
    nn_seq2seq_config config = test_config(4);
    config.embed = 24;
    config.hidden = 40;
    nn_model *model = nn_seq2seq_new(config);
    int count = all_gradients(model, false, plain);
    ck_assert_int_eq(all_gradients(model, true, fast), count);
    ck_assert_int_gt(count, 100000);
    for (int i = 0; i < count; i++)
        if (!nn_nearly_equal(plain[i], fast[i]))
            ck_abort_msg("number %d is %g with the optimizations and %g without", i, fast[i],
                         plain[i]);
    nn_model_free(model);
}

TEST(it_learns_a_few_pairs_by_heart)
{
    nn_seq2seq_config config = test_config(1);
    config.hidden = 16;
    config.dropout = 0;
    nn_model *model = nn_seq2seq_new(config);
    nn_optimizer adam = nn_adam(&model->parameters, 0.03);
    for (int step = 0; step < 120; step++) {
        ag_tape_reset();
        ag_backward_lean(loss_of(model, 0, TEST_BATCH));
        nn_optimizer_step(&adam);
    }
    nn_search_result results[TEST_BATCH];
    nn_search(model, TEST_BATCH, test_sources, (nn_search_settings){0}, results);
    for (int i = 0; i < TEST_BATCH; i++) {
        ck_assert_int_eq(results[i].hypotheses[0].length, test_targets[i].length);
        ck_assert_mem_eq(results[i].hypotheses[0].ids, test_targets[i].ids,
                         test_targets[i].length * sizeof(int));
        nn_search_result_free(&results[i]);
    }
    nn_optimizer_free(&adam);
    nn_model_free(model);
}

TEST(with_the_current_query_the_new_state_attends_and_the_cell_gets_no_context)
{
    static halves h;
    set_up(&h, NN_QUERY_CURRENT);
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

/* A model of your own cell or score is among these. */
TEST(all_options_go_with_every_cell_score_and_query)
{
    ag_set_mode(AG_EVALUATE);
    for (const nn_part *cell = nn_parts(NN_CELLS); cell; cell = cell->next)
        for (const nn_part *score = nn_parts(NN_SCORES); score; score = score->next)
            for (int i = 0; i < 4; i++) {
                ag_tape_reset();
                nn_seq2seq_config config = test_config(i < 2 ? TEST_EVERYTHING : TEST_COPYING);
                config.cell = cell->kind;
                config.score = score->kind;
                config.query = i % 2 ? NN_QUERY_CURRENT : NN_QUERY_PREVIOUS;
                nn_model *model = nn_seq2seq_new(config);
                nn_prediction fast = predict(model, 0, TEST_BATCH, 1);
                nn_prediction stepped = predict(model, 0, TEST_BATCH, 1 - 1e-7);
                ck_assert_msg(nn_same_values(fast.logits, stepped.logits) &&
                                  nn_same_values(fast.attention, stepped.attention),
                              "%s with %s: all steps at once differ from single steps", cell->name,
                              score->name);
                assert_values(ag_mean(ag_sum_over(ag_exp(fast.logits), 1)),
                              "a copying model's probabilities must sum to 1", 1);
                nn_model_free(model);
            }
}

static ag_tensor *training_loss(const nn_model *model, int first, int count, nn_objective objective)
{
    nn_sequences source = nn_pack_sentences(count, test_sources + first);
    return nn_model_training_loss(model, source, nn_pack_sentences(count, test_targets + first),
                                  objective);
}

TEST(smoothing_and_the_coverage_loss_do_not_depend_on_the_batch)
{
    ag_set_mode(AG_EVALUATE);
    nn_model *model = nn_seq2seq_new(test_config(TEST_COPYING));
    nn_objective objective = {.teacher_forcing = 1, .smoothing = 0.2, .coverage = 0.5};
    ag_tensor *together = training_loss(model, 0, TEST_BATCH, objective), *apart = ag_scalar(0);
    assert_gradients_check(together);
    for (int i = 0; i < TEST_BATCH; i++)
        apart = ag_add(
            apart, ag_scale(training_loss(model, i, 1, objective), test_targets[i].length / 10.0));
    assert_same(together, apart, "smoothing spreads over the pointers to padding");

    nn_sequences weights = nn_pack_sentences(TEST_BATCH, test_targets);
    weights.rows = predict(model, 0, TEST_BATCH, 1).attention;
    objective.coverage = 0;
    assert_same(ag_sub(together, training_loss(model, 0, TEST_BATCH, objective)),
                ag_scale(ag_mean(nn_coverage_loss(weights)), 0.5),
                "the coverage loss must add its mean, times its weight");
    nn_model_free(model);
}

/* The model's weights for the second sentence, once attention's scores are all equal. */
static ag_tensor *weights_without_scores(nn_seq2seq_config config, ag_real coverage_strength)
{
    config.score = nn_score_named("general");
    nn_model *model = nn_model_new(nn_kind_named(NN_ARCHITECTURES, "recurrent"), config, 1);
    if (config.coverage)
        nn_parameters_find(&model->parameters, "decoder/coverage/bias")->data[0] =
            coverage_strength;
    nn_sequences source = nn_pack_sentences(1, &test_sources[1]);
    ag_tensor *weights =
        nn_model_predict(model, source, nn_pack_sentences(1, test_targets), 1).attention;
    nn_model_free(model);
    return weights;
}

TEST(the_window_moves_and_coverage_grows_with_each_step)
{
    nn_seq2seq_config config = test_config(1);
    config.local = NN_MONOTONIC;
    const double third = 1 / 3.0;
    assert_values(weights_without_scores(config, 0), "the window must move by one a step", 0.5, 0.5,
                  0, 0, third, third, third, 0, 0, third, third, third);
    config.coverage = true;
    assert_values(weights_without_scores(config, -100),
                  "attention must know what all earlier steps have covered", 0.5, 0.5, 0, 0, 0, 0,
                  1, 0, 0, 0, 0, 1);
}
