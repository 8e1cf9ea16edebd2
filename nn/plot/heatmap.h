/* Heatmaps: source tokens are the columns and target tokens the rows. */
#ifndef NN_PLOT_HEATMAP_H
#define NN_PLOT_HEATMAP_H

#include "nn/plot/error.h"
#include "nn/plot/figure.h"
#include "nn/plot/heatmap_fields.h"

/* Draws all the panels, which share one colour bar, into one picture. Within
 * NN_PLOT_MAX_PIXELS there is room for about 480 tokens a side, or 30 panels of 60.
 * Chinese labels without a Chinese font are an error: see nn_plot_lacks_package. */
bool nn_heatmap_draw(const nn_heatmap *heatmap, nn_figure figure, GError **error);

/* The same, with a figure that has only a path. */
bool nn_heatmap_write(const nn_heatmap *heatmap, const char *path, GError **error);

#endif
