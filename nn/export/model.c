/* The two graphs of a model: what encode does, and what one step does. */
#include "nn/export/export.h"

#include "nn/base/file.h"
#include "nn/base/folder.h"
#include "nn/export/convert.h"

typedef const nn_trace *const all_traces[NN_TRACES];

static nn_converter converter_new(const char *name, all_traces traces)
{
    nn_traced_number batch, source;
    for (int k = 0; k < NN_TRACES; k++) {
        batch.in[k] = traces[k]->source.packing->batch;
        source.in[k] = traces[k]->source.packing->steps;
    }
    nn_converter c = nn_converter_new(name, batch, source);
    nn_onnx_set_layer(c.graph, name);
    return c;
}

/* `part` is its number in a bundle, or -1. */
static const char *name_of(nn_converter *c, const char *name, int part)
{
    return part < 0 ? name : nn_onnx_text(c->graph, "%s_%d", name, part);
}

static void add_input(nn_converter *c, const char *name, int part, nn_traced x)
{
    if (nn_is_present(c, x))
        nn_bind(c, x, nn_onnx_input(c->graph, name_of(c, name, part), nn_type_of(c, x)));
}

static void add_output(nn_converter *c, const char *name, int part, nn_traced x)
{
    if (nn_is_present(c, x))
        nn_onnx_output(c->graph, name_of(c, name, part), nn_convert(c, x), nn_type_of(c, x));
}

/* nn_pack in ONNX's operators: the places [tokens] of the real ones among ids [batch, source], in
 * the same order, by time and then by length. TopK keeps ties in order, as nn_pack does. */
static const char *pack(nn_onnx_graph *graph, const char *ids, const char *lengths)
{
    nn_onnx_node *sort = nn_onnx_node_new(graph, "TopK");
    nn_onnx_add_input(graph, sort, lengths);
    nn_onnx_add_input(graph, sort, NN_ONNX(graph, "Shape(a)", lengths));
    const char *sorted = nn_onnx_add_output(graph, sort), *order = nn_onnx_add_output(graph, sort);
    const char *steps = NN_ONNX(graph, "Gather(Shape(a), 1)", ids);
    const char *times = NN_ONNX(graph, "Unsqueeze(Range(0, a, 1), [1])", steps); /* [source, 1] */
    return NN_ONNX(graph, "Compress(Add(Mul(a, b), c), Reshape(Less(c, d), [-1]))", order, steps,
                   times, sorted);
}

static GBytes *encoder_file(all_traces traces, GError **error)
{
    nn_converter c = converter_new("encoder", traces);
    const char *ids = nn_onnx_input(
        c.graph, "source", (nn_onnx_type){NN_ONNX_INT, AG_SHAPE(0, 0), {"batch", "source"}});
    const char *lengths =
        nn_onnx_input(c.graph, "lengths", (nn_onnx_type){NN_ONNX_INT, AG_SHAPE(0), {"batch"}});
    nn_sizes_learn(c.sizes, NN_TRACED(traces, padded_source), ids);
    const char *places = pack(c.graph, ids, lengths);
    nn_bind(&c, NN_TRACED(traces, source.packing->places), NN_ONNX(c.graph, "float(a)", places));
    nn_bind(&c, NN_TRACED(traces, source.rows),
            NN_ONNX(c.graph, "float(Gather(Reshape(a, [-1]), b))", ids, places));

    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        add_output(&c, "memory", p, NN_TRACED(traces, start.memory.part[p]));
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        add_output(&c, "state", p, NN_TRACED(traces, start.state.part[p]));
    return nn_converter_finish(&c, error);
}

static GBytes *decoder_file(all_traces traces, GError **error)
{
    nn_converter c = converter_new("decoder", traces);
    const char *previous =
        nn_onnx_input(c.graph, "previous", (nn_onnx_type){NN_ONNX_INT, AG_SHAPE(0), {"batch"}});
    nn_bind(&c, NN_TRACED(traces, previous), NN_ONNX(c.graph, "float(a)", previous));
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        add_input(&c, "memory", p, NN_TRACED(traces, before.memory.part[p]));
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        add_input(&c, "state", p, NN_TRACED(traces, before.state.part[p]));

    add_output(&c, "logits", -1, NN_TRACED(traces, prediction.logits));
    add_output(&c, "attention", -1, NN_TRACED(traces, prediction.attention));
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        add_output(&c, "next_state", p, NN_TRACED(traces, after.state.part[p]));
    return nn_converter_finish(&c, error);
}

static bool write_file(const char *folder, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return nn_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static bool write_graphs(const void *data, const char *folder, GError **error)
{
    GBytes *const *graphs = data;
    return write_file(folder, "encoder.onnx", graphs[0], error) &&
           write_file(folder, "decoder.onnx", graphs[1], error);
}

bool nn_export_model(const nn_model *model, int source_vocabulary, int target_vocabulary,
                     const char *folder, GError **error)
{
    for (int i = 0; i < model->parameters.count; i++)
        if (ag_int8_scales(model->parameters.tensors[i], NULL))
            return nn_fail(error, NN_ERROR_DATA,
                           "the model is int8: export the model that it was quantized from, and "
                           "quantize that with your runtime's tools");

    ag_mark mark = ag_tape_mark();
    nn_trace storage[NN_TRACES];
    nn_trace_model(model, source_vocabulary, target_vocabulary, storage);
    const nn_trace *traces[NN_TRACES];
    for (int k = 0; k < NN_TRACES; k++)
        traces[k] = &storage[k];
    g_autoptr(GBytes) encoder = encoder_file(traces, error);
    g_autoptr(GBytes) decoder = encoder ? decoder_file(traces, error) : NULL;
    ag_tape_rewind(mark, NULL, 0);

    return decoder &&
           nn_folder_write(folder, write_graphs, (GBytes *[]){encoder, decoder}, NULL, error);
}
