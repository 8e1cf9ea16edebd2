#include "examples/cli/tape.h"

#include <math.h>
#include <stdlib.h>

#include "autograd/inspect/inspect.h"
#include "nn/inspect/inspection.h"
#include "nn/plot/graph.h"

cli_tape_flags cli_tape = {.open = "", .depth = 1};

bool cli_tape_is_wanted(void)
{
    return cli_tape.list || cli_tape.print || cli_tape.graph || cli_tape.check ||
           cli_tape.trace_nans;
}

bool cli_check_tape_flags(const cli_call *call, int models, GError **error)
{
    if (!cli_tape.graph && (cli_tape.alone || cli_given(call, "depth")))
        return nn_fail(error, NN_ERROR_USAGE, "--depth and --alone go with --graph");
    if (!cli_tape.graph && !cli_tape.list && *cli_tape.open)
        return nn_fail(error, NN_ERROR_USAGE, "--open goes with --graph or --list");
    if (cli_tape.alone && !*cli_tape.open)
        return nn_fail(error, NN_ERROR_USAGE, "--alone needs the layer to show: add --open LAYER");
    if (cli_tape_is_wanted() && models > 1)
        return nn_fail(error, NN_ERROR_USAGE,
                       "--list, --print, --graph, --check and --trace-nans take one model");
    return !cli_tape.graph || cli_check_output(cli_tape.graph, (const char *const *)call->arguments,
                                               cli_tape.force, error);
}

static json_t *number_to_json(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *norm_to_json(const ag_tensor *x, ag_numbers which)
{
    ag_summary summary = ag_summarize(x, which);
    bool none = which == AG_GRADIENTS && !(x->grad && x->needs_grad);
    return none || summary.not_finite ? json_null() : json_real(summary.norm);
}

static json_t *tensor_to_json(const ag_tensor *x)
{
    json_t *shape = json_array();
    for (int axis = 0; axis < x->shape.rank; axis++)
        json_array_append_new(shape, json_integer(x->shape.size[axis]));
    char *path = ag_path_of(x);
    json_t *tensor =
        json_pack("{ss so so so}", "path", path, "shape", shape, "norm", norm_to_json(x, AG_VALUES),
                  "gradient_norm", norm_to_json(x, AG_GRADIENTS));
    free(path);
    return tensor;
}

static void list_as_json(const ag_tensor *x, void *unused)
{
    (void)unused;
    cli_print_json(tensor_to_json(x));
}

static void print_as_json(const ag_tensor *x)
{
    json_t *tensor = tensor_to_json(x), *values = json_array();
    json_t *gradient = x->grad && x->needs_grad ? json_array() : json_null();
    for (size_t i = 0; i < ag_count(x); i++) {
        json_array_append_new(values, number_to_json(ag_value(x, i)));
        if (json_is_array(gradient))
            json_array_append_new(gradient, number_to_json(ag_gradient(x, i)));
    }
    json_object_set_new(tensor, "values", values);
    json_object_set_new(tensor, "gradient", gradient);
    cli_print_json(tensor);
}

static bool check_paths(GError **error)
{
    const ag_tensor *x = ag_tape_first();
    while (x && ag_levels_within(x->scope->path, cli_tape.open) < 0)
        x = x->next;
    if (!x)
        return nn_fail(error, NN_ERROR_USAGE, "--open: there is no layer \"%s\"; see --list",
                       cli_tape.open);
    for (int i = 0; cli_tape.print && cli_tape.print[i]; i++)
        if (!ag_find(cli_tape.print[i]))
            return nn_fail(error, NN_ERROR_USAGE, "--print: there is no tensor \"%s\"; see --list",
                           cli_tape.print[i]);
    return true;
}

static void print_tensors(bool json)
{
    if (cli_tape.list && json)
        ag_visit_tape(cli_tape.open, list_as_json, NULL);
    else if (cli_tape.list)
        ag_print_tape(stdout, cli_tape.open);
    for (int i = 0; cli_tape.print && cli_tape.print[i]; i++) {
        const ag_tensor *x = ag_find(cli_tape.print[i]);
        if (json) {
            print_as_json(x);
        } else {
            ag_print(x);
            ag_print_gradient(x);
        }
    }
}

static bool draw_graph(GError **error)
{
    char *dot = ag_graph_dot((ag_graph_view){cli_tape.open, cli_tape.depth, cli_tape.alone});
    bool written = nn_graph_write(dot, cli_tape.graph, error);
    free(dot);
    if (written)
        cli_message("wrote %s", cli_tape.graph);
    return written;
}

/* A verdict against the model is the command's error. */
static bool pronounce(const char *tool, const char *verdict, bool json)
{
    if (json)
        cli_print_json(json_pack("{ss}", tool, verdict));
    else
        puts(verdict);
    return true;
}

static bool check_gradients(const nn_translator *translator, const nn_reading *reading, bool json,
                            GError **error)
{
    ag_verdict verdict = nn_reading_check_gradients(reading, translator);
    return verdict.ok ? pronounce("check", verdict.message, json)
                      : nn_fail(error, NN_ERROR_DATA, "%s", verdict.message);
}

bool cli_inspect_tape(const cli_call *call, nn_translator *translator, nn_reading *reading,
                      GError **error)
{
    nn_inspection inspection = nn_inspection_begin(translator->model, reading, "");
    ag_backward(inspection.loss);
    bool well = check_paths(error);
    if (well)
        print_tensors(call->json);
    well = well && (!cli_tape.graph || draw_graph(error));
    nn_inspection_end(inspection);
    well = well && (!cli_tape.check || check_gradients(translator, reading, call->json, error));
    if (!well || !cli_tape.trace_nans)
        return well;
    return nn_reading_trace_nans(reading, translator->model, error) &&
           pronounce("trace_nans", "every value and every gradient is finite", call->json);
}
