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

bool nn_count_heads(const nn_reading *reading, const nn_model *model, int *layers, int *heads,
                    GError **error)
{
    const nn_reading view = nn_reading_of_piece(reading, 0);
    nn_inspection inspection = nn_inspection_begin(model, &view, NULL);
    for (*layers = *heads = 0; weights_of(*layers); ++*layers)
        *heads = ag_size(weights_of(*layers), 1);
    nn_inspection_end(inspection);
    return *layers > 0 ||
           nn_fail(error, NN_ERROR_USAGE,
                   "%s is no Transformer, so it has no layers or heads of attention to choose",
                   reading->name);
}

static bool check_choice(const nn_reading *reading, const nn_model *model, int layer, int head,
                         GError **error)
{
    int layers, heads;
    if (!nn_count_heads(reading, model, &layers, &heads, error))
        return false;
    if (layer < 0 || layer >= layers || head < NN_MEAN_OF_HEADS || head >= heads)
        return nn_fail(error, NN_ERROR_USAGE, "%s has layers 0 to %d and heads 0 to %d",
                       reading->name, layers - 1, heads - 1);
    return true;
}

nn_reading *nn_reading_of_head(const nn_reading *reading, const nn_translator *translator,
                               const char *prefix, int layer, int head, GError **error)
{
    if (!check_choice(reading, translator->model, layer, head, error))
        return NULL;
    nn_reading *chosen = g_memdup2(reading, sizeof *reading);
    chosen->name = head == NN_MEAN_OF_HEADS
                       ? g_strdup_printf("%slayer %d", prefix, layer)
                       : g_strdup_printf("%slayer %d, head %d", prefix, layer, head);
    const int cells = reading->target.length * reading->source.length;
    chosen->attention = g_new0(float, cells);
    g_ptr_array_ref(chosen->memory);
    g_ptr_array_add(chosen->memory, chosen->name);
    g_ptr_array_add(chosen->memory, chosen->attention);

    for (int piece = 0; piece < reading->piece_count; piece++) {
        const nn_reading view = nn_reading_of_piece(reading, piece);
        const int sources = view.source.length;
        nn_inspection inspection = nn_inspection_begin(translator->model, &view, NULL);
        ag_tensor *weights = weights_of(layer);
        weights = head == NN_MEAN_OF_HEADS
                      ? ag_scale(ag_sum_over(weights, 1), 1.0 / ag_size(weights, 1))
                      : ag_slice(weights, 1, head, head + 1);
        for (int i = 0; i < view.target.length * sources; i++)
            nn_reading_row(reading, chosen->attention, piece, i / sources)[i % sources] =
                ag_value(weights, i);
        nn_inspection_end(inspection);
    }
    return chosen;
}
