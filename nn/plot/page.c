#include "nn/plot/page.h"

#include <stdlib.h>
#include <string.h>

#include "nn/plot/colour.h"
#include "nn/plot/seal.h"

enum { COLOURS = 65 };

static char *replace(const char *text, const char *marker, const char *replacement)
{
    g_auto(GStrv) pieces = g_strsplit(text, marker, -1);
    return g_strjoinv(replacement, pieces);
}

bool nn_page_write(nn_page page, json_t *data, const char *path, GError **error)
{
    json_t *colours = json_array();
    for (int i = 0; i < COLOURS; i++)
        json_array_append_new(colours, json_sprintf("#%06x", nn_colour_of(i / (COLOURS - 1.0F))));
    json_object_set_new(data, "colours", colours);
    char *json = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(7));
    /* Only "</script" and "<!--" mean anything to HTML in there, and both need a "<". */
    g_autofree char *escaped = replace(json, "<", "\\u003c");
    free(json);
    g_autofree char *styled =
        replace((const char *)page.html, "/* STYLE */", (const char *)page.style);
    g_autofree char *scripted = replace(styled, "/* SCRIPTS */", (const char *)page.scripts);
    /* The data goes in last, so that no label is taken for a marker. */
    g_autofree char *whole = replace(scripted, "\"DATA\"", escaped);
    return nn_plot_write_sealed(path, whole, strlen(whole), error);
}
