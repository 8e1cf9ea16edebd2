#include "nn/layers/positions.h"
#include "nn/layers/transformer_block.h"
#include "tests/support/tensors.h"

TEST(the_primitives_pass_the_battery)
{
    assert_no_remark(nn_check_op(ag_normalize, (nn_layer_test){.width = 37}));
    assert_no_remark(nn_check_op(ag_sin, (nn_layer_test){0}));
    assert_values(ag_range(3), "a range counts from 0", 0, 1, 2);
}

static ag_tensor *norm_forward(const void *norm, ag_tensor *x, const int lengths[])
{
    (void)lengths;
    return nn_layer_norm_forward(norm, x);
}

TEST(layer_norm_standardizes_each_row_and_then_scales_it)
{
    nn_parameters parameters = {0};
    nn_layer_norm norm = nn_layer_norm_new(&parameters, "norm", 3);
    ag_tensor *x = VARIABLE(AG_SHAPE(2, 3), 1001, 1002, 1003, 5, 5, 5);
    assert_values(nn_layer_norm_forward(&norm, x), "each row gets mean 0 and variance 1", -1.22474,
                  0, 1.22474, 0, 0, 0);
    norm.gain->data[0] = 2;
    norm.bias->data[0] = 10;
    assert_values(nn_layer_norm_forward(&norm, x), "the gain comes before the bias", 7.55053, 0,
                  1.22474, 10, 0, 0);
    assert_no_remark(
        nn_check_layer((nn_layer_test){.forward = norm_forward, .layer = &norm, .width = 3}));
    nn_parameters_free(&parameters);
}

TEST(sinusoids_alternate_sine_and_cosine_ever_slower)
{
    assert_values(nn_sinusoids(IDS(0, 2), 4), "sin p, cos p, sin p/100, cos p/100", 0, 1, 0, 1,
                  sin(2), cos(2), sin(0.02), cos(0.02));
    nn_sequences x = nn_pack_sentences(2, (nn_sentence[]){SENTENCE(7), SENTENCE(7, 7, 7)});
    assert_same(nn_token_sinusoids(x.packing, 5), nn_sinusoids(IDS(0, 0, 1, 2), 5),
                "each token gets its own position");
}

TEST(each_head_attends_by_its_own_slice)
{
    nn_parameters parameters = {.most_to_fill = 1};
    nn_multihead attention = nn_multihead_new(&parameters, "attention", 4, 2);
    for (int i = 0; i < 16; i += 5) /* every projection is the identity */
        attention.query.weight->data[i] = attention.key->data[i] = attention.value.weight->data[i] =
            attention.output.weight->data[i] = 1;
    nn_sequences x = nn_pack(VARIABLE(AG_SHAPE(1, 2, 4), 1, 1, 0, 0, 0, 0, 2, 0), (int[]){2});
    nn_keys_values memory = nn_multihead_keys_values(&attention, x);
    nn_attended all = nn_multihead_attend(&attention, x, memory, ag_scalar(1));
    const double a = 1 / (1 + exp(-2 / sqrt(2))), b = 1 / (1 + exp(-4 / sqrt(2)));
    assert_values(all.weights, "the weights are softmax(q k / √d), head by head", a, 1 - a, 0.5,
                  0.5, 0.5, 0.5, 1 - b, b);
    assert_values(all.context, "the heads' results stand side by side", a, a, 1, 0, 0.5, 0.5, 2 * b,
                  0);
    assert_values(nn_multihead_attend(&attention, x, memory, nn_causal_mask(2)).weights,
                  "a token must not see later ones", 1, 0, 0.5, 0.5, 1, 0, 1 - b, b);
    nn_parameters_free(&parameters);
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
    nn_parameters parameters = {0};
    nn_block block = nn_block_new(&parameters, (nn_block_config){6, 5, 2, true, 0.2, NULL});
    assert_no_remark(nn_check_layer((nn_layer_test){.forward = block_forward, .layer = &block}));
    nn_parameters_free(&parameters);
}

static void unequal_heads(void)
{
    nn_multihead_new(&(nn_parameters){0}, "self", 6, 4);
}

TEST(the_heads_must_divide_the_width)
{
    assert_aborts(unequal_heads, "4 heads", "width of 6");
}
