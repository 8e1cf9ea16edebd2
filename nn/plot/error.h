/* Why a picture cannot be drawn: it is too large, or it needs a package that is not installed. */
#ifndef NN_PLOT_ERROR_H
#define NN_PLOT_ERROR_H

#include "nn/base/error.h"

/* A heatmap or chart that would be wider or taller than this is refused. */
enum { NN_PLOT_MAX_PIXELS = 8192 };

/* Fails past that limit, with the advice to draw fewer `things`. */
bool nn_plot_check_size(double width, double height, const char *things, GError **error);

/* True if a picture failed only because gnuplot, Graphviz or a Chinese font is not installed.
 * The message names the package. A caller with other work to do prints it and carries on. */
bool nn_plot_lacks_package(const GError *error);

/* Sets that error, with the package's names in apt and Homebrew, and returns false. */
bool nn_plot_fail_for_package(GError **error, const char *needed, const char *apt,
                              const char *brew);

#endif
