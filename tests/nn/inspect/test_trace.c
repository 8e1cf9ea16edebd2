#include "nn/inspect/trace.h"

#include <math.h>

#include "autograd/inspect/paths.h"
#include "nn/inspect/inspection.h"
#include "tests/nn/translator/tiny.h"

static const nn_trace *trace_at(const GPtrArray *traces, const char *path)
{
    for (guint i = 0; i < traces->len; i++)
        if (g_str_equal(((nn_trace *)traces->pdata[i])->path, path))
            return traces->pdata[i];
    ck_abort_msg("no trace of %s", path);
    return NULL;
}

TEST(an_lstms_traces_obey_its_equation_in_both_directions_and_in_each_piece)
{
    nn_settings settings = tiny_settings("lstm", "dot");
    settings.bidirectional = settings.prose = true;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    g_autoptr(nn_reading) reading =
        nn_read(translator, "", "猫看我。你喜欢书。", NULL, nn_search_with_beam(1), NULL);
    g_autoptr(GPtrArray) all = nn_traces_new(translator->model, reading, NULL);
    for (int reverse = 0; reverse <= 1; reverse++) {
        const char *const names[] = {"forget", "input", "update", "c"};
        const float *of[4];
        for (int i = 0; i < 4; i++) {
            g_autofree char *path =
                g_strdup_printf("encoder/%s/layer 0/%s", reverse ? "reverse" : "forward", names[i]);
            g_autoptr(GPtrArray) one = nn_traces_new(translator->model, reading, path);
            const nn_trace *trace = trace_at(one, path); /* the gate, and not the layer "input" */
            ck_assert(one->len == 1 && trace->tokens == 11 && trace->units == 3);
            of[i] = memcpy(ag_scratch(33 * sizeof(float)), trace->values, 33 * sizeof(float));
        }
        for (int i = 0; i < 33; i++) {
            int token = i / 3;
            bool begins = reverse ? token == 4 || token == 10 : token == 0 || token == 5;
            float previous = begins ? 0 : of[3][reverse ? i + 3 : i - 3];
            ck_assert_float_eq_tol(of[3][i], of[0][i] * previous + of[1][i] * of[2][i], 1e-6);
        }
    }
    const nn_trace *decoder = trace_at(all, "decoder/layer 0/forget");
    ck_assert(decoder->side == NN_TARGET && decoder->tokens == reading->target.length);
    ck_assert_int_eq(trace_at(all, "encoder/embedding")->units, 4);
}

TEST(a_target_token_has_the_step_that_writes_it)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "concat"));
    g_autoptr(nn_reading) reading = tiny_reading(translator, TINY_SOURCE);
    g_autoptr(GPtrArray) traces = nn_traces_new(translator->model, reading, "weights");
    const nn_trace *trace = trace_at(traces, "decoder/attention/weights");
    for (int i = 0; i < TINY_TARGETS * TINY_SOURCES; i++)
        ck_assert_float_eq_tol(trace->values[i], reading->attention[i], 1e-6);
    ck_assert_float_eq_tol(nn_trace_summarize(trace, 1).mean, 1.0 / TINY_SOURCES, 1e-6);

    const char *const names[] = {"reset", "keep", "candidate", "eep", "forget"};
    for (int i = 0; i < 5; i++) {
        g_autoptr(GPtrArray) found = nn_traces_new(translator->model, reading, names[i]);
        ck_assert_int_eq(found->len, i < 3 ? 2 : 0);
    }
}

TEST(a_tensor_of_all_tokens_is_cut_along_them)
{
    nn_settings settings = tiny_settings("lstm", "dot");
    settings.architecture = "transformer";
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    g_autoptr(nn_reading) reading = tiny_reading(translator, TINY_SOURCE);
    g_autoptr(GPtrArray) traces = nn_traces_new(translator->model, reading, "self/weights");
    const nn_trace *trace = trace_at(traces, "encoder/layer 0/self/weights");
    const int n = TINY_SOURCES;
    ck_assert_int_eq(trace->units, 2 * n);
    nn_inspection inspection = nn_inspection_begin(translator->model, reading, NULL);
    const ag_tensor *weights = ag_find(trace->path); /* [1, heads, token, key] */
    for (int i = 0; i < 2 * n * n; i++)
        ck_assert_float_eq_tol(trace->values[(i / n % n) * 2 * n + i / (n * n) * n + i % n],
                               ag_value(weights, i), 1e-6);
    nn_inspection_end(inspection);

    const nn_trace *growing = trace_at(traces, "decoder/layer 0/self/weights");
    ck_assert(isnan(growing->values[growing->units - 1]));
    ck_assert(isfinite(nn_trace_summarize(growing, 0).mean));
}
