/* Traces as heatmaps: the tokens are the columns, and the units the rows. */
#include <math.h>
#include <stdlib.h>

#include "nn/inspect/trace.h"
#include "nn/plot/heatmap.h"

typedef struct {
    int unit;
    double variance;
} spread;

static int more_varied_first(const void *a, const void *b)
{
    const spread *first = a, *second = b;
    int order = (first->variance < second->variance) - (first->variance > second->variance);
    return order ? order : first->unit - second->unit;
}

static int by_number(const void *a, const void *b)
{
    return ((const spread *)a)->unit - ((const spread *)b)->unit;
}

/* The `count` units that vary most along the sentence, in order of their numbers. For g_free. */
static spread *most_varied(const nn_trace *trace, int count)
{
    spread *units = g_new(spread, trace->units);
    for (int u = 0; u < trace->units; u++) {
        double sum = 0, squares = 0, tokens = 0;
        for (int t = 0; t < trace->tokens; t++) {
            double value = trace->values[(size_t)t * trace->units + u];
            if (isfinite(value))
                sum += value, squares += value * value, tokens++;
        }
        units[u] = (spread){u, tokens ? squares / tokens - pow(sum / tokens, 2) : 0};
    }
    qsort(units, trace->units, sizeof *units, more_varied_first);
    qsort(units, count, sizeof *units, by_number);
    return units;
}

static void *keep(GPtrArray *memory, void *data)
{
    g_ptr_array_add(memory, data);
    return data;
}

static nn_heatmap_panel panel_of(const nn_trace *trace, int most, bool named, GPtrArray *memory)
{
    const int shown = MIN(most, trace->units), tokens = trace->tokens;
    g_autofree spread *units = most_varied(trace, shown);
    const char **rows = keep(memory, g_new(const char *, 1 + shown));
    float *values = keep(memory, g_new(float, (size_t)(1 + shown) * tokens));
    rows[0] = keep(memory, g_strdup_printf("mean of %d", trace->units));
    for (int t = 0; t < tokens; t++)
        values[t] = nn_trace_summarize(trace, t).mean;
    for (int i = 0; i < shown; i++) {
        rows[1 + i] = keep(memory, g_strdup_printf("%d", units[i].unit));
        for (int t = 0; t < tokens; t++)
            values[(1 + i) * tokens + t] = trace->values[(size_t)t * trace->units + units[i].unit];
    }

    const nn_plot_pair *read = &trace->reading->pair;
    nn_plot_pair pair = {.source = read->target,
                         .source_count = tokens,
                         .source_unknown = read->target_unknown,
                         .target = rows,
                         .target_count = 1 + shown};
    if (trace->side == NN_SOURCE) {
        pair.source = read->source;
        pair.source_unknown = read->source_unknown;
        pair.hidden = read->hidden;
        pair.glosses = read->glosses;
        pair.gloss_count = read->gloss_count;
    }
    char *title =
        g_strconcat(named ? trace->reading->name : "", named ? ": " : "", trace->path, NULL);
    return (nn_heatmap_panel){keep(memory, title), pair, values};
}

/* A gate gets the range from 0 to 1, and a tensor with both signs one with 0 in the middle. */
static void choose_range(nn_heatmap *heatmap)
{
    float least = 0, reach = 1;
    for (const nn_heatmap_panel *p = heatmap->panels; p < heatmap->panels + heatmap->panel_count;
         p++)
        for (int i = 0; i < p->pair.source_count * p->pair.target_count; i++)
            if (isfinite(p->values[i])) {
                least = fminf(least, p->values[i]);
                reach = fmaxf(reach, ceilf(fabsf(p->values[i])));
            }
    heatmap->low = least < 0 ? -reach : 0;
    heatmap->high = reach;
}

bool nn_traces_draw(nn_trace *const traces[], int count, int units, nn_figure figure,
                    GError **error)
{
    if (count < 1)
        return nn_fail(error, NN_ERROR_DATA, "nothing to draw: no trace");
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    nn_heatmap_panel *panels = keep(memory, g_new(nn_heatmap_panel, count));
    bool left_out = false;
    for (int i = 0; i < count; i++) {
        panels[i] =
            panel_of(traces[i], units, traces[0]->reading != traces[count - 1]->reading, memory);
        left_out |= units > 0 && traces[i]->units > units;
    }
    g_autofree char *note =
        g_strdup_printf("The %d units that vary most along the sentence", units);
    nn_heatmap heatmap = {.title = traces[0]->reading->sentence,
                          .subtitle = left_out ? note : NULL,
                          .source_axis = "token",
                          .target_axis = "unit",
                          .value_axis = "value",
                          .panels = panels,
                          .panel_count = count};
    choose_range(&heatmap);
    return nn_heatmap_draw(&heatmap, figure, error);
}
