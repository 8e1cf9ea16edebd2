/* Saliency, gradient flow and NaN tracing on whole translators. */
#include "nn/inspect/gradient_flow.h"
#include "nn/inspect/inspection.h"
#include "tests/nn/translator/tiny.h"
#include "tests/support/tensors.h"

enum { PLAIN, ATTENTIVE, DEEP, TRANSFORMER, COPYING, LOCAL, VARIANTS };

static nn_translator *variant(int which)
{
    nn_settings settings = tiny_settings(which == DEEP ? "gru" : "lstm", which ? "concat" : "none");
    settings.bidirectional = settings.tie = which == DEEP;
    settings.layers = which == DEEP ? 2 : 1;
    settings.architecture = which == TRANSFORMER ? "transformer" : "recurrent";
    settings.copy = settings.coverage = which == COPYING;
    settings.local = which == LOCAL ? "predictive" : "none";
    return tiny_translator(settings);
}

/* Adds `sign` times each target token's loss, with *x moved by `nudge`, to losses[]. */
static void add_losses(const nn_translator *translator, const nn_reading *reading, ag_real *x,
                       ag_real nudge, double losses[])
{
    ag_real original = *x;
    *x += nudge;
    nn_inspection inspection = nn_inspection_begin(translator->model, reading, "");
    for (int t = 0; t < TINY_TARGETS; t++)
        losses[t] += ag_value(inspection.losses, t) / (2 * nudge);
    nn_inspection_end(inspection);
    *x = original;
}

TEST(saliency_agrees_with_finite_differences)
{
    for (int which = 0; which < VARIANTS; which++) {
        g_autoptr(nn_translator) translator = variant(which);
        g_autoptr(nn_reading) reading = tiny_reading(translator, TINY_SOURCE);
        ck_assert(nn_reading_add_saliency(reading, translator, NULL));
        ck_assert((reading->attention == NULL) == (which == PLAIN));

        ag_tensor *table = tiny_parameter(translator, "encoder/embedding/table");
        int width = ag_size(table, 1);
        double lengths[TINY_TARGETS][TINY_SOURCES] = {0};
        for (int i = 0; i < TINY_SOURCES * width; i++) {
            ag_real *x = &table->data[reading->source.ids[i / width] * width + i % width];
            double slopes[TINY_TARGETS] = {0};
            ag_real nudge = which == TRANSFORMER ? 0.002 : 0.05; /* its ReLU has a kink */
            add_losses(translator, reading, x, nudge, slopes);
            add_losses(translator, reading, x, -nudge, slopes);
            for (int t = 0; t < TINY_TARGETS; t++)
                lengths[t][i / width] = hypot(lengths[t][i / width], slopes[t]);
        }
        for (int t = 0; t < TINY_TARGETS; t++) {
            double total = 0;
            for (int s = 0; s < TINY_SOURCES; s++)
                total += lengths[t][s];
            for (int s = 0; s < TINY_SOURCES; s++)
                ck_assert_double_eq_tol(reading->saliency[t * TINY_SOURCES + s],
                                        lengths[t][s] / total, 0.01);
        }
    }
}

TEST(the_gradient_reaches_every_layer_and_position_of_any_model)
{
    for (int which = 0; which < VARIANTS; which++) {
        g_autoptr(nn_translator) translator = variant(which);
        g_autoptr(nn_reading) reading = tiny_reading(translator, TINY_SOURCE);
        nn_flow *flow = nn_flow_new(translator, reading);
        ck_assert_double_eq_tol(flow->loss, -reading->log_probability / TINY_TARGETS, 1e-4);
        ck_assert_str_eq(flow->layers[0], "encoder/embedding");
        for (int i = 0; i < flow->layer_count; i++)
            ck_assert_msg(flow->by_layer[i] > 0, "variant %d: %s", which, flow->layers[i]);
        for (int s = 0; s < TINY_SOURCES; s++)
            ck_assert_float_gt(flow->by_source_step[s], 0);
        for (int t = 0; t < TINY_TARGETS; t++)
            ck_assert_float_gt(flow->by_target_step[t], 0);
        nn_flow_free(flow);
    }
}

/* The gradient at the first source position, as a share of that at the last. */
static double survival(nn_translator *translator)
{
    g_autoptr(nn_reading) reading =
        tiny_reading(translator, "我看书你看猫我看书你看猫我看书你看猫");
    nn_flow *flow = nn_flow_new(translator, reading);
    double share = flow->by_source_step[0] / flow->by_source_step[reading->source.length - 1];
    nn_flow_free(flow);
    return share;
}

TEST(the_gradient_fades_in_a_plain_rnn_and_lasts_in_an_lstm_that_does_not_forget)
{
    g_autoptr(nn_translator) rnn = tiny_translator(tiny_settings("rnn", "none"));
    ck_assert_double_lt(survival(rnn), 1e-4);

    g_autoptr(nn_translator) lstm = variant(PLAIN);
    ag_tensor *bias = tiny_parameter(lstm, "encoder/forward/layer 0/input/bias");
    for (int i = 0; i < lstm->settings.hidden; i++)
        bias->data[lstm->settings.hidden + i] = 6; /* the forget gate */
    ck_assert_double_gt(survival(lstm), 0.1);
}

TEST(an_inspection_leaves_the_model_as_it_was)
{
    g_autoptr(nn_translator) translator = variant(ATTENTIVE);
    g_autoptr(nn_reading) reading = tiny_reading(translator, TINY_SOURCE);
    const nn_parameters *parameters = &translator->model->parameters;
    ag_freeze(parameters->tensors[1], true);
    nn_flow_free(nn_flow_new(translator, reading));
    ck_assert(nn_reading_add_saliency(reading, translator, NULL));
    ck_assert_int_eq(ag_get_mode(), AG_TRAIN);
    for (int i = 0; i < parameters->count; i++) {
        ck_assert(parameters->tensors[i]->frozen == (i == 1));
        ck_assert_double_eq(ag_summarize(parameters->tensors[i], AG_GRADIENTS).norm, 0);
    }
}

TEST(the_gradient_check_sees_a_nudge_to_a_packed_weight)
{
    nn_settings settings = tiny_settings("rnn", "none");
    settings.hidden = 96;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    g_autoptr(nn_reading) reading = tiny_reading(translator, "我");
    nn_inspection inspection = nn_inspection_begin(translator->model, reading, "decoder/layer 0/r");
    assert_gradients_check(inspection.loss);
    nn_inspection_end(inspection);
}

TEST(saliency_refuses_a_pair_past_its_limit)
{
    g_autoptr(nn_translator) translator = variant(PLAIN);
    g_autoptr(GString) source = g_string_new("");
    for (int i = 0; i <= NN_MAX_SALIENCY_TOKENS; i++)
        g_string_append(source, "猫");
    g_autoptr(nn_reading) reading = tiny_reading(translator, source->str);
    g_autoptr(GError) error = NULL;
    ck_assert(!nn_reading_add_saliency(reading, translator, &error));
    assert_contains(error->message, "this pair has 257");
}
