/* One panel of a heatmap: its cells and their labels. Used only inside nn/plot. */
#ifndef NN_PLOT_PANEL_H
#define NN_PLOT_PANEL_H

#include "nn/plot/heatmap_fields.h"
#include "nn/plot/pen.h"

/* Draws cells of `cell` pixels with the first one's corner at (0, 0). Labels go above and to the
 * left, at negative coordinates. The title is left to the caller, which lines titles up. */
void nn_panel_draw(nn_pen *pen, cairo_t *cairo, const nn_heatmap *heatmap,
                   const nn_heatmap_panel *panel, int cell);

/* A box in the colour of a value from 0 to 1. */
void nn_panel_fill(const nn_pen *pen, cairo_t *cairo, cairo_rectangle_t box, float value);

/* The marks, which the legend draws too: a true link's ring, centred on (x, y) ... */
void nn_panel_mark_link(const nn_pen *pen, cairo_t *cairo, double x, double y, int cell);

/* ... and the bar between an unknown token and its cells. */
void nn_panel_mark_unknown(const nn_pen *pen, cairo_t *cairo, double x, double y, double width,
                           double height);

#endif
