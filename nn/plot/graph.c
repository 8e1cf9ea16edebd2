#include "nn/plot/graph.h"

#include "nn/plot/output.h"

#include <string.h>

bool nn_graph_write(const char *dot, const char *path, GError **error)
{
    const char *extension = strrchr(path, '.');
    g_autofree char *format = g_ascii_strdown(extension ? extension + 1 : "", -1);
    if (g_str_equal(format, "dot"))
        return nn_plot_write_sealed(path, dot, strlen(dot), error);
    if (!g_strv_contains((const char *[]){"png", "svg", "pdf", NULL}, format))
        return nn_fail(error, NN_ERROR_USAGE,
                       "%s: a graph's name must end in .png, .svg, .pdf or .dot", path);
    g_autofree char *option = g_strconcat("-T", format, NULL);
    return nn_plot_save_from_program(path, "graphviz", "dot", option, dot, error);
}
