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

TEST(all_options_go_with_every_cell_score_and_query)
{
    const char *const cells[] = {"rnn", "gru", "lstm"}, *const scores[] = {"dot", "general",
                                                                           "concat"};
    ag_set_mode(AG_EVALUATE);
    for (int cell = 0; cell < COUNT(cells); cell++)
        for (int score = 0; score < COUNT(scores); score++)
            for (int i = 0; i < 4; i++) {
                ag_tape_reset();
                nn_seq2seq_config config = test_config(i < 2 ? TEST_EVERYTHING : TEST_COPYING);
                config.cell = nn_cell_named(cells[cell]);
                config.score = nn_score_named(scores[score]);
                config.query = i % 2 ? NN_QUERY_CURRENT : NN_QUERY_PREVIOUS;
                nn_model *model = nn_seq2seq_new(config);
                nn_prediction fast = predict(model, 0, TEST_BATCH, 1);
                nn_prediction stepped = predict(model, 0, TEST_BATCH, 1 - 1e-7);
                ck_assert_msg(nn_same_values(fast.logits, stepped.logits) &&
                                  nn_same_values(fast.attention, stepped.attention),
                              "%s with %s: all steps at once differ from single steps", cells[cell],
                              scores[score]);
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

TEST(every_variant_passes_the_battery)
{
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        nn_model_config config = test_config(variant);
        config.target_vocabulary = 8;
        config.embed = 6;
        config.hidden = 10;
        assert_no_remark(nn_check_model(nn_kind_named(NN_ARCHITECTURES, "recurrent"), config));
    }
}
