/* weight_i = e^score_i / Σ_j e^score_j */
#include "nn/layers/normalizer.h"

static ag_tensor *softmax_normalize(const nn_normalizer_kind *kind, ag_tensor *scores)
{
    (void)kind;
    return ag_softmax(scores, -1);
}

static const nn_normalizer_kind softmax = {.normalize = softmax_normalize};
NN_REGISTER_NORMALIZER(softmax)
