/* nn_scan as ONNX's Scan. That has no shrinking batch: every sentence takes every step, and a
 * sentence keeps its old state wherever it has no token. */
#include "nn/export/convert.h"

typedef const nn_traced_scan *const traced_scans[NN_TRACES];

/* The [batch, steps] grid of the packed rows. */
typedef struct {
    const char *places; /* [tokens]: each row's cell, counted row by row */
    const char *shape;  /* (batch, steps) */
    const char *rows;   /* [steps, batch]: each cell's row; for padding -1, which Gather accepts */
} grid;

static grid grid_of(nn_converter *c, traced_scans scans)
{
    nn_traced_number sizes[2];
    for (int k = 0; k < NN_TRACES; k++) {
        sizes[0].in[k] = scans[k]->inputs.packing->batch;
        sizes[1].in[k] = scans[k]->inputs.packing->steps;
    }
    const char *places = nn_convert(c, NN_TRACED(scans, inputs.packing->places));
    grid g = {NN_ONNX(c->graph, "int(a)", places), nn_sizes_list(c->sizes, 2, sizes), NULL};
    if (!g.shape)
        g.shape = nn_refuse(c, scans[0]->first, "no formula gives the length of a scan");
    g.rows = NN_ONNX(c->graph,
                     "Transpose(Reshape("
                     "ScatterElements(Expand(-1, ReduceProd(b)), a, Range(0, Size(a), 1)), b))",
                     g.places, g.shape);
    return g;
}

static bool same_shapes(nn_traced a, nn_traced b)
{
    bool same = true;
    for (int k = 0; k < NN_TRACES; k++)
        same &= a.in[k] && b.in[k] ? ag_shape_equal(a.in[k]->shape, b.in[k]->shape)
                                   : a.in[k] == b.in[k];
    return same;
}

static void stand_for(nn_converter *c, nn_traced stand_in)
{
    nn_bind(c, stand_in, nn_onnx_input(c->body, NULL, nn_type_of(c, stand_in)));
}

/* The body maps the states, a time's inputs and its grid rows to the new states and the outputs. */
static void convert_step(nn_converter *c, traced_scans scans)
{
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (scans[0]->initial.part[p])
            stand_for(c, NN_TRACED(scans, before.state.part[p]));
    stand_for(c, NN_TRACED(scans, before.input));
    const char *rows =
        nn_onnx_input(c->body, NULL, (nn_onnx_type){NN_ONNX_INT, AG_SHAPE(0), {"batch"}});
    const char *running = NN_ONNX(c->body, "GreaterOrEqual(a, 0)", rows); /* [batch] */

    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (scans[0]->initial.part[p]) {
            nn_traced old = NN_TRACED(scans, before.state.part[p]);
            const char *column =
                nn_onnx_ints(c->body, old.in[0]->shape.rank, (int64_t[AG_MAX_RANK]){-1, 1, 1, 1});
            const char *next = nn_convert(c, NN_TRACED(scans, after.state.part[p]));
            next = NN_ONNX(c->body, "Where(Reshape(a, b), c, d)", running, column, next,
                           nn_convert(c, old));
            nn_onnx_output(c->body, NULL, next, nn_type_of(c, old));
        }
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (scans[0]->after.output.part[p]) {
            nn_traced output = NN_TRACED(scans, after.output.part[p]);
            nn_onnx_output(c->body, NULL, nn_convert(c, output), nn_type_of(c, output));
        }
}

/* Returns the number of outputs. */
static int check_parts(nn_converter *c, traced_scans scans)
{
    int outputs = 0;
    for (int p = 0; p < NN_BUNDLE_SIZE; p++) {
        nn_traced initial = NN_TRACED(scans, initial.part[p]);
        nn_is_present(c, initial);
        if (!same_shapes(initial, NN_TRACED(scans, after.state.part[p])))
            nn_refuse(c, scans[0]->first, "part %d of a scan's state must keep its first shape", p);
        outputs += nn_is_present(c, NN_TRACED(scans, after.output.part[p]));
    }
    for (int k = 0; k < NN_TRACES; k++)
        if (scans[k]->direction != scans[0]->direction)
            nn_refuse(c, scans[0]->first, "a scan's direction changes with the input");
    return outputs;
}

void nn_convert_scan(nn_converter *c, nn_traced x)
{
    const nn_traced_scan *scans[NN_TRACES];
    for (int k = 0; k < NN_TRACES; k++)
        scans[k] = nn_scan_that_made(x.in[k]);
    const int outputs = check_parts(c, scans);
    if (c->error)
        return;

    nn_onnx_graph *graph = c->graph;
    const char *layer = x.in[0]->scope->layer;
    nn_onnx_set_layer(graph, layer);
    nn_onnx_node *node = nn_onnx_node_new(graph, "Scan");
    const grid g = grid_of(c, scans);
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (scans[0]->initial.part[p])
            nn_onnx_add_input(graph, node, nn_convert(c, NN_TRACED(scans, initial.part[p])));
    const char *inputs = nn_convert(c, NN_TRACED(scans, inputs.rows));
    nn_onnx_add_input(graph, node, NN_ONNX(graph, "Gather(a, b)", inputs, g.rows));
    nn_onnx_add_input(graph, node, g.rows);

    /* The step may read the result of an earlier scan, which is then converted in the midst of it.
     */
    const nn_converter outer = *c;
    c->body = nn_onnx_body_new(graph);
    c->in_body = g_hash_table_new(NULL, NULL);
    for (const ag_tensor *y = scans[0]->last; y != scans[0]->first->previous; y = y->previous)
        g_hash_table_add(c->in_body, (void *)y);
    convert_step(c, scans);
    nn_onnx_set_body(graph, node, c->body);
    g_hash_table_unref(c->in_body);
    c->body = outer.body;
    c->in_body = outer.in_body;

    int64_t directions[NN_BUNDLE_SIZE];
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        directions[p] = scans[0]->direction == NN_REVERSE;
    nn_onnx_set_int(graph, node, "num_scan_inputs", 2);
    nn_onnx_set_ints(graph, node, "scan_input_directions", 2, directions);
    if (outputs)
        nn_onnx_set_ints(graph, node, "scan_output_directions", outputs, directions);

    nn_onnx_set_layer(graph, layer);
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (scans[0]->initial.part[p])
            nn_bind(c, NN_TRACED(scans, result.state.part[p]), nn_onnx_add_output(graph, node));
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (scans[0]->after.output.part[p]) { /* [steps, batch, ...], read at (time, sentence) */
            const char *padded = nn_onnx_add_output(graph, node);
            const char *places = NN_ONNX(graph, "Unsqueeze(a, [1])", g.places);
            const char *steps = NN_ONNX(graph, "Gather(a, 1)", g.shape);
            nn_bind(c, NN_TRACED(scans, result.output.part[p]),
                    NN_ONNX(graph, "GatherND(a, Concat(Mod(b, c), Div(b, c), axis=1))", padded,
                            places, steps));
        }
}
