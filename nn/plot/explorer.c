/* Puts the views, as JSON, into the page in explorer/, along with its style and scripts. */
#include "nn/plot/explorer.h"

#include "nn/plot/colour.h"
#include "nn/plot/output.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The Makefile turns each file in explorer/ into a list of its bytes. */
static const unsigned char html[] = {
#include "page.html.inc"
    0};
static const unsigned char style[] = {
#include "page.css.inc"
    0};
static const unsigned char scripts[] = {
#include "beam.js.inc"
#include "elements.js.inc"
#include "matrix.js.inc"
#include "sentence.js.inc"
/* Last, because it starts the page. */
#include "page.js.inc"
    0};

enum { COLOURS = 65 };

static json_t *text_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return json_string(valid);
}

/* JSON has no NaN or infinity. Four decimals are more than the page shows. */
static json_t *number_json(float number)
{
    return isfinite(number) ? json_real(round(number * 1e4) / 1e4) : json_null();
}

static json_t *tokens_json(const char *const *tokens, const bool *unknown, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{so sb}", "text", text_json(tokens[i]), "unknown",
                                              unknown && unknown[i]));
    return list;
}

static json_t *glosses_json(const nn_plot_pair *pair)
{
    json_t *list = json_array();
    for (int i = 0; i < pair->gloss_count; i++) {
        nn_plot_gloss gloss = pair->glosses[i];
        json_array_append_new(list, json_pack("{si si so}", "first", gloss.first, "count",
                                              gloss.count, "text", text_json(gloss.text)));
    }
    return list;
}

/* The [target, source] index of each true link. */
static json_t *links_json(const nn_plot_pair *pair)
{
    json_t *list = json_array();
    for (int i = 0; pair->links && i < pair->target_count * pair->source_count; i++)
        if (pair->links[i])
            json_array_append_new(
                list, json_pack("[ii]", i / pair->source_count, i % pair->source_count));
    return list;
}

static json_t *weights_json(const nn_plot_pair *pair, const float *weights)
{
    if (!weights)
        return json_null();
    json_t *rows = json_array();
    for (int target = 0; target < pair->target_count; target++) {
        json_t *row = json_array();
        for (int source = 0; source < pair->source_count; source++)
            json_array_append_new(row, number_json(weights[target * pair->source_count + source]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *alternatives_json(const nn_explorer_view *view)
{
    json_t *rows = json_array();
    for (int target = 0; target < view->pair.target_count; target++) {
        json_t *row = json_array();
        for (int i = 0; view->alternatives && i < view->alternative_count; i++) {
            nn_explorer_alternative other =
                view->alternatives[target * view->alternative_count + i];
            if (other.token)
                json_array_append_new(row,
                                      json_pack("{so so}", "text", text_json(other.token),
                                                "probability", number_json(other.probability)));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *beam_json(const nn_explorer_view *view)
{
    json_t *list = json_array();
    for (int i = 0; view->beam && i < view->beam_count; i++) {
        nn_explorer_node node = view->beam[i];
        json_array_append_new(list, json_pack("{si so so sb sb sb}", "parent", node.parent, "text",
                                              text_json(node.token), "score",
                                              number_json(node.log_probability), "kept", node.kept,
                                              "finished", node.finished, "winning", node.winning));
    }
    return list;
}

static json_t *view_json(const nn_explorer_view *view)
{
    const nn_plot_pair *pair = &view->pair;
    json_t *object = json_pack("{so si}", "model", text_json(view->model), "epoch", view->epoch);
    json_object_set_new(object, "source",
                        tokens_json(pair->source, pair->source_unknown, pair->source_count));
    json_object_set_new(object, "target",
                        tokens_json(pair->target, pair->target_unknown, pair->target_count));
    json_object_set_new(object, "glosses", glosses_json(pair));
    json_object_set_new(object, "links", links_json(pair));
    json_object_set_new(object, "attention", weights_json(pair, view->attention));
    json_object_set_new(object, "saliency", weights_json(pair, view->saliency));
    json_object_set_new(object, "alternatives", alternatives_json(view));
    json_object_set_new(object, "beam", beam_json(view));
    return object;
}

static char *replace(const char *text, const char *marker, const char *replacement)
{
    g_auto(GStrv) pieces = g_strsplit(text, marker, -1);
    return g_strjoinv(replacement, pieces);
}

/* The JSON text, fit to stand inside a <script> element. */
static char *explorer_json(const nn_explorer *explorer)
{
    json_t *views = json_array(), *colours = json_array();
    for (int i = 0; i < explorer->view_count; i++)
        json_array_append_new(views, view_json(&explorer->views[i]));
    for (int i = 0; i < COLOURS; i++)
        json_array_append_new(colours, json_sprintf("#%06x", nn_colour_of(i / (COLOURS - 1.0F))));
    json_t *root = json_pack("{so so so so}", "title", text_json(explorer->title), "subtitle",
                             text_json(explorer->subtitle), "colours", colours, "views", views);
    char *json = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(7));
    json_decref(root);
    /* Only "</script" and "<!--" mean anything to HTML in there, and both need a "<". */
    char *escaped = replace(json, "<", "\\u003c");
    free(json);
    return escaped;
}

static bool check_view(const nn_explorer *explorer, int index, GError **error)
{
    const nn_explorer_view *view = &explorer->views[index];
    for (const nn_explorer_view *other = explorer->views; other < view; other++)
        if (g_strcmp0(other->model, view->model) == 0 && other->epoch == view->epoch)
            return nn_fail(error, NN_ERROR_DATA, "two views are both \"%s\" at epoch %d",
                           view->model ? view->model : "", view->epoch);
    for (int i = 0; view->beam && i < view->beam_count; i++)
        if (view->beam[i].parent < -1 || view->beam[i].parent >= i)
            return nn_fail(error, NN_ERROR_DATA,
                           "the parent of beam node %d is %d, not an earlier node", i,
                           view->beam[i].parent);
    return nn_plot_pair_check(&view->pair, error);
}

bool nn_explorer_write(const nn_explorer *explorer, const char *path, GError **error)
{
    if (explorer->view_count < 1)
        return nn_fail(error, NN_ERROR_DATA, "the explorer needs at least one view");
    for (int i = 0; i < explorer->view_count; i++)
        if (!check_view(explorer, i, error))
            return false;
    g_autofree char *json = explorer_json(explorer);
    g_autofree char *styled = replace((const char *)html, "/* STYLE */", (const char *)style);
    g_autofree char *scripted = replace(styled, "/* SCRIPTS */", (const char *)scripts);
    /* The data goes in last, so that no label is taken for a marker. */
    g_autofree char *page = replace(scripted, "\"DATA\"", json);
    return nn_plot_write_sealed(path, page, strlen(page), error);
}
