#include "tests/support/tensors.h"

TEST(padding_gets_no_weight)
{
    ag_tensor *scores = VARIABLE(AG_SHAPE(2, 3), 1, 1, 1, 1, 1, 1);
    ag_nan_trace trace;
    ag_nan_trace_start(&trace, false);
    ag_tensor *weights =
        nn_masked_softmax(scores, ag_reshape(IDS(1, 1, 0, 0, 0, 0), scores->shape));
    ag_nan_trace_stop(&trace);
    ck_assert_msg(
        !trace.found,
        "a row that is all padding gives NaN: mask with a large finite number, not infinity");
    ck_assert_msg(ag_value(weights, 0) != 1, "attention weights sum to 1 over the batch, not over "
                                             "source positions: check the softmax axis");
    assert_values(ag_slice(weights, 0, 0, 1),
                  "two real positions must share all the weight, and padding have none: mask the "
                  "scores before the softmax, with a very low filler",
                  0.5, 0.5, 0);
    assert_values(
        ag_slice(weights, 0, 1, 2),
        "a row that is all padding must get no weight: mask the weights after the softmax too", 0,
        0, 0);
    assert_gradients_check(weights);
}

TEST(padding_gets_no_weight_even_beside_very_low_scores)
{
    ag_tensor *weights = nn_masked_softmax(VARIABLE(AG_SHAPE(3), -5e9, -5e9, 0), IDS(1, 1, 0));
    assert_values(weights, "the mask's filler is too mild: padding outscores the real positions",
                  0.5, 0.5, 0);
}

static ag_tensor *doubled(const nn_normalizer_kind *kind, ag_tensor *scores)
{
    (void)kind;
    return ag_scale(scores, 2);
}

TEST(the_kind_that_is_given_is_the_one_that_is_used)
{
    assert_values(nn_masked_softmax(VARIABLE(AG_SHAPE(2), 0, log(3)), IDS(1, 1)),
                  "the default is the softmax of the scores as they are", 0.25, 0.75);
    assert_values(
        nn_normalize_scores(&(nn_normalizer_kind){.normalize = doubled}, IDS(1, 2), IDS(1, 0)),
        "a normalizer of one's own is ignored", 2, 0);
}
