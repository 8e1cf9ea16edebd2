#include "tests/support/models.h"

enum { WIDTH = 6, HEADS = 2, LAYERS = 2 };
static const ag_real RATE = 0.3;

static nn_model *tiny(bool tie)
{
    return nn_transformer_new(
        (nn_transformer_config){9, TEST_WORDS, WIDTH, 5, LAYERS, HEADS, tie, RATE});
}

/* One side's layers, under the model's own names and so with its weights. */
typedef struct {
    nn_embedding embedding;
    nn_block blocks[LAYERS];
    nn_layer_norm norm;
} side;

static nn_parameters own;

static side side_new(const char *name, int words, bool decoder)
{
    ag_enter(name);
    side s = {.embedding = nn_embedding_new_scaled(&own, "embedding", words, WIDTH)};
    for (int layer = 0; layer < LAYERS; layer++) {
        ag_enter(nn_layer_name(layer));
        s.blocks[layer] =
            nn_block_new(&own, (nn_block_config){WIDTH, 5, HEADS, decoder, RATE, NULL});
        ag_leave();
    }
    s.norm = nn_layer_norm_new(&own, "norm", WIDTH);
    ag_leave();
    return s;
}

/* Both get the same numbers, in which no two norms are alike. */
static void share_weights(const nn_model *model)
{
    for (int i = 0; i < own.count; i++) {
        ag_tensor *mine = own.tensors[i], *its = nn_parameters_find(&model->parameters, mine->name);
        ck_assert_msg(its && nn_same_values(mine, its),
                      "the Transformer's %s is missing, or has another shape or start", mine->name);
        memcpy(its->data, ag_fill_uniform(mine, 1)->data, ag_count(mine) * sizeof(ag_real));
    }
}

/* A side's output after its last norm. The decoder also attends to `states`. */
static nn_sequences run_side(const side *s, nn_sequences x, const nn_sequences *states,
                             ag_tensor **weights)
{
    ag_enter(states ? "decoder" : "encoder");
    ag_tensor *mask =
        states ? nn_causal_mask(x.packing->steps) : nn_key_mask(nn_padding_mask(x.packing));
    x.rows = nn_dropout(
        ag_add(nn_embedding_forward(&s->embedding, x.rows), nn_token_sinusoids(x.packing, WIDTH)),
        RATE);
    for (int layer = 0; layer < LAYERS; layer++) {
        const nn_block *block = &s->blocks[layer];
        ag_enter(nn_layer_name(layer));
        x.rows = nn_block_self_attend(block, x, mask, NULL);
        if (states)
            x.rows =
                nn_block_cross_attend(block, x, nn_multihead_keys_values(&block->cross, *states),
                                      nn_key_mask(nn_padding_mask(states->packing)), weights);
        x.rows = nn_block_feed_forward(block, x.rows);
        ag_leave();
    }
    x.rows = nn_layer_norm_forward(&s->norm, x.rows);
    ag_leave();
    return x;
}

TEST(it_passes_the_battery)
{
    assert_no_remark(nn_check_architecture(nn_kind_named(NN_ARCHITECTURES, "transformer")));
}

TEST(it_computes_its_equations)
{
    for (int tie = 0; tie < 2; tie++) {
        ag_seed(1);
        nn_model *model = tiny(tie);
        ag_seed(1);
        const side encoder = side_new("encoder", 9, false),
                   decoder = side_new("decoder", TEST_WORDS, true);
        share_weights(model);
        nn_sequences source = nn_pack_sentences(TEST_BATCH, test_sources),
                     previous = nn_pack_sentences(TEST_BATCH, test_targets);
        for (int layer = 0; layer < LAYERS; layer++)
            assert_equation(
                model->encode(model, source).memory.part[layer],
                nn_multihead_keys_values(&decoder.blocks[layer].cross,
                                         run_side(&encoder, source, NULL, NULL))
                    .keys,
                "the encoder is the scaled embedding plus the positions, each block in turn, and a "
                "last norm; from that, each decoder layer makes its own cross keys",
                "the encoder's dropout must fall on the sum of embedding and position");

        nn_sequences states = run_side(&encoder, source, NULL, NULL);
        nn_decoding decoding = model->encode(model, source);
        nn_linear output = {
            "", nn_parameters_find(&model->parameters, "decoder/output/weight"),
            ag_fill_uniform(nn_parameters_find(&model->parameters, "decoder/output/bias"), 1)};
        output.weight = tie ? ag_transpose(decoder.embedding.table, 0, 1) : output.weight;
        ag_tensor *weights, *attention = NULL;
        for (int training = 0; training < 2; training++) {
            ag_set_mode(training ? AG_TRAIN : AG_EVALUATE);
            ag_set_step(1);
            ag_enter("decoder");
            nn_prediction got = model->all_steps(model, previous, decoding);
            ag_leave();
            ag_set_step(1);
            assert_same(
                got.logits,
                nn_linear_forward(&output, run_side(&decoder, previous, &states, &weights).rows),
                training ? "the decoder's dropout must fall on the sum of embedding and position"
                         : "the decoder is its own embedding plus the positions; in each layer "
                           "self-attention, cross-attention to that layer's keys and values, and "
                           "the feed-forward part; its own last norm; and the output layer");
            attention = got.attention;
        }
        assert_same(
            attention,
            nn_pack_like(previous, ag_squeeze(ag_scale(ag_sum_over(weights, 1), 1.0 / HEADS), 1)),
            "the reported attention must be the top layer's, as a mean over the heads");
        ag_tape_reset();
        nn_parameters_free(&own);
        nn_model_free(model);
    }
}

static ag_tensor *even(const nn_normalizer_kind *kind, ag_tensor *scores)
{
    (void)kind;
    return ag_softmax(ag_scale(scores, 0), -1);
}

TEST(it_takes_its_options_from_the_config)
{
    nn_model_config config = {9,          TEST_WORDS,         WIDTH, 5, .layers = NN_MAX_LAYERS,
                              .heads = 1, .word_dropout = 0.5};
    config.normalizer = &(nn_normalizer_kind){.normalize = even};
    nn_model *model = nn_model_new(nn_kind_named(NN_ARCHITECTURES, "transformer"), config, 0);
    nn_sequences both = nn_pack_sentences(1, test_sources);
    assert_values(nn_model_predict(model, both, both, 1 - 1e-7).attention,
                  "the Transformer's attention does not get the chosen normalizer", 0.5, 0.5, 0.5,
                  0.5);
    ck_assert_msg(ag_find("encoder/embedding/bernoulli"),
                  "the Transformer's embeddings do not get the word dropout");
    nn_model_free(model);
}
