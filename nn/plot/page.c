#include "nn/plot/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "nn/plot/seal.h"

json_t *nn_page_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return json_string(valid);
}

json_t *nn_page_number(double number)
{
    if (fabs(number) < 0.5e-4) /* most of a heatmap; an integer is shorter, and quicker to print */
        return json_integer(0);
    return isfinite(number) ? json_real(round(number * 1e4) / 1e4) : json_null();
}

static char *replace(const char *text, const char *marker, const char *replacement)
{
    g_auto(GStrv) between = g_strsplit(text, marker, -1);
    return g_strjoinv(replacement, between);
}

bool nn_page_write(const char *html, const char *style, const char *scripts, json_t *data,
                   const char *path, GError **error)
{
    char *json = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(7));
    json_decref(data);
    /* Only "</script" and "<!--" mean anything to HTML in there, and both need a "<". */
    g_autofree char *escaped = replace(json, "<", "\\u003c");
    free(json);
    g_autofree char *styled = replace(html, "/* STYLE */", style);
    g_autofree char *scripted = replace(styled, "/* SCRIPTS */", scripts);
    /* The data goes in last, so that no label is taken for a marker. */
    g_autofree char *page = replace(scripted, "\"DATA\"", escaped);
    return nn_plot_write_sealed(path, page, strlen(page), error);
}
