#include "nn/layers/normalizer.h"

ag_tensor *nn_normalize_scores(const nn_normalizer_kind *kind, ag_tensor *scores, ag_tensor *mask)
{
    kind = kind ? kind : nn_kind_named(NN_NORMALIZERS, "softmax");
    /* e^-1e30 is exactly 0. With -infinity, a row that is all padding would give NaN. */
    scores = ag_mask(scores, mask, -1e30);
    ag_tensor *weights = kind->normalize(kind, scores);
    ag_require_shape("normalizer: the weights", weights, scores->shape);
    return ag_mask(weights, mask, 0); /* and such a row gets no weight at all */
}

ag_tensor *nn_masked_softmax(ag_tensor *scores, ag_tensor *mask)
{
    return nn_normalize_scores(NULL, scores, mask);
}
