#include "nn/models/additions/additions.h"
#include "tests/support/models.h"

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
    assert_values(weights_without_scores(config, 0),
                  "the window must start at position 0 and move by one after each step", 0.5, 0.5,
                  0, 0, third, third, third, 0, 0, third, third, third);
    config.coverage = true;
    assert_values(weights_without_scores(config, -100),
                  "the coverage must start at 0, gain each step's attention, and bias the next "
                  "step's scores, also around a local window",
                  0.5, 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
}

static nn_decoding start(nn_model *model)
{
    ag_set_mode(AG_EVALUATE);
    return model->encode(model, nn_pack_sentences(TEST_BATCH, test_sources));
}

TEST(the_coverage_sums_the_attention_of_all_steps)
{
    nn_model *model = nn_seq2seq_new(test_config(7));
    nn_decoding decoding = start(model);
    ag_tensor *sum = model->step(model, IDS(1, 1, 1), &decoding).attention;
    sum = ag_add(sum, model->step(model, IDS(4, 5, 6), &decoding).attention);
    assert_same(decoding.state.part[NN_STATE_COVERED], sum,
                "the coverage must start at 0 and be the sum of all steps' attention");
    nn_model_free(model);
}

TEST(a_local_window_knows_each_sentences_own_length)
{
    nn_model *model = nn_seq2seq_new(test_config(8));
    nn_decoding decoding = start(model);
    assert_values(decoding.memory.part[NN_MEMORY_LENGTH],
                  "local attention needs each sentence's own length, without padding", 2, 4, 3);
    assert_values(decoding.state.part[NN_STATE_TIME], "local attention's time must start at 0", 0,
                  0, 0);
    nn_model_free(model);
}

TEST(lexical_attention_averages_the_words_and_scores_the_states)
{
    nn_model *model = nn_seq2seq_new(test_config(7));
    nn_decoding decoding = start(model);
    const nn_parameters *p = &model->parameters;
    nn_sequences source = nn_pack_sentences(TEST_BATCH, test_sources);
    nn_linear linear = {"", nn_parameters_find(p, "decoder/lexical/weight"),
                        nn_parameters_find(p, "decoder/lexical/bias")};
    ag_tensor *words = nn_linear_forward(
        &linear, ag_gather(nn_parameters_find(p, "encoder/embedding/table"), source.rows));
    words = nn_unpack(nn_with_rows(source, words));
    assert_same(decoding.memory.part[NN_MEMORY_STATES], words,
                "lexical attention must average W embed(x) + b of the source's words, in the "
                "states' stead");
    ck_assert_msg(!nn_same_values(decoding.memory.part[NN_MEMORY_KEYS], words),
                  "lexical attention must still score the encoder's states");
    nn_model_free(model);
}

TEST(a_copying_model_reads_and_writes_ids_past_its_vocabularies)
{
    nn_model_config config = test_config(TEST_COPYING);
    nn_model *model = nn_seq2seq_new(config);
    ag_set_mode(AG_EVALUATE);
    const int past = config.source_vocabulary + TEST_WORDS + 1;
    nn_sequences source = nn_pack_sentences(1, &SENTENCE(7, past, 4, NN_EOS)),
                 target = nn_pack_sentences(1, &SENTENCE(TEST_WORDS, 5, NN_EOS));
    assert_values(
        model->encode(model, source).memory.part[NN_MEMORY_WORDS],
        "the words to copy must come from the source's own ids, before unknown ones become <unk>",
        TEST_WORDS, TEST_WORDS + 1, 5, NN_EOS);
    ag_tensor *logits = nn_model_predict(model, source, target, 1).logits;
    assert_same(
        logits, nn_model_predict(model, source, target, 1 - 1e-7).logits,
        "all_steps and step must both feed <unk> for a copied word, and mix in the copying");
    assert_same(
        logits,
        nn_model_predict(model, source, nn_pack_sentences(1, &SENTENCE(NN_UNK, 5, NN_EOS)), 1)
            .logits,
        "a copied word must be fed back as <unk>");

    ag_tensor *sharp = ag_mean(ag_cross_entropy(logits, target.rows)),
              *spread = ag_mean(ag_slice(logits, 1, 0, TEST_WORDS));
    assert_same(nn_model_loss(model, source, target), sharp,
                "a copying model's loss is the mean of -log P");
    assert_same(nn_model_training_loss(model, source, target, (nn_objective){1, .smoothing = 0.2}),
                ag_sub(ag_scale(sharp, 0.8), ag_scale(spread, 0.2)),
                "with smoothing s, a copying model's loss is (1 - s) times the plain one, minus s "
                "times the mean log P over the vocabulary alone");
    assert_same(nn_model_training_loss(model, source, target, (nn_objective){1, .smoothing = 1}),
                ag_scale(spread, -1), "with full smoothing, only the mean log P counts");
    nn_model_free(model);
}
