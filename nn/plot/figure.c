#include "nn/plot/figure.h"

#include <glib.h>

nn_figure_format nn_figure_format_of(nn_figure figure)
{
    g_autofree char *name = g_ascii_strdown(figure.path, -1);
    if (g_str_has_suffix(name, ".svg"))
        return NN_SVG;
    return g_str_has_suffix(name, ".pdf") ? NN_PDF : NN_PNG;
}

double nn_figure_scale(nn_figure figure, double width)
{
    double scale = figure.width > 0 ? figure.width / width : 1;
    if (nn_figure_format_of(figure) == NN_PNG && figure.dots_per_inch > 0)
        scale *= (double)figure.dots_per_inch / NN_PIXELS_PER_INCH;
    return scale;
}
