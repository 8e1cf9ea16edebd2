/* The general score (Luong et al. 2015):  score(h, s) = hᵀ W s
 * W s is the key, so each step is left with a dot product. */
#include "nn/layers/attention.h"

enum { KEY };

static void general_create(nn_attention *general, nn_parameters *parameters)
{
    ag_shape shape = AG_SHAPE(general->state_width, general->query_width);
    general->weights[KEY] = nn_parameter_uniform(parameters, "key", shape, general->state_width);
}

static ag_tensor *general_keys(const nn_attention *general, ag_tensor *states)
{
    return ag_matmul(states, general->weights[KEY]); /* [tokens, query_width] */
}

static const nn_score_kind general = {
    .create = general_create, .keys = general_keys, .score = nn_dot_scores};
NN_REGISTER_SCORE(general)
