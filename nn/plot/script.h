/* A gnuplot script in the making, in which users' text stays text. Used only inside nn/plot. */
#ifndef NN_PLOT_SCRIPT_H
#define NN_PLOT_SCRIPT_H

#include "nn/plot/pen.h"

typedef struct {
    GString *text;
    nn_pen pen;
} nn_script;

/* Appends commands, as printf would. Users' text and fractions go through the next two. */
void nn_script_add(nn_script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends `before`, and then `value` with a decimal point, whatever the locale. */
void nn_script_number(nn_script *script, const char *before, double value);

/* Appends `before`, and then any bytes as a quoted string. NULL is empty, and text that is wider
 * than `room` pixels loses its middle. */
void nn_script_string(nn_script *script, const char *before, const char *text, double room);

/* In pixels, at the script's usual font size. NULL has no width. */
double nn_script_text_width(nn_script *script, const char *text);

#endif
