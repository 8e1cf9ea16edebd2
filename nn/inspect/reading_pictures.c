/* Readings as heatmaps, and as the explorer page. */
#include "nn/inspect/reading.h"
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

typedef struct {
    GArray *panels;
    GPtrArray *memory;
} sheet;

/* Its title is "whose: what". Either may be NULL. */
static void add_panel(sheet *s, const char *whose, const char *what, const nn_reading *reading,
                      const float *values)
{
    char *title =
        whose && what ? g_strconcat(whose, ": ", what, NULL) : g_strdup(whose ? whose : what);
    g_ptr_array_add(s->memory, title);
    g_array_append_vals(s->panels, &(nn_heatmap_panel){title, reading->pair, values}, 1);
}

static void add_panels(sheet *s, const char *whose, const nn_reading *reading, bool any_saliency)
{
    for (int i = 0; i < reading->head_count; i++)
        add_panel(s, whose, reading->heads[i].name, reading, reading->heads[i].attention);
    if (reading->attention && !reading->heads)
        add_panel(s, whose, any_saliency ? "attention" : NULL, reading, reading->attention);
    if (reading->saliency) {
        int factor;
        float *values = brightened(reading, &factor);
        g_ptr_array_add(s->memory, values);
        g_autofree char *brighter = g_strdup_printf("saliency × %d", factor);
        add_panel(s, whose, factor > 1 ? brighter : "saliency", reading, values);
    }
}

/* A layer's heads share a row, and saliency stays beside its attention. 0 leaves the choice open.
 */
static int columns_for(nn_reading *const readings[], int count, int panels)
{
    const nn_reading *first = readings[0];
    int heads = 0;
    while (heads < first->head_count && first->heads[heads].layer == first->heads[0].layer)
        heads++;
    if (heads > 1)
        return MIN(heads, 8);
    return panels != 2 * count ? 0 : count > 4 ? 4 : 2;
}

bool nn_readings_draw_figure(nn_reading *const readings[], int count, nn_figure figure,
                             GError **error)
{
    bool saliency = false;
    for (int i = 0; i < count; i++)
        saliency |= readings[i]->saliency != NULL;
    g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(nn_heatmap_panel));
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        g_autofree char *epoch = g_strdup_printf("epoch %d", readings[i]->epoch);
        const char *whose = are_epochs(readings, count) ? epoch : readings[i]->name;
        add_panels(&(sheet){panels, memory}, count > 1 ? whose : NULL, readings[i], saliency);
    }
    g_autofree char *subtitle = subtitle_of(readings, count);
    nn_heatmap heatmap = {.title = readings[0]->sentence,
                          .subtitle = subtitle,
                          .source_axis =
                              nn_is_chinese(readings[0]->sentence) ? "source (Chinese)" : "source",
                          .value_axis = saliency ? "share of the row" : "attention weight",
                          .panels = (nn_heatmap_panel *)panels->data,
                          .panel_count = panels->len,
                          .columns = columns_for(readings, count, panels->len)};
    return nn_heatmap_draw(&heatmap, figure, error);
}

bool nn_readings_draw(nn_reading *const readings[], int count, const char *path, GError **error)
{
    return nn_readings_draw_figure(readings, count, (nn_figure){.path = path}, error);
}

static nn_explorer_view view_of(const nn_reading *reading)
{
    return (nn_explorer_view){.model = reading->name,
                              .epoch = reading->epoch,
                              .pair = reading->pair,
                              .attention = reading->attention,
                              .saliency = reading->saliency,
                              .alternatives = reading->alternatives,
                              .alternative_count = NN_ALTERNATIVES,
                              .beam = reading->tree,
                              .beam_count = reading->tree_size,
                              .translation = reading->translation,
                              .ranking = reading->ranking,
                              .ranking_count = reading->ranking_count,
                              .length_penalty = reading->length_penalty,
                              .heads = reading->heads,
                              .head_count = reading->head_count};
}

bool nn_sentences_write_page(nn_reading *const readings[], int sentences, int each,
                             const char *title, const char *path, GError **error)
{
    g_autofree nn_explorer_view *views = g_new(nn_explorer_view, (size_t)sentences * each);
    g_autofree nn_explorer *all = g_new(nn_explorer, sentences);
    g_auto(GStrv) subtitles = g_new0(char *, sentences + 1);
    for (int i = 0; i < sentences * each; i++)
        views[i] = view_of(readings[i]);
    for (int i = 0; i < sentences; i++) {
        char *subtitle = subtitle_of(readings + i * each, each);
        subtitles[i] = subtitle ? subtitle : g_strdup("");
        all[i] = (nn_explorer){readings[i * each]->sentence, subtitles[i], views + i * each, each};
    }
    return nn_explorer_write_all(all, sentences, title, path, error);
}

bool nn_readings_write_page(nn_reading *const readings[], int count, const char *path,
                            GError **error)
{
    return nn_sentences_write_page(readings, 1, count, NULL, path, error);
}
