/* Graphs, drawn by Graphviz. */
#ifndef NN_PLOT_GRAPH_H
#define NN_PLOT_GRAPH_H

#include "nn/plot/error.h"

/* Draws the text `dot` as NAME.png, .svg or .pdf, or saves it as NAME.dot, which needs no Graphviz.
 * It writes no file but `path`. If Graphviz is missing, see nn_plot_lacks_package. */
bool nn_graph_write(const char *dot, const char *path, GError **error);

#endif
