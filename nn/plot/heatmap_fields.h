/* What a heatmap shows. The functions that draw one are in heatmap.h. */
#ifndef NN_PLOT_HEATMAP_FIELDS_H
#define NN_PLOT_HEATMAP_FIELDS_H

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

#endif
