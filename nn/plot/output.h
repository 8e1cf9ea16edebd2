/* How pictures reach the disk. Used only inside nn/plot. */
#ifndef NN_PLOT_OUTPUT_H
#define NN_PLOT_OUTPUT_H

#include "nn/plot/error.h"
#include "nn/plot/figure.h"
#include "nn/plot/seal.h"

#include <cairo.h>

/* Saves the part `paper` of a recording surface, on white. */
bool nn_plot_save_recording(nn_figure figure, cairo_surface_t *recording, cairo_rectangle_t paper,
                            GError **error);

/* Runs `program option` with no shell, gives it the text `input` to read, and saves what it prints
 * as `path`. `package` is what to install if the program is missing. */
bool nn_plot_save_from_program(const char *path, const char *package, const char *program,
                               const char *option, const char *input, GError **error);

#endif
