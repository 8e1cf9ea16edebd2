/* Every picture, page and graph ends with a seal: a comment that holds a hash of the rest. It tells
 * a file that may be drawn again from one that somebody else wrote, or has since changed. */
#ifndef NN_PLOT_SEAL_H
#define NN_PLOT_SEAL_H

#include "nn/base/error.h"

/* Writes a PNG, SVG, PDF, HTML or DOT file whole, with its seal. */
bool nn_plot_write_sealed(const char *path, const void *bytes, size_t size, GError **error);

/* Whether the file is just as that function left it. */
bool nn_plot_is_sealed(const char *path);

#endif
