/* Line and bar charts, drawn by gnuplot. */
#ifndef NN_PLOT_CHART_H
#define NN_PLOT_CHART_H

#include "nn/plot/error.h"
#include "nn/plot/figure.h"

typedef struct {
    const char *name;    /* in the legend, where equal names share a colour; or NULL */
    const float *values; /* [count]; NaN, infinity and, on a log scale, zero leave a gap */
    const float *x;      /* [count], for lines; NULL means 1, 2, 3, ... */
    int count;
} nn_chart_series;

typedef struct {
    const char *title;      /* any of these three may be NULL */
    const char *x_axis;     /* "epoch"; for bars, what the labels are: "layer" */
    const char *value_axis; /* "loss" */
    const nn_chart_series *series;
    int series_count;
    bool log_scale; /* of the values */
    /* NULL draws lines. Otherwise horizontal bars, top to bottom: a group for each label with a
     * bar from each series. Every series then has as many values as there are labels. */
    const char *const *bar_labels;
} nn_chart;

/* Draws the charts side by side, in rows if there are more than three or the figure is narrow.
 * It writes no other file. If gnuplot is missing, see nn_plot_lacks_package. */
bool nn_charts_draw(const nn_chart *charts, int count, nn_figure figure, GError **error);

/* The same, with a figure that has only a path. */
bool nn_charts_write(const nn_chart *charts, int count, const char *path, GError **error);

#endif
