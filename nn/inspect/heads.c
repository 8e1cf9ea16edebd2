#include "nn/inspect/heads.h"

#include "autograd/inspect/paths.h"
#include "nn/inspect/inspection.h"

static bool check_choice(const nn_reading *reading, const nn_settings *settings, int layer,
                         int head, GError **error)
{
    if (!g_str_equal(settings->architecture, "transformer"))
        return nn_fail(error, NN_ERROR_USAGE,
                       "%s is no Transformer, so it has no layers or heads of attention to choose",
                       reading->name);
    if (layer < 0 || layer >= settings->layers || head < NN_MEAN_OF_HEADS ||
        head >= settings->heads)
        return nn_fail(error, NN_ERROR_USAGE, "%s has layers 0 to %d and heads 0 to %d",
                       reading->name, settings->layers - 1, settings->heads - 1);
    return true;
}

nn_reading *nn_reading_of_head(const nn_reading *reading, const nn_translator *translator,
                               const char *prefix, int layer, int head, GError **error)
{
    if (!check_choice(reading, &translator->settings, layer, head, error))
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

    g_autofree char *path = g_strdup_printf("decoder/layer %d/cross/weights", layer);
    for (int part = 0; part < reading->part_count; part++) {
        const nn_reading view = nn_reading_of_part(reading, part);
        const int sources = view.source.length;
        nn_inspection inspection = nn_inspection_begin(translator->model, &view, NULL);
        ag_tensor *weights = ag_find(path); /* [1, heads, target, source] */
        weights = head == NN_MEAN_OF_HEADS
                      ? ag_scale(ag_sum_over(weights, 1), 1.0 / ag_size(weights, 1))
                      : ag_slice(weights, 1, head, head + 1);
        for (int i = 0; i < view.target.length * sources; i++)
            nn_reading_row(reading, chosen->attention, part, i / sources)[i % sources] =
                ag_value(weights, i);
        nn_inspection_end(inspection);
    }
    return chosen;
}
