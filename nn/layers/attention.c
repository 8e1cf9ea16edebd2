/* Attention is a weighted mean of the source's states s_i. The decoder asks with a query h, and
 * each s_i has a key, which is the share of its score that does not depend on h.
 *
 *     score_i = score(h, key_i)        a part, such as scores/concat.c
 *     weight_i = e^score_i / Σ_j e^score_j       this is the softmax
 *     context = Σ_i weight_i s_i */
#include "nn/layers/attention.h"

const nn_score_kind *nn_score_named(const char *name)
{
    return nn_kind_named(NN_SCORES, name);
}

nn_attention nn_attention_new(nn_parameters *parameters, const char *name,
                              const nn_score_kind *kind, int query_width, int state_width)
{
    nn_attention attention = {
        .name = name, .kind = kind, .query_width = query_width, .state_width = state_width};
    ag_enter(name);
    if (kind->create)
        kind->create(&attention, parameters);
    ag_leave();
    return attention;
}

/* Once for a batch: what all steps will look at, padded with zeros to the longest source. */
nn_memory nn_attention_memory(const nn_attention *attention, nn_sequences states)
{
    ag_enter(attention->name);
    nn_memory memory = {.mask = nn_padding_mask(states.packing)};
    memory.keys = memory.states = nn_unpack(states);
    if (attention->kind->keys)
        memory.keys =
            nn_unpack(nn_with_rows(states, attention->kind->keys(attention, states.rows)));
    ag_leave();
    return memory;
}

ag_tensor *nn_attention_scores(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    ag_tensor *scores = attention->kind->score(attention, query, keys);
    ag_require_shape("attention: the scores, [batch, source],", scores,
                     AG_SHAPE(ag_size(keys, 0), ag_size(keys, 1)));
    return scores;
}

nn_attended nn_attend(const nn_attention *attention, ag_tensor *query, nn_memory memory)
{
    ag_enter(attention->name);
    ag_tensor *scores = nn_attention_scores(attention, query, memory.keys); /* [batch, source] */
    if (memory.bias) /* only additions such as coverage set one */
        scores = ag_add(scores, memory.bias);
    /* A softmax over the source, which gives the padding no weight. */
    ag_tensor *weights =
        nn_normalize_scores(attention->normalizer, ag_name(scores, "scores"), memory.mask);
    ag_tensor *sum = ag_matmul(ag_unsqueeze(weights, 1), memory.states); /* [batch, 1, width] */
    nn_attended attended = {ag_name(ag_squeeze(sum, 1), "context"), ag_name(weights, "weights")};
    ag_leave();
    return attended;
}
