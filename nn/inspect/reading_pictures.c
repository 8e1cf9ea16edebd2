/* Readings as heatmaps, and as the explorer page. */
#include "nn/inspect/heads.h"
#include "nn/plot/heatmap.h"
#include "nn/text/normalize.h"

static bool are_epochs(nn_reading *const readings[], int count)
{
    return count > 1 && g_str_equal(readings[0]->name, readings[1]->name) &&
           readings[0]->epoch != readings[1]->epoch;
}

/* The translation, if they all agree on it, and the search that found it. For g_free; or NULL. */
static char *subtitle_of(nn_reading *const readings[], int count)
{
    const char *translation = readings[0]->translation, *search = readings[0]->search;
    for (int i = 1; translation && i < count; i++)
        if (!g_str_equal(readings[i]->translation, translation))
            translation = NULL;
    if (!search)
        return g_strdup(translation);
    return g_strdup_printf("%s%s(search: %s)", translation ? translation : "",
                           translation ? "  " : "", search);
}

/* Saliency is spread more thinly than attention, and would be dark on the same scale. Returns a
 * copy multiplied by the largest whole `factor` that keeps it within 1. */
static float *brightened(const nn_reading *reading, int *factor)
{
    int count = reading->pair.target_count * reading->pair.source_count;
    float *values = g_memdup2(reading->saliency, count * sizeof *values), greatest = 0;
    for (int i = 0; i < count; i++)
        greatest = values[i] > greatest ? values[i] : greatest;
    *factor = greatest > 0 ? MAX(1, (int)(1 / greatest)) : 1;
    for (int i = 0; i < count; i++)
        values[i] *= *factor;
    return values;
}

bool nn_readings_draw_in_rows(nn_reading *const readings[], int count, int columns,
                              const char *path, GError **error)
{
    bool saliency = false;
    for (int i = 0; i < count; i++)
        saliency |= readings[i]->saliency != NULL;
    g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(nn_heatmap_panel));
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 2 * count; i++) {
        const nn_reading *reading = readings[i / 2];
        const float *values = i % 2 ? reading->saliency : reading->attention;
        if (!values)
            continue;
        GString *title = g_string_new(count > 1 ? reading->name : "");
        if (are_epochs(readings, count))
            g_string_printf(title, "epoch %d", reading->epoch);
        if (saliency)
            g_string_append_printf(title, "%s%s", title->len ? ": " : "",
                                   i % 2 ? "saliency" : "attention");
        if (i % 2) {
            int factor;
            values = brightened(reading, &factor);
            g_ptr_array_add(memory, (float *)values);
            if (factor > 1)
                g_string_append_printf(title, " × %d", factor);
        }
        nn_heatmap_panel panel = {title->len ? title->str : NULL, reading->pair, values};
        g_array_append_val(panels, panel);
        g_ptr_array_add(memory, g_string_free(title, FALSE));
    }
    g_autofree char *subtitle = subtitle_of(readings, count);
    nn_heatmap heatmap = {.title = readings[0]->sentence,
                          .subtitle = subtitle,
                          .source_axis =
                              nn_is_chinese(readings[0]->sentence) ? "source (Chinese)" : "source",
                          .value_axis = saliency ? "share of the row" : "attention weight",
                          .panels = (nn_heatmap_panel *)panels->data,
                          .panel_count = panels->len,
                          .columns = columns};
    if (columns == 0 && (int)panels->len == 2 * count) /* saliency stays beside its attention */
        heatmap.columns = count > 4 ? 4 : 2;
    return nn_heatmap_write(&heatmap, path, error);
}

bool nn_readings_draw(nn_reading *const readings[], int count, const char *path, GError **error)
{
    return nn_readings_draw_in_rows(readings, count, 0, path, error);
}

bool nn_readings_write_page(nn_reading *const readings[], int count, const char *path,
                            GError **error)
{
    g_autofree nn_explorer_view *views = g_new(nn_explorer_view, count);
    for (int i = 0; i < count; i++) {
        const nn_reading *reading = readings[i];
        views[i] = (nn_explorer_view){.model = reading->name,
                                      .epoch = reading->epoch,
                                      .pair = reading->pair,
                                      .attention = reading->attention,
                                      .saliency = reading->saliency,
                                      .alternatives = reading->alternatives,
                                      .alternative_count = NN_ALTERNATIVES,
                                      .beam = reading->tree,
                                      .beam_count = reading->tree_size};
    }
    g_autofree char *subtitle = subtitle_of(readings, count);
    nn_explorer page = {readings[0]->sentence, subtitle, views, count};
    return nn_explorer_write(&page, path, error);
}
