#include "nn/inspect/gradient_flow.h"

#include <math.h>

#include "autograd/inspect/norms.h"
#include "autograd/scope.h"
#include "nn/inspect/inspection.h"
#include "nn/plot/chart.h"

enum { MOST_BARS = 24 };

/* At each step, the gradient of the state of that side's first cell. Where there is no cell, as in
 * a Transformer, it is that of the token's embedding. */
static float *gradient_by_position(nn_side side, int positions)
{
    const char *layer = side == NN_SOURCE ? "encoder" : "decoder";
    float *norms = g_new(float, positions);
    const ag_tensor *x = ag_tape_first();
    while (x && !(x->scope->step >= 0 && g_str_equal(ag_label(x), "h") &&
                  ag_levels_within(x->scope->path, layer) >= 0))
        x = x->next;
    if (x)
        ag_gradient_by_step(x->scope->layer, (const char *[]){"h", "c", NULL}, norms, positions);
    else
        nn_gradient_by_token(side, norms, positions);
    return norms;
}

nn_flow *nn_flow_new(const nn_translator *translator, const nn_reading *reading)
{
    const nn_parameters *parameters = &translator->model->parameters;
    nn_flow *flow = g_new0(nn_flow, 1);
    flow->reading = reading;
    flow->layers = g_new(const char *, parameters->count);
    flow->by_layer = g_new(float, parameters->count);

    nn_inspection inspection = nn_inspection_begin(translator->model, reading, "");
    ag_backward(inspection.loss);
    flow->loss = ag_value(inspection.loss, 0);
    flow->layer_count =
        ag_norm_by_few_layers(inspection.stand_ins.tensors, parameters->count, AG_GRADIENTS,
                              MOST_BARS, flow->layers, flow->by_layer);
    flow->by_source_step = gradient_by_position(NN_SOURCE, reading->source.length);

    /* Each decoder step has a loss of its own, which would hide what reaches it from later ones. */
    nn_inspection_backward_from(inspection, reading->target.length - 1);
    flow->by_target_step = gradient_by_position(NN_TARGET, reading->target.length);
    nn_inspection_end(inspection);
    return flow;
}

void nn_flow_free(nn_flow *flow)
{
    g_free(flow->layers);
    g_free(flow->by_layer);
    g_free(flow->by_source_step);
    g_free(flow->by_target_step);
    g_free(flow);
}

/* The flow's norm for each of `layers`, and NaN for those that its model lacks. */
static float *spread_over(const nn_flow *flow, GPtrArray *layers)
{
    float *norms = g_new(float, layers->len);
    for (guint i = 0; i < layers->len; i++) {
        norms[i] = NAN;
        for (int j = 0; j < flow->layer_count; j++)
            if (g_str_equal(flow->layers[j], layers->pdata[i]))
                norms[i] = flow->by_layer[j];
    }
    return norms;
}

bool nn_flows_draw_figure(nn_flow *const flows[], int count, nn_figure figure, GError **error)
{
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    for (int i = 0; i < count; i++)
        for (int j = 0; j < flows[i]->layer_count; j++)
            if (!g_ptr_array_find_with_equal_func(layers, flows[i]->layers[j], g_str_equal, NULL))
                g_ptr_array_add(layers, (char *)flows[i]->layers[j]);

    g_autoptr(GPtrArray) bars = g_ptr_array_new_with_free_func(g_free);
    g_autofree nn_chart_series *series = g_new(nn_chart_series, 3 * count);
    for (int i = 0; i < count; i++) {
        const nn_reading *reading = flows[i]->reading;
        g_ptr_array_add(bars, spread_over(flows[i], layers));
        series[i] = (nn_chart_series){reading->name, bars->pdata[i], NULL, layers->len};
        series[count + i] = (nn_chart_series){reading->name, flows[i]->by_source_step, NULL,
                                              reading->source.length};
        series[2 * count + i] = (nn_chart_series){reading->name, flows[i]->by_target_step, NULL,
                                                  reading->target.length};
    }
    const nn_chart charts[] = {
        {"By layer", "layer", "gradient norm", series, count, true, (const char **)layers->pdata},
        {"The loss, back through the encoder", "source position", "gradient norm", series + count,
         count, true, NULL},
        {"The last token's loss, back through the decoder", "target position", "gradient norm",
         series + 2 * count, count, true, NULL}};
    return nn_charts_draw(charts, G_N_ELEMENTS(charts), figure, error);
}

bool nn_flows_draw(nn_flow *const flows[], int count, const char *path, GError **error)
{
    return nn_flows_draw_figure(flows, count, (nn_figure){.path = path}, error);
}
