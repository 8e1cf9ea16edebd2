/* gradus trace */
#include "examples/cli/readings.h"

#include "examples/cli/figures.h"
#include "nn/inspect/trace.h"

static const char *out, *given, *name;
static int units = 16;
static bool force;
static GPtrArray *traces; /* of all models */

static const char *const *tokens_of(const nn_trace *trace)
{
    return trace->side == NN_SOURCE ? trace->reading->pair.source : trace->reading->pair.target;
}

static void print_json(const nn_trace *trace)
{
    json_t *object =
        json_pack("{ss ss ss si}", "model", trace->reading->name, "path", trace->path, "side",
                  trace->side == NN_SOURCE ? "source" : "target", "units", trace->units);
    if (name) {
        json_object_set_new(object, "tokens", cli_json_strings(tokens_of(trace), trace->tokens));
        json_object_set_new(object, "values",
                            cli_json_matrix(trace->values, trace->tokens, trace->units));
    }
    cli_print_json(object);
}

/* The token comes last, since its width on a terminal is unknown. */
static void print_table(const nn_trace *trace)
{
    printf("%s, %d units\n%9s %9s %9s  token\n", trace->path, trace->units, "mean", "least",
           "greatest");
    for (int t = 0; t < trace->tokens; t++) {
        nn_trace_summary summary = nn_trace_summarize(trace, t);
        g_autofree char *token = cli_printable(tokens_of(trace)[t]);
        printf("%9.3f %9.3f %9.3f  %s\n", summary.mean, summary.least, summary.greatest, token);
    }
}

static void print_list(const GPtrArray *found)
{
    for (int labelled = true; labelled >= false; labelled--) {
        printf("%-48s %5s  along the\n", labelled ? "named tensor" : "layer's result", "units");
        for (guint i = 0; i < found->len; i++) {
            const nn_trace *trace = found->pdata[i];
            if (trace->labelled == labelled)
                printf("  %-46s %5d  %s\n", trace->path, trace->units,
                       trace->side == NN_SOURCE ? "source" : "translation");
        }
    }
}

static bool collect(const cli_call *call, nn_translator *translator, nn_reading *reading,
                    GError **error)
{
    g_autoptr(GPtrArray) found = nn_traces_new(translator->model, reading, name);
    if (name && found->len == 0)
        return nn_fail(error, NN_ERROR_USAGE,
                       "%s has no tensor \"%s\". Leave --tensor out for a list; in a layer of your "
                       "own, ag_name gives a tensor its name",
                       reading->name, name);
    g_autofree char *model = cli_printable(reading->name);
    if (call->count > 2 && !call->json && !out)
        printf("%s:\n", model);
    if (!name && !call->json)
        print_list(found);
    for (guint i = 0; i < found->len; i++) {
        if (call->json)
            print_json(found->pdata[i]);
        else if (name && !out)
            print_table(found->pdata[i]);
    }
    g_ptr_array_add(traces, g_steal_pointer(&found));
    return true;
}

static bool draw(nn_figure figure, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < traces->len; i++)
        g_ptr_array_extend(all, traces->pdata[i], NULL, NULL);
    bool drawn = nn_traces_draw((nn_trace **)all->pdata, all->len, units, figure, error);
    if (drawn)
        cli_message("wrote %s", out);
    return drawn;
}

static bool run(const cli_call *call, GError **error)
{
    nn_figure figure;
    if (!cli_complete_search(call, error) || !cli_complete_figure(call, out, false, &figure, error))
        return false;
    if (out && !name)
        return nn_fail(error, NN_ERROR_USAGE, "--out needs a --tensor; leave both out for a list");
    if (!out && cli_given(call, "units"))
        return nn_fail(error, NN_ERROR_USAGE, "--units goes with --out; --json has every unit");
    g_autofree const char **inputs = cli_inputs(call, given);
    if (out && !cli_check_output(out, inputs, force, error))
        return false;

    const int models = call->count - 1;
    g_autoptr(GArray) sentences = cli_find_sentences(call->arguments[models], given, NULL, error);
    if (!sentences)
        return false;
    if (sentences->len > 1)
        return nn_fail(error, NN_ERROR_DATA, "a trace is of one sentence, and %s has %u",
                       g_array_index(sentences, cli_sentence, 0).file, sentences->len);
    traces = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) readings =
        cli_read_sentences(call, models, (cli_sentence *)sentences->data, 1, NULL, collect, error);
    bool well = readings && (!out || draw(figure, error));
    g_ptr_array_unref(traces);
    return well;
}

static const cli_option OPTIONS[] = {
    {"tensor", "NAME", "Such as forget, or decoder/attention/weights; without it, a list",
     .text = &name},
    {"out", "FILE", "Draw it, as .png, .svg or .pdf", .text = &out},
    {"force", NULL, "Replace a file that Gradus did not draw", .flag = &force},
    {"units", "N", "Draw the N units that vary most, under the mean (default 16)",
     .integer = &units, .max = 400},
    {"target", "SENTENCE", "Follow this translation instead of the model's own", .text = &given},
    CLI_THREADS_OPTION,
    {0},
};

static void add_options(GArray *options)
{
    cli_add_figure_options(options);
    cli_add_search_options(options);
}

const cli_command cli_trace_command = {
    .name = "trace",
    .arguments = "MODEL... SENTENCE",
    .summary = "Show a gate, or any other named tensor, token by token along a sentence",
    .details = "NAME is a label from ag_name, or a layer. Every path that ends in it is shown.",
    .example = "gradus trace model.safetensors 我想喝茶。 --tensor forget --out forget.png",
    .min_arguments = 2,
    .max_arguments = 9,
    .takes_json = true,
    .options = OPTIONS,
    .more_options = add_options,
    .run = run,
};
