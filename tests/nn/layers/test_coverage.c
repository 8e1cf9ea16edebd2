#include "tests/support/tensors.h"

static ag_tensor *loss_of(ag_tensor *weights)
{
    return ag_sum(nn_coverage_loss(nn_pack(weights, (int[]){ag_size(weights, 1)})));
}

TEST(the_loss_counts_only_looking_again)
{
    assert_values(loss_of(VARIABLE(AG_SHAPE(1, 2, 2), 1, 0, 0, 1)),
                  "coverage must not include the step's own attention", 0);
    assert_values(
        loss_of(VARIABLE(AG_SHAPE(1, 2, 2), 1, 0, 1, 0)),
        "a full repeat costs 1: the loss is the minimum of the attention and the earlier coverage",
        1);
    assert_values(
        loss_of(VARIABLE(AG_SHAPE(1, 3, 2), 0.9, 0.1, 0.4, 0.6, 0.2, 0.8)),
        "the loss is Σ min(a, c), where the coverage c sums the attention of all earlier steps",
        (0.4 + 0.1) + (0.2 + 0.7));
}

TEST(the_penalty_counts_only_what_is_missing)
{
    ag_tensor *covered = VARIABLE(AG_SHAPE(2, 3), 0.5, 3, 0, 0, 1, 1);
    ag_tensor *penalty = nn_coverage_penalty(covered, VARIABLE(AG_SHAPE(2, 3), 1, 1, 0, 1, 1, 1));
    assert_values(penalty,
                  "the penalty is Σ log min(c + ε, 1) over the real positions: padding and "
                  "coverage above 1 cost nothing, and none is not infinite",
                  log(0.5), log(1e-6));
}

TEST(the_bias_is_the_coverage_times_the_querys_strength)
{
    nn_parameters parameters = {0};
    nn_coverage coverage = nn_coverage_new(&parameters, "coverage", 1);
    coverage.strength.weight->data[0] = 2;
    coverage.strength.bias->data[0] = -1;
    ag_tensor *bias = nn_coverage_bias(&coverage, VARIABLE(AG_SHAPE(2, 1), 0, 2),
                                       VARIABLE(AG_SHAPE(2, 3), 0, 1, 2, 1, 0, 0.5));
    assert_values(bias, "the bias is the coverage times the query's strength, c (w h + b)", 0, -1,
                  -2, 3, 0, 1.5);
    nn_parameters_free(&parameters);
}

/* Each token is a step's scores. */
static ag_tensor *losses(const void *layer, ag_tensor *x, const int lengths[])
{
    (void)layer;
    nn_sequences scores = nn_pack(x, lengths);
    ag_tensor *loss = nn_coverage_loss(nn_with_rows(scores, ag_softmax(scores.rows, 1)));
    return nn_unpack(nn_with_rows(scores, loss));
}

static ag_tensor *biases(const void *coverage, ag_tensor *x, const int lengths[])
{
    nn_sequences tokens = nn_pack(x, lengths);
    return nn_unpack(nn_with_rows(tokens, nn_coverage_bias(coverage, tokens.rows, tokens.rows)));
}

TEST(coverage_passes_the_battery)
{
    nn_parameters parameters = {0};
    nn_coverage coverage = nn_coverage_new(&parameters, "coverage", 6);
    assert_no_remark(nn_check_layer((nn_layer_test){.forward = biases, .layer = &coverage}));
    assert_no_remark(nn_check_layer((nn_layer_test){.forward = losses}));
    nn_parameters_free(&parameters);
}
