/* Where a heatmap or a chart goes, and how it should look there. */
#ifndef NN_PLOT_FIGURE_H
#define NN_PLOT_FIGURE_H

#include <stdbool.h>

enum { NN_PIXELS_PER_INCH = 96, NN_POINTS_PER_INCH = 72 };

/* All but the path may be left out. */
typedef struct {
    const char *path;  /* NAME.svg or NAME.pdf; any other name gets a PNG */
    const char *title; /* in place of the picture's own; "" leaves it without one */
    double width;      /* in pixels, 96 to the inch. The whole picture is scaled to it. */
    int dots_per_inch; /* of a PNG, for more than one dot to each of those pixels */
    bool grey;         /* for print: no colour, and more ink for a larger value */
} nn_figure;

typedef enum { NN_PNG, NN_SVG, NN_PDF } nn_figure_format;

nn_figure_format nn_figure_format_of(nn_figure figure);

/* What to multiply the lengths of a picture of that width by. */
double nn_figure_scale(nn_figure figure, double width);

#endif
