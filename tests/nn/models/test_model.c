#include "tests/support/models.h"

/* A model that predicts the token after the one that it is fed, and notes what that was. */
static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    (void)model, (void)source;
    return (nn_decoding){0};
}

static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    (void)model, (void)decoding;
    ag_tensor *logits = ag_constant(AG_SHAPE(ag_count(previous), TEST_WORDS), NULL);
    for (size_t row = 0; row < ag_count(previous); row++)
        logits->data[row * TEST_WORDS + ((int)ag_value(previous, row) + 1) % TEST_WORDS] = 2;
    return (nn_prediction){.logits = logits, .attention = ag_unsqueeze(previous, 1)};
}

static const nn_model ECHO = {.encode = encode, .step = step};

static ag_tensor *fed(int batch, const nn_sentence targets[], double teacher_forcing)
{
    nn_sequences target = nn_pack_sentences(batch, targets);
    return nn_unpack(
        nn_with_rows(target, nn_model_predict(&ECHO, target, target, teacher_forcing).attention));
}

TEST(the_decoder_is_fed_the_targets_one_step_late)
{
    ag_tensor *inputs = fed(1, &SENTENCE(5, 6, NN_EOS), 1);
    ck_assert_msg(
        test_mismatch(ag_slice(inputs, 1, 1, 3), AG_VALUES, (double[]){6, NN_EOS}, 2),
        "the targets are not shifted: the decoder is fed the very token that it must predict");
    assert_near(ag_value(inputs, 0), NN_SOS, "the decoder's first input must be <sos>");
    assert_values(inputs, "teacher forcing must feed the true token of the step before", NN_SOS, 5,
                  6);
    assert_values(
        fed(TEST_BATCH, test_targets, 1),
        "in a batch, each sentence must be fed its own previous token, which is not the row before",
        1, 5, 6, 0, 0, 1, 4, 0, 0, 0, 1, 6, 4, 4, 5);
}

TEST(scheduled_sampling_feeds_the_truth_with_that_chance_and_else_the_best_guess)
{
    enum { MANY = 400 };
    ag_tensor *own = fed(1, &SENTENCE(6, 6, 6, NN_EOS), 0);
    ck_assert_msg(ag_value(own, 1) != 6, "a teacher-forcing ratio of 0 still feeds the true token: "
                                         "the ratio is the chance of the truth, not of the guess");
    assert_values(own,
                  "with a ratio of 0 the decoder must be fed its own best guess of the step before",
                  1, 2, 3, 4);
    nn_sentence targets[MANY];
    const nn_sentence target = SENTENCE(6, NN_EOS);
    for (int i = 0; i < MANY; i++)
        targets[i] = target;
    const double share =
        (ag_value(ag_mean(ag_slice(fed(MANY, targets, 0.75), 1, 1, 2)), 0) - 2) / 4;
    ck_assert_msg(fabs(share - 0.75) < 0.08,
                  "a ratio of 0.75 feeds the true token %.2f of the time: each token needs its own "
                  "draw with that chance",
                  share);
}

TEST(the_loss_is_the_mean_over_the_target_tokens)
{
    nn_sequences target = nn_pack_sentences(TEST_BATCH, test_targets);
    nn_prediction prediction = nn_model_predict(&ECHO, target, target, 1);
    ag_tensor *plain = ag_mean(ag_cross_entropy(prediction.logits, target.rows));
    const double ratio = ag_value(nn_model_loss(&ECHO, target, target), 0) / ag_value(plain, 0);
    ck_assert_msg(fabs(ratio - 1) < 1e-5,
                  "the loss is %.3g times what it should be: the cross-entropy of the logits "
                  "against the targets, as a mean over the 10 tokens and not the 3 sentences",
                  ratio);
    assert_same(nn_model_training_loss(&ECHO, target, target, (nn_objective){1, .smoothing = 0.2}),
                ag_mean(ag_smoothed_cross_entropy(prediction.logits, target.rows, 0.2)),
                "the objective's label smoothing does not reach the loss");
    assert_same(
        nn_model_training_loss(&ECHO, target, target, (nn_objective){0}),
        ag_mean(ag_cross_entropy(nn_model_predict(&ECHO, target, target, 0).logits, target.rows)),
        "the objective's teacher forcing does not reach the prediction");
    assert_same(
        nn_model_training_loss(&ECHO, target, target, (nn_objective){1, .coverage = 0.5}),
        ag_add(
            plain,
            ag_scale(ag_mean(nn_coverage_loss(nn_with_rows(target, prediction.attention))), 0.5)),
        "the coverage loss must be added, as its mean over the tokens times its weight");
}

