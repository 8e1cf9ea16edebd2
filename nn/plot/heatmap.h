/* Heatmaps: source tokens are the columns and target tokens the rows. */
#ifndef NN_PLOT_HEATMAP_H
#define NN_PLOT_HEATMAP_H

#include "nn/plot/error.h"
#include "nn/plot/figure.h"
#include "nn/plot/pair.h"

typedef struct {
    const char *title; /* "attention", "epoch 3"; or NULL */
    nn_plot_pair pair;
    const float *values; /* [target_count, source_count] from low to high; NaN is drawn grey */
} nn_heatmap_panel;

typedef struct {
    const char *title, *subtitle; /* either may be NULL */
    const char *source_axis;      /* NULL means "source" */
    const char *target_axis;      /* NULL means "translation" */
    const char *value_axis;       /* beside the colour bar; NULL means "attention weight" */
    const nn_heatmap_panel *panels;
    int panel_count;
    int columns;     /* panels in a row; 0 chooses */
    float low, high; /* the ends of the colour bar; if they are equal, 0 and 1 */
} nn_heatmap;

/* Draws all the panels, which share one colour bar, into one picture. Within
 * NN_PLOT_MAX_PIXELS there is room for about 480 tokens a side, or 30 panels of 60.
 * Chinese labels without a Chinese font are an error: see nn_plot_lacks_package. */
bool nn_heatmap_draw(const nn_heatmap *heatmap, nn_figure figure, GError **error);

/* The same, with a figure that has only a path. */
bool nn_heatmap_write(const nn_heatmap *heatmap, const char *path, GError **error);

#endif
