#include "nn/inspect/heads.h"

#include "autograd/inspect/paths.h"
#include "nn/inspect/inspection.h"

/* [1, heads, target, source], from the tape; or NULL if the model has no such layer. */
static ag_tensor *weights_of(int layer)
{
    g_autofree char *path = g_strdup_printf("decoder/layer %d/cross/weights", layer);
    ag_tensor *weights = ag_find(path);
    return weights && weights->shape.rank == 4 ? weights : NULL;
}

/* Gives the reading its list of heads, with zeros for their attention. */
static bool list_heads(nn_reading *reading, int layer, int head, GError **error)
{
    int layers = 0, heads = 0;
    for (; weights_of(layers); layers++)
        heads = ag_size(weights_of(layers), 1);
    if (layers == 0)
        return nn_fail(error, NN_ERROR_USAGE,
                       "%s is no Transformer, so it has no layers or heads of attention to choose",
                       reading->name);
    if (layer < NN_EVERY || layer >= layers || head < NN_EVERY || head >= heads)
        return nn_fail(error, NN_ERROR_USAGE, "%s has layers 0 to %d and heads 0 to %d",
                       reading->name, layers - 1, heads - 1);

    const int each = head == NN_EVERY ? heads : 1;
    reading->head_count = each * (layer == NN_EVERY ? layers : 1);
    reading->heads = g_new(nn_explorer_head, reading->head_count);
    g_ptr_array_add(reading->memory, reading->heads);
    for (int i = 0; i < reading->head_count; i++) {
        int l = layer == NN_EVERY ? i / each : layer == NN_TOP_LAYER ? layers - 1 : layer;
        int h = head == NN_EVERY ? i % each : head;
        char *name = h == NN_MEAN_OF_HEADS ? g_strdup_printf("layer %d", l)
                                           : g_strdup_printf("layer %d, head %d", l, h);
        float *attention = g_new0(float, (size_t)reading->target.length * reading->source.length);
        g_ptr_array_add(reading->memory, name);
        g_ptr_array_add(reading->memory, attention);
        reading->heads[i] = (nn_explorer_head){name, l, h, attention};
    }
    return true;
}

static void copy_weights(const nn_reading *reading, int piece, const nn_explorer_head *chosen)
{
    ag_tensor *weights = weights_of(chosen->layer);
    weights = chosen->head == NN_MEAN_OF_HEADS
                  ? ag_scale(ag_sum_over(weights, 1), 1.0 / ag_size(weights, 1))
                  : ag_slice(weights, 1, chosen->head, chosen->head + 1);
    const int sources = reading->pieces[piece].source.length;
    for (int i = 0; i < reading->pieces[piece].target.length * sources; i++)
        nn_reading_row(reading, chosen->attention, piece, i / sources)[i % sources] =
            ag_value(weights, i);
}

bool nn_reading_add_heads(nn_reading *reading, const nn_model *model, int layer, int head,
                          GError **error)
{
    bool well = true;
    for (int piece = 0; well && piece < reading->piece_count; piece++) {
        const nn_reading view = nn_reading_of_piece(reading, piece);
        nn_inspection inspection = nn_inspection_begin(model, &view, NULL);
        well = piece > 0 || list_heads(reading, layer, head, error);
        for (int i = 0; well && i < reading->head_count; i++)
            copy_weights(reading, piece, &reading->heads[i]);
        nn_inspection_end(inspection);
    }
    return well;
}
