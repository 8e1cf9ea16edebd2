#include "nn/inspect/search_tree.h"

#include <math.h>

#include "nn/translator/copying.h"

/* A list with room for `more` after its `count` items. The reading owns it in place of the old. */
static void *longer(nn_reading *reading, void *list, int count, int more, size_t size)
{
    guint place = reading->memory->len;
    if (!list || !g_ptr_array_find(reading->memory, list, &place))
        g_ptr_array_add(reading->memory, NULL);
    return reading->memory->pdata[place] = g_realloc_n(list, count + more, size);
}

/* The terms of the score are taken from what the search and the review did, so they add up to the
 * number that ranked it. */
static nn_explorer_result explain(const nn_hypothesis *found, const nn_hypothesis *unreviewed,
                                  double length_penalty)
{
    while (unreviewed->node != found->node)
        unreviewed++;
    double by_length = found->log_probability / pow(unreviewed->length, length_penalty);
    return (nn_explorer_result){.by_length = by_length,
                                .coverage = unreviewed->score - by_length,
                                .review = found->score - unreviewed->score,
                                .score = found->score,
                                .tokens_cut = unreviewed->length - found->length};
}

void nn_reading_add_tree(nn_reading *reading, const nn_translator *translator,
                         const nn_piece *piece, const nn_search_result *result,
                         const nn_hypothesis unreviewed[])
{
    const int offset = reading->tree_size - 1; /* the tree is kept without its root, node 0 */
    const int number = offset < 0 ? 0 : reading->tree[offset].piece + 1;
    nn_explorer_node *tree = reading->tree =
        longer(reading, reading->tree, reading->tree_size, result->node_count, sizeof *tree);
    for (const nn_search_node *n = result->nodes + 1; n < result->nodes + result->node_count; n++) {
        char *token = g_strdup(nn_target_token(translator, n->token, piece->tokens));
        g_ptr_array_add(reading->memory, token);
        tree[reading->tree_size++] =
            (nn_explorer_node){.parent = n->parent == 0 ? -1 : offset + n->parent,
                               .token = token,
                               .log_probability = n->log_probability,
                               .kept = n->fate != NN_NODE_PRUNED,
                               .finished = n->fate == NN_NODE_FINISHED,
                               .piece = number};
    }
    for (int i = offset + result->hypotheses[0].node; i >= 0; i = tree[i].parent)
        tree[i].winning = true;

    reading->ranking = longer(reading, reading->ranking, reading->ranking_count, result->count,
                              sizeof *reading->ranking);
    for (int i = 0; i < result->count; i++) {
        nn_explorer_result *ranked = &reading->ranking[reading->ranking_count++];
        *ranked = explain(&result->hypotheses[i], unreviewed, reading->length_penalty);
        ranked->node = offset + result->hypotheses[i].node;
    }
}
