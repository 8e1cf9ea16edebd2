/* Puts the views, as JSON, into the page in explorer/, along with its style and scripts. */
#include "nn/plot/explorer.h"

#include "nn/plot/colour.h"
#include "nn/plot/page.h"

static const unsigned char html[] = {
#embed "explorer/page.html" suffix(, )
    0};
static const unsigned char style[] = {
#embed "explorer/page.css" suffix(, )
    0};
static const unsigned char scripts[] = {
#embed "explorer/beam.js" suffix(, )
#embed "explorer/card.js" suffix(, )
#embed "explorer/elements.js" suffix(, )
#embed "explorer/heads.js" suffix(, )
#embed "explorer/matrix.js" suffix(, )
#embed "explorer/ranking.js" suffix(, )
#embed "explorer/sentence.js" suffix(, )
/* Last, because it starts the page. */
#embed "explorer/page.js" suffix(, )
    0};

enum { COLOURS = 65 };

static json_t *tokens_json(const char *const *tokens, int count, const bool *unknown,
                           const bool *hidden, int forced)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{so sb sb sb}", "text", nn_page_text(tokens[i]),
                                              "unknown", unknown && unknown[i], "hidden",
                                              hidden && hidden[i], "forced", i < forced));
    return list;
}

static json_t *glosses_json(const nn_plot_pair *pair)
{
    json_t *list = json_array();
    for (int i = 0; i < pair->gloss_count; i++) {
        nn_plot_gloss gloss = pair->glosses[i];
        json_array_append_new(list, json_pack("{si si so}", "first", gloss.first, "count",
                                              gloss.count, "text", nn_page_text(gloss.text)));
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
            json_array_append_new(row,
                                  nn_page_number(weights[target * pair->source_count + source]));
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
                                      json_pack("{so so}", "text", nn_page_text(other.token),
                                                "probability", nn_page_number(other.probability)));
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
        json_array_append_new(list, json_pack("{si so so sb sb sb si}", "parent", node.parent,
                                              "text", nn_page_text(node.token), "logProbability",
                                              nn_page_number(node.log_probability), "kept",
                                              node.kept, "finished", node.finished, "winning",
                                              node.winning, "piece", node.piece));
    }
    return list;
}

static json_t *ranking_json(const nn_explorer_view *view)
{
    json_t *list = json_array();
    for (int i = 0; view->ranking && i < view->ranking_count; i++) {
        nn_explorer_result result = view->ranking[i];
        json_array_append_new(list, json_pack("{si so so so so si}", "node", result.node,
                                              "byLength", nn_page_number(result.by_length),
                                              "coverage", nn_page_number(result.coverage), "review",
                                              nn_page_number(result.review), "score",
                                              nn_page_number(result.score), "tokensCut",
                                              result.tokens_cut));
    }
    return list;
}

static json_t *heads_json(const nn_explorer_view *view)
{
    json_t *list = json_array();
    for (int i = 0; view->heads && i < view->head_count; i++) {
        nn_explorer_head head = view->heads[i];
        json_array_append_new(list, json_pack("{so si so}", "name", nn_page_text(head.name),
                                              "layer", head.layer, "attention",
                                              weights_json(&view->pair, head.attention)));
    }
    return list;
}

static json_t *view_json(const nn_explorer_view *view)
{
    const nn_plot_pair *pair = &view->pair;
    json_t *object = json_pack("{so si so so}", "model", nn_page_text(view->model), "epoch",
                               view->epoch, "translation", nn_page_text(view->translation),
                               "lengthPenalty", nn_page_number(view->length_penalty));
    json_object_set_new(
        object, "source",
        tokens_json(pair->source, pair->source_count, pair->source_unknown, pair->hidden, 0));
    json_object_set_new(object, "target",
                        tokens_json(pair->target, pair->target_count, pair->target_unknown, NULL,
                                    pair->forced_count));
    json_object_set_new(object, "glosses", glosses_json(pair));
    json_object_set_new(object, "links", links_json(pair));
    json_object_set_new(object, "attention", weights_json(pair, view->attention));
    json_object_set_new(object, "saliency", weights_json(pair, view->saliency));
    json_object_set_new(object, "alternatives", alternatives_json(view));
    json_object_set_new(object, "beam", beam_json(view));
    json_object_set_new(object, "ranking", ranking_json(view));
    json_object_set_new(object, "heads", heads_json(view));
    return object;
}

static json_t *sentence_json(const nn_explorer *explorer)
{
    json_t *views = json_array();
    for (int i = 0; i < explorer->view_count; i++)
        json_array_append_new(views, view_json(&explorer->views[i]));
    return json_pack("{so so so}", "title", nn_page_text(explorer->title), "subtitle",
                     nn_page_text(explorer->subtitle), "views", views);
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
    for (int i = 0; view->ranking && i < view->ranking_count; i++)
        if (!view->beam || view->ranking[i].node < 0 || view->ranking[i].node >= view->beam_count)
            return nn_fail(error, NN_ERROR_DATA, "result %d ends at no node of the beam", i);
    return nn_plot_pair_check(&view->pair, error);
}

static bool check_sentence(const nn_explorer *explorer, GError **error)
{
    for (int i = 0; i < explorer->view_count; i++)
        if (!check_view(explorer, i, error))
            return false;
    return explorer->view_count > 0 ||
           nn_fail(error, NN_ERROR_DATA, "the explorer needs at least one view");
}

bool nn_explorer_write_all(const nn_explorer sentences[], int count, const char *heading,
                           const char *path, GError **error)
{
    if (count < 1)
        return nn_fail(error, NN_ERROR_DATA, "the explorer needs at least one sentence");
    for (int i = 0; i < count; i++)
        if (!check_sentence(&sentences[i], error))
            return false;
    json_t *list = json_array(), *colours = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, sentence_json(&sentences[i]));
    for (int i = 0; i < COLOURS; i++)
        json_array_append_new(colours, json_sprintf("#%06x", nn_colour_of(i / (COLOURS - 1.0F))));
    json_t *data = json_pack("{so so so}", "heading", nn_page_text(heading), "colours", colours,
                             "sentences", list);
    return nn_page_write((const char *)html, (const char *)style, (const char *)scripts, data, path,
                         error);
}

bool nn_explorer_write(const nn_explorer *explorer, const char *path, GError **error)
{
    return nn_explorer_write_all(explorer, 1, NULL, path, error);
}
