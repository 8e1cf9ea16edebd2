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
