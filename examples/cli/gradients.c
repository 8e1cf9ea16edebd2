/* gradus gradients */
#include "examples/cli/tape.h"

#include <math.h>

#include "examples/cli/figures.h"
#include "nn/inspect/gradient_flow.h"
#include "nn/inspect/inspection.h"

static const char *out;
static GPtrArray *flows;

static json_t *to_json(const nn_reading *reading, const nn_flow *flow)
{
    const nn_plot_pair *pair = &reading->pair;
    json_t *by_layer = json_object();
    for (int i = 0; i < flow->layer_count; i++)
        json_object_set_new(by_layer, flow->layers[i], json_real(flow->by_layer[i]));
    return json_pack(
        "{ss sf so so so so so so so}", "model", reading->name, "loss", flow->loss, "source",
        cli_json_strings(pair->source, pair->source_count), "target",
        cli_json_strings(pair->target, pair->target_count), "by_layer", by_layer, "by_source_step",
        cli_json_list(flow->by_source_step, pair->source_count), "by_target_step",
        cli_json_list(flow->by_target_step, pair->target_count), "saliency",
        cli_json_matrix(reading->saliency, pair->target_count, pair->source_count), "weights",
        cli_json_matrix(reading->attention, pair->target_count, pair->source_count));
}

static void print_flow(const nn_reading *reading, const nn_flow *flow)
{
    g_autofree char *name = cli_printable(reading->name);
    printf("%s: loss %.4f\n  %-36s gradient norm\n", name, flow->loss, "layer");
    for (int i = 0; i < flow->layer_count; i++)
        printf("  %-36s %.3g\n", flow->layers[i], flow->by_layer[i]);
}

static bool is_finite(const nn_flow *flow)
{
    double sum = flow->loss;
    for (int i = 0; i < flow->layer_count; i++)
        sum += flow->by_layer[i];
    return isfinite(sum);
}

static bool measure(const cli_call *call, nn_translator *translator, nn_reading *reading,
                    GError **error)
{
    bool tape = cli_tape_is_wanted();
    if (tape && !cli_inspect_tape(call, translator, reading, error))
        return false;
    if (tape && !out)
        return true;
    nn_flow *flow = nn_flow_new(translator, reading);
    g_ptr_array_add(flows, flow);
    if (!is_finite(flow))
        return nn_reading_trace_nans(reading, translator->model, error) &&
               nn_fail(error, NN_ERROR_DATA, "%s: a gradient's norm is infinite", reading->name);
    if ((out || call->json) && !nn_reading_add_saliency(reading, translator, error))
        return false;
    if (call->json)
        cli_print_json(to_json(reading, flow));
    else
        print_flow(reading, flow);
    return true;
}

static bool check_pictures(const cli_call *call, GError **error)
{
    const char *const *inputs = (const char *const *)call->arguments;
    g_autofree char *saliency = cli_path_with(out, "saliency");
    if (g_strcmp0(cli_tape.graph, out) == 0 || g_strcmp0(cli_tape.graph, saliency) == 0)
        return nn_fail(error, NN_ERROR_USAGE, "--graph and --out would both write %s",
                       cli_tape.graph);
    return cli_check_output(out, inputs, cli_tape.force, error) &&
           cli_check_output(saliency, inputs, cli_tape.force, error);
}

static bool draw(const GPtrArray *readings, nn_figure figure, GError **error)
{
    g_autofree char *saliency = cli_path_with(out, "saliency");
    /* Either picture may lack a package that the other does not need. */
    bool drawn = nn_flows_draw_figure((nn_flow **)flows->pdata, flows->len, figure, error);
    figure.path = saliency;
    drawn &= nn_readings_draw_figure((nn_reading **)readings->pdata, readings->len, figure,
                                     drawn ? error : NULL);
    if (drawn)
        cli_message("wrote %s and %s", out, saliency);
    return drawn;
}

static bool run(const cli_call *call, GError **error)
{
    const int models = call->count - 2;
    nn_figure figure;
    if (!cli_complete_figure(call, out, false, &figure, error))
        return false;
    if (!cli_check_tape_flags(call, models, error) || (out && !check_pictures(call, error)))
        return false;

    flows = g_ptr_array_new_with_free_func((GDestroyNotify)nn_flow_free);
    g_autoptr(GPtrArray) readings = cli_read_with_each(call, models, call->arguments[models],
                                                       call->arguments[models + 1], measure, error);
    bool well = readings && (!out || draw(readings, figure, error));
    g_ptr_array_unref(flows);
    return well;
}

static const cli_option OPTIONS[] = {
    {"out", "FILE", "Draw the charts (.png, .svg or .pdf), and saliency as in FILE.saliency.png",
     .text = &out},
    {"force", NULL, "Replace a file that Gradus did not draw", .flag = &cli_tape.force},
    {"list", NULL, "List the tape: each tensor's path, shape and norms", .flag = &cli_tape.list},
    {"print", "PATH", "Print a tensor and its gradient; may be repeated", .texts = &cli_tape.print},
    {"graph", "FILE", "Draw the tape, as .png, .svg, .pdf or .dot", .text = &cli_tape.graph},
    {"open", "LAYER", "The layer to list, or to open in the graph", .text = &cli_tape.open},
    {"depth", "N", "Levels of layers to open within it (default 1)", .integer = &cli_tape.depth,
     .max = 100},
    {"alone", NULL, "Leave the rest of the model out of the graph", .flag = &cli_tape.alone},
    {"check", NULL, "Check every backward against finite differences", .flag = &cli_tape.check},
    {"trace-nans", NULL, "Name the first op that makes a NaN or an infinity",
     .flag = &cli_tape.trace_nans},
    CLI_THREADS_OPTION,
    {0},
};

const cli_command cli_gradients_command = {
    .name = "gradients",
    .arguments = "MODEL... SOURCE TARGET",
    .summary = "Show a pair's gradients: by layer, by time step, as saliency, or op by op",
    .details = "Several models stand side by side.\n"
               "A path looks like 'decoder/step 3/attention/weights'; --list shows them all.",
    .example =
        "gradus gradients model.safetensors 我想喝茶。 'I want to drink tea.' --out gradients.png",
    .min_arguments = 3,
    .max_arguments = 10,
    .takes_json = true,
    .options = OPTIONS,
    .more_options = cli_add_figure_options,
    .run = run,
};
