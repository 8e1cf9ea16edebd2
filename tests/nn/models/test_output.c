#include "nn/models/output.h"
#include "tests/support/models.h"

enum { FEATURES = 5, EMBED = 4 };
static nn_parameters parameters;
static nn_model_config config = {.target_vocabulary = TEST_WORDS, .embed = EMBED, .dropout = 0.5};

TEST(a_plain_output_layer_is_linear)
{
    nn_output output = nn_output_new(&parameters, &config, FEATURES, NULL);
    assert_start(&parameters, "output/weight", AG_SHAPE(FEATURES, TEST_WORDS), FEATURES);
    ag_tensor *x = nn_random_variable(AG_SHAPE(3, FEATURES));
    assert_equation(nn_output_forward(&output, x, NULL),
                    nn_linear_forward(&output.linear, nn_dropout(x, 0.5)),
                    "the logits are W features + b, with nothing after it",
                    "the output layer's dropout must fall on the features, not on the logits");
}

static ag_tensor *tied_logits(const void *output)
{
    return nn_output_forward(output, ag_fill_uniform(ag_constant(AG_SHAPE(3, FEATURES), NULL), 1),
                             NULL);
}

TEST(a_tied_output_layer_compares_with_the_embeddings)
{
    config.tie = true;
    ag_tensor *table = nn_parameter_normal(&parameters, "table", AG_SHAPE(TEST_WORDS, EMBED), 1);
    nn_output output = nn_output_new(&parameters, &config, FEATURES, table);
    assert_start(&parameters, "tied/bias", AG_SHAPE(TEST_WORDS), 0);
    ag_fill_uniform(output.tied_bias, 1);
    ag_tensor *x = nn_random_variable(AG_SHAPE(3, FEATURES)),
              *sum = nn_linear_forward(&output.linear, x);
    for (int normalize = 0; normalize < 2; normalize++) {
        config.normalize = normalize;
        ag_tensor *wanted = normalize ? ag_normalize(sum) : ag_tanh(sum);
        assert_equation(
            nn_output_forward(&output, x, NULL),
            ag_add(ag_matmul(nn_dropout(wanted, 0.5), ag_transpose(table, 0, 1)), output.tied_bias),
            normalize ? "with `normalize`, tied logits are normalize(W features + b) times the "
                        "transposed table, plus b'"
                      : "tied logits are tanh(W features + b) times the transposed table, plus b'",
            "a tied output layer's dropout must fall on the predicted embedding");
    }
    ag_verdict verdict = ag_check_function(tied_logits, &output, 1, &table);
    ck_assert_msg(verdict.ok, "%s", verdict.message);
    ck_assert_msg(!verdict.detached,
                  "the tied table is detached, so the output layer does not train it");
}