static nn_prediction all_steps(const nn_model *model, nn_sequences previous, nn_decoding decoding)
{
    (void)model, (void)decoding;
    return (nn_prediction){.logits = previous.rows};
}

TEST(all_steps_serves_full_teacher_forcing_alone)
{
    const nn_model model = {.encode = encode, .step = step, .all_steps = all_steps};
    nn_sequences target = nn_pack_sentences(1, test_targets);
    ck_assert_msg(!nn_model_predict(&model, target, target, 1).attention,
                  "full teacher forcing must take the faster all_steps");
    ck_assert_msg(nn_model_predict(&model, target, target, 0.9).attention,
                  "all_steps cannot feed the model its own guesses, so scheduled sampling must "
                  "take single steps");
}

enum { MANY_WORDS = 64 };

static double loss_at_step(const nn_model *model, int step, nn_objective objective)
{
    /* With copying, source word 4 can be written as word 50, and 7 by pointing at position 1. */
    const int pointer = model->copying ? MANY_WORDS + 1 : 41;
    ag_tape_reset();
    ag_set_step(step);
    nn_sequences source = nn_pack_sentences(2, test_sources);
    nn_sequences target = nn_pack_sentences(
        2, (nn_sentence[]){SENTENCE(50, 30, NN_EOS), SENTENCE(63, pointer, 5, NN_EOS)});
    return ag_value(nn_model_training_loss(model, source, target, objective), 0);
}

static void assert_shortlist_estimates_the_loss(nn_model *model)
{
    enum { DRAWS = 40, COMMON = MANY_WORDS / 4 };
    for (int i = 0; i < model->parameters.count; i++) /* so that the words' scores differ */
        ag_fill_uniform(model->parameters.tensors[i], 0.7);
    const double full = loss_at_step(model, 0, (nn_objective){.teacher_forcing = 1});
    double mean = 0;
    for (int step = 0; step < DRAWS; step++)
        mean += loss_at_step(model, step, (nn_objective){1, .shortlist = COMMON}) / DRAWS;
    ck_assert_msg(fabs(mean - full) < 0.03, "a shortlist's mean loss is %g, not near %g", mean,
                  full);
    ck_assert_msg(loss_at_step(model, 0, (nn_objective){1, .shortlist = COMMON}) != full,
                  "the objective's shortlist is not used");

    assert_near(loss_at_step(model, 0, (nn_objective){1, .shortlist = COMMON + 1}), full,
                "a shortlist that would save little must not be used");
    assert_near(loss_at_step(model, 0, (nn_objective){0.5, .shortlist = COMMON}),
                loss_at_step(model, 0, (nn_objective){.teacher_forcing = 0.5}),
                "scheduled sampling must score every word");
    model->all_steps = NULL;
    assert_near(loss_at_step(model, 0, (nn_objective){1, .shortlist = COMMON}), full,
                "a model without all_steps must score every word");
    nn_model_free(model);
}

TEST(a_shortlist_estimates_the_loss_of_every_stock_model)
{
    ag_set_mode(AG_EVALUATE);
    for (int variant = 0; variant < TEST_VARIANTS; variant += 2) {
        nn_seq2seq_config config = test_config(variant);
        config.target_vocabulary = MANY_WORDS;
        config.copy = config.copy ? (int[8]){[NN_EOS] = NN_EOS, [4] = 50} : NULL;
        assert_shortlist_estimates_the_loss(nn_seq2seq_new(config));
    }
    for (int tie = 0; tie < 2; tie++)
        assert_shortlist_estimates_the_loss(
            nn_transformer_new((nn_transformer_config){8, MANY_WORDS, 4, 6, 1, 2, tie, 0}));
}

static void unequal_batches(void)
{
    nn_sequences source = nn_pack_sentences(1, test_sources);
    nn_model_loss(&ECHO, source, nn_pack_sentences(2, test_targets));
}

static void coverage_without_attention(void)
{
    nn_sequences both = nn_pack_sentences(1, test_sources);
    nn_model_training_loss(nn_seq2seq_new(test_config(0)), both, both,
                           (nn_objective){1, .coverage = 1});
}

TEST(misuse_is_refused)
{
    assert_aborts(unequal_batches, "1 sources but 2 targets");
    assert_aborts(coverage_without_attention, "needs a model with attention");
}
