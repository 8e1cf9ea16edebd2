/* The usual slips of multi-head attention, each by its name. */
#include "nn/layers/multihead.h"
#include "tests/support/tensors.h"

TEST(the_causal_mask_hides_later_tokens)
{
    ck_assert_msg(test_mismatch(nn_causal_mask(2), AG_VALUES, (double[]){1, 1, 0, 1}, 4),
                  "the causal mask is transposed: a token sees the later ones, not the earlier");
    ck_assert_msg(ag_value(nn_causal_mask(2), 0) == 1, "a token must see itself");
    assert_values(nn_causal_mask(2), "a token must not see later ones", 1, 0, 1, 1);
}

TEST(heads_are_split_and_joined_without_mixing_tokens)
{
    nn_parameters parameters = {.most_to_fill = 1};
    nn_multihead attention = nn_multihead_new(&parameters, "attention", 2, 2);
    for (int i = 0; i < 4; i += 3) /* these projections are the identity */
        attention.value.weight->data[i] = attention.output.weight->data[i] = 1;
    nn_sequences x = nn_pack(VARIABLE(AG_SHAPE(1, 3, 2), 1, 10, 2, 20, 3, 30), (int[]){3});
    nn_keys_values memory = nn_multihead_keys_values(&attention, x);
    ck_assert_msg(test_mismatch(memory.values, AG_VALUES, (double[]){1, 10, 2, 20, 3, 30}, 6),
                  "the rows are split into heads by a reshape alone: transpose time and heads");
    assert_values(memory.values, "a head gets its slice of every token", 1, 2, 3, 10, 20, 30);

    ag_tensor *only_itself = ag_reshape(IDS(1, 0, 0, 0, 1, 0, 0, 0, 1), AG_SHAPE(3, 3));
    ag_tensor *context = nn_multihead_attend(&attention, x, memory, only_itself).context;
    ck_assert_msg(test_mismatch(context, AG_VALUES, (double[]){1, 2, 3, 10, 20, 30}, 6),
                  "the heads are joined by a reshape alone: transpose heads and time first");
    assert_same(context, x.rows, "a token that sees only itself must get its own value");
    nn_parameters_free(&parameters);
}

static ag_tensor *slice_of_head(ag_tensor *rows, int head)
{
    return ag_chunk(rows, head, 2);
}

TEST(each_head_computes_its_equation)
{
    enum { WIDTH = 6, D = 3 };
    nn_parameters parameters = {0};
    nn_multihead attention = nn_multihead_new(&parameters, "attention", WIDTH, 2);
    assert_start(&parameters, "attention/key/weight", AG_SHAPE(WIDTH, WIDTH), WIDTH);
    nn_sequences x = nn_pack(nn_random_variable(AG_SHAPE(1, 4, WIDTH)), (int[]){4});
    nn_sequences source = nn_pack(nn_random_variable(AG_SHAPE(1, 5, WIDTH)), (int[]){5});
    nn_keys_values memory = nn_multihead_keys_values(&attention, source);
    ag_tensor *keys = ag_matmul(source.rows, attention.key),
              *values = nn_linear_forward(&attention.value, source.rows);
    ag_tensor *queries = nn_linear_forward(&attention.query, x.rows), *heads[2];
    assert_same(ag_reshape(ag_slice(memory.keys, 1, 1, 2), AG_SHAPE(5, D)), slice_of_head(keys, 1),
                "a head's keys must be its slice of the key projection");
    assert_same(ag_reshape(ag_slice(memory.values, 1, 1, 2), AG_SHAPE(5, D)),
                slice_of_head(values, 1),
                "a head's values must be its slice of the value projection");

    nn_attended attended = nn_multihead_attend(&attention, x, memory, ag_scalar(1));
    ck_assert_msg(nn_sums_to_one(attended.weights, 3),
                  "a query's weights must sum to 1 over the keys: check the softmax axis");
    for (int head = 0; head < 2; head++) {
        ag_tensor *products =
            ag_matmul(slice_of_head(queries, head), ag_transpose(slice_of_head(keys, head), 0, 1));
        ag_tensor *weights =
            ag_reshape(ag_slice(attended.weights, 1, head, head + 1), AG_SHAPE(4, 5));
        const double scale = log((double)ag_value(weights, 0) / ag_value(weights, 1)) /
                             (ag_value(products, 0) - ag_value(products, 1));
        ck_assert_msg(nn_largest(ag_sub(weights, ag_softmax(ag_scale(products, scale), 1))) < 1e-3,
                      "the scores are not the products of the projected queries with the keys");
        ck_assert_msg(fabs(scale * sqrt(D) - 1) < 1e-2,
                      "the scores are scaled by %.3g, but must be by 1/√d = %.3g, where d = %d is "
                      "one head's width and not the whole width of %d",
                      scale, 1 / sqrt(D), D, WIDTH);
        heads[head] = ag_matmul(weights, slice_of_head(values, head));
    }
    ag_tensor *joined = ag_concat(heads[0], heads[1], 1);
    ck_assert_msg(!nn_same_values(attended.context, joined), "the output projection is skipped");
    assert_same(
        attended.context, nn_linear_forward(&attention.output, joined),
        "the context must be the output projection of each head's weighted sum of its values");

    ag_tensor *mask = nn_key_mask(ag_reshape(IDS(1, 1, 0, 1, 1), AG_SHAPE(1, 5)));
    ag_tensor *masked = nn_multihead_attend(&attention, x, memory, mask).weights;
    ck_assert_msg(nn_largest(ag_slice(masked, 3, 2, 3)) == 0,
                  "a masked key gets weight: the mask is missing, or lies along the queries");
    ck_assert_msg(nn_sums_to_one(masked, 3),
                  "masked weights do not sum to 1: mask the scores before the softmax");
    nn_parameters_free(&parameters);
}

static void unequal_heads(void)
{
    nn_multihead_new(&(nn_parameters){0}, "self", 6, 4);
}

static void no_heads(void)
{
    nn_multihead_new(&(nn_parameters){0}, "self", 6, 0);
}

TEST(the_heads_must_divide_the_width)
{
    assert_aborts(unequal_heads, "4 heads", "width of 6");
    assert_aborts(no_heads, "0 heads");
    nn_parameters parameters = {0};
    ck_assert_int_eq(nn_multihead_new(&parameters, "self", 6, 1).heads, 1);
    nn_parameters_free(&parameters);
}
