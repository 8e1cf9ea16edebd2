/* The concat, or additive, score (Bahdanau et al. 2015):  score(h, s) = vᵀ tanh(W [h; s] + b)
 * W [h; s] is W_query h + W_key s. The second term, with b, is the key. */
#include "nn/layers/attention.h"

enum { QUERY, KEY, BIAS, VECTOR };

static void concat_create(nn_attention *concat, nn_parameters *parameters)
{
    int width = concat->query_width, state = concat->state_width, fan_in = width + state;
    ag_tensor **weights = concat->weights;
    weights[QUERY] = nn_parameter_uniform(parameters, "query", AG_SHAPE(width, width), fan_in);
    weights[KEY] = nn_parameter_uniform(parameters, "key", AG_SHAPE(state, width), fan_in);
    weights[BIAS] = nn_parameter_uniform(parameters, "bias", AG_SHAPE(width), fan_in);
    weights[VECTOR] = nn_parameter_uniform(parameters, "vector", AG_SHAPE(width, 1), width);
}

static ag_tensor *concat_keys(const nn_attention *concat, ag_tensor *states)
{
    return ag_add(ag_matmul(states, concat->weights[KEY]), concat->weights[BIAS]);
}

static ag_tensor *concat_score(const nn_attention *concat, ag_tensor *query, ag_tensor *keys)
{
    ag_tensor *asked = ag_matmul(query, concat->weights[QUERY]);       /* [batch, width] */
    ag_tensor *hidden = ag_tanh(ag_add(keys, ag_unsqueeze(asked, 1))); /* [batch, source, width] */
    return ag_squeeze(ag_matmul(hidden, concat->weights[VECTOR]), 2);  /* [batch, source] */
}

static const nn_score_kind concat = {
    .create = concat_create, .keys = concat_keys, .score = concat_score};
NN_REGISTER_SCORE(concat)
