#include "nn/layers/transformer_block.h"
#include "tests/support/tensors.h"

enum { WIDTH = 6, HIDDEN = 9 };
static const ag_real RATE = 0.3;
static nn_parameters parameters;

/* With norms that differ, as they do after training. */
static nn_block block_new(void)
{
    nn_block block =
        nn_block_new(&parameters, (nn_block_config){WIDTH, HIDDEN, 2, true, RATE, NULL});
    for (int i = 0; i < parameters.count; i++)
        if (strstr(parameters.tensors[i]->name, "norm"))
            ag_fill_uniform(parameters.tensors[i], 1);
    return block;
}

static nn_sequences sentence_of(int length)
{
    return nn_pack(nn_random_variable(AG_SHAPE(1, length, WIDTH)), &length);
}

/* A part gives x + found. `normal` is what it should have read. */
static void assert_residual(const char *part, ag_tensor *got, ag_tensor *normal, ag_tensor *found)
{
    ck_assert_msg(!nn_same_values(got, found),
                  "%s has lost its residual connection: what it finds must be added to x", part);
    ck_assert_msg(
        !nn_same_values(got, ag_add(normal, found)),
        "the residual of %s starts from the normalized copy, but must start from x itself", part);
}

TEST(the_feed_forward_part_computes_its_equation)
{
    const nn_block block = block_new();
    assert_start(&parameters, "expand/weight", AG_SHAPE(WIDTH, HIDDEN), WIDTH);
    ag_set_mode(AG_EVALUATE);
    ag_tensor *x = sentence_of(4).rows, *normal = nn_layer_norm_forward(&block.feed_norm, x);
    ag_tensor *expanded = nn_linear_forward(&block.expand, normal),
              *got = nn_block_feed_forward(&block, x);
    ag_tensor *found = nn_linear_forward(&block.contract, ag_relu(expanded));
    assert_residual("the feed-forward part", got, normal, found);
    ck_assert_msg(!nn_same_values(got, ag_add(x, nn_linear_forward(&block.contract, expanded))),
                  "the relu between the two linear layers is missing");
    assert_equation(nn_block_feed_forward(&block, x), ag_add(x, nn_dropout(found, RATE)),
                    "the feed-forward part must read x through feed_norm, its own norm: x + "
                    "contract(relu(expand(feed_norm(x))))",
                    "dropout must fall on what a part adds, and not on x or on the sum");
}

TEST(self_attention_computes_its_equation)
{
    const nn_block block = block_new();
    ag_set_mode(AG_EVALUATE);
    nn_sequences x = sentence_of(4),
                 normal = nn_with_rows(x, nn_layer_norm_forward(&block.self_norm, x.rows));
    ag_tensor *mask = nn_causal_mask(4);
    nn_keys_values own = nn_multihead_keys_values(&block.self, normal);
    ag_tensor *found = nn_multihead_attend(&block.self, normal, own, mask).context;
    assert_residual("self-attention", nn_block_self_attend(&block, x, mask, NULL), normal.rows,
                    found);
    assert_equation(nn_block_self_attend(&block, x, mask, NULL),
                    ag_add(x.rows, nn_dropout(found, RATE)),
                    "self-attention's queries, keys and values must all come from self_norm(x), "
                    "through the block's `self` weights and under the mask",
                    "dropout must fall on what self-attention adds");

    nn_keys_values earlier = nn_multihead_keys_values(&block.self, sentence_of(2)), cache = earlier;
    ag_tensor *cached = nn_block_self_attend(&block, x, ag_scalar(1), &cache);
    assert_same(cache.keys, ag_concat(earlier.keys, own.keys, 2),
                "the cache must gain the new keys, after the earlier ones");
    assert_same(cache.values, ag_concat(earlier.values, own.values, 2),
                "the cache must gain the new values, after the earlier ones");
    assert_same(
        cached,
        ag_add(x.rows, nn_multihead_attend(&block.self, normal, cache, ag_scalar(1)).context),
        "a token must attend to the cache and to itself");
}

TEST(cross_attention_computes_its_equation)
{
    const nn_block block = block_new();
    ag_set_mode(AG_EVALUATE);
    nn_sequences x = sentence_of(4),
                 normal = nn_with_rows(x, nn_layer_norm_forward(&block.cross_norm, x.rows));
    nn_keys_values source = nn_multihead_keys_values(&block.cross, sentence_of(3));
    ag_tensor *mask = IDS(1, 1, 0), *weights;
    nn_attended found = nn_multihead_attend(&block.cross, normal, source, mask);
    assert_residual("cross-attention", nn_block_cross_attend(&block, x, source, mask, &weights),
                    normal.rows, found.context);
    assert_equation(nn_block_cross_attend(&block, x, source, mask, &weights),
                    ag_add(x.rows, nn_dropout(found.context, RATE)),
                    "cross-attention's queries must come from cross_norm(x), its own norm, through "
                    "the block's `cross` weights and under the source's mask",
                    "dropout must fall on what cross-attention adds");
    assert_same(weights, found.weights,
                "the weights that are handed out must be cross-attention's");
}

TEST(both_attentions_take_the_blocks_normalizer)
{
    const nn_normalizer_kind own = {0};
    nn_block block = nn_block_new(&parameters, (nn_block_config){WIDTH, HIDDEN, 2, true, 0, &own});
    ck_assert_msg(block.self.normalizer == &own && block.cross.normalizer == &own,
                  "an attention of the block does not get the normalizer");
}

/* A decoder's block, for which x is the source too. */
static ag_tensor *block_forward(const void *layer, ag_tensor *padded, const int lengths[])
{
    const nn_block *block = layer;
    nn_sequences x = nn_pack(padded, lengths);
    nn_keys_values source = nn_multihead_keys_values(&block->cross, x);
    ag_tensor *real = nn_key_mask(nn_padding_mask(x.packing)), *weights;
    x.rows = nn_block_self_attend(block, x, nn_causal_mask(x.packing->steps), NULL);
    x.rows = nn_block_cross_attend(block, x, source, real, &weights);
    return nn_unpack(nn_with_rows(x, nn_block_feed_forward(block, x.rows)));
}

TEST(a_block_passes_the_battery)
{
    nn_block block = nn_block_new(&parameters, (nn_block_config){6, 5, 2, true, 0.2, NULL});
    assert_no_remark(nn_check_layer(
        (nn_layer_test){.forward = block_forward, .layer = &block, .parameters = &parameters}));
    nn_parameters_free(&parameters);
}
