/* The flags of the commands that draw a heatmap or a chart. */
#ifndef EXAMPLES_CLI_FIGURES_H
#define EXAMPLES_CLI_FIGURES_H

#include "examples/cli/cli.h"
#include "nn/plot/figure.h"

/* For a command's `more_options`. */
void cli_add_figure_options(GArray *options);

/* Whether the path ends in .png, .svg or .pdf. */
bool cli_is_picture(const char *path);

/* The figure that the flags describe, at the path `out`, which may be NULL. Fails if that is no
 * picture, or if a flag could have no effect. With `page_too` it may also be a page. */
bool cli_complete_figure(const cli_call *call, const char *out, bool page_too, nn_figure *figure,
                         GError **error);

/* "a.png" and "2" give "a.2.png", for g_free. */
char *cli_path_with(const char *path, const char *infix);

#endif
