#include "nn/layers/shortlist.h"

#include <math.h>
#include <string.h>

#include "nn/special_tokens.h"

const nn_shortlist *nn_shortlist_draw(const ag_tensor *targets, int vocabulary, int common)
{
    bool *is_target = memset(ag_scratch(vocabulary), 0, vocabulary);
    for (size_t i = 0; i < ag_count(targets); i++)
        if (ag_value(targets, i) < vocabulary)
            is_target[(int)ag_value(targets, i)] = true;

    /* The chances add up from a random start, and a word is drawn whenever they pass a whole
     * number. Each word still has its own chance, and the sample is spread evenly. */
    ag_random random = ag_random_new();
    double total = ag_random_uniform(&random);
    int *column = ag_scratch(vocabulary * sizeof *column), listed = 0;
    ag_tensor *words = ag_constant(AG_SHAPE(vocabulary), NULL);
    ag_tensor *log_chances = ag_constant(AG_SHAPE(vocabulary), NULL);
    for (int id = 0; id < vocabulary; id++) {
        const double chance = is_target[id] || id <= common ? 1 : (double)common / id;
        total += chance;
        column[id] = total >= 1 ? listed : NN_PAD;
        if (total >= 1) {
            total -= 1;
            words->data[listed] = id;
            log_chances->data[listed++] = log(chance);
        }
    }
    nn_shortlist *list = ag_scratch(sizeof *list);
    *list = (nn_shortlist){ag_slice(words, 0, 0, listed), ag_slice(log_chances, 0, 0, listed),
                           vocabulary, column};
    return list;
}

nn_linear nn_shortlist_layer(const nn_shortlist *list, nn_linear layer)
{
    if (!list)
        return layer;
    ag_enter(layer.name);
    layer.weight = ag_transpose(ag_gather(ag_transpose(layer.weight, 0, 1), list->words), 0, 1);
    layer.bias = ag_sub(ag_gather(layer.bias, list->words), list->log_chances);
    ag_leave();
    return layer;
}

ag_tensor *nn_shortlist_columns(const nn_shortlist *list, ag_tensor *ids)
{
    if (!list)
        return ids;
    ag_tensor *columns = ag_constant(ids->shape, NULL);
    for (size_t i = 0; i < ag_count(ids); i++) {
        const int id = ag_value(ids, i), beyond = id - list->vocabulary;
        columns->data[i] = beyond < 0 ? list->column[id] : ag_size(list->words, 0) + beyond;
    }
    return columns;
}
