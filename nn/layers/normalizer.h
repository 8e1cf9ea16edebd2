/* A normalizer turns attention's scores into weights that are at least 0 and sum to 1. The kinds
 * are in normalizers/. */
#ifndef NN_LAYERS_NORMALIZER_H
#define NN_LAYERS_NORMALIZER_H

#include "autograd/autograd.h"
#include "nn/layers/parts.h"

typedef struct nn_normalizer_kind nn_normalizer_kind;
struct nn_normalizer_kind {
    /* Along the last axis of scores [..., source], where padding has the score -1e30. */
    ag_tensor *(*normalize)(const nn_normalizer_kind *kind, ag_tensor *scores);
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
};

#define NN_REGISTER_NORMALIZER(kind) NN_REGISTER(NN_NORMALIZERS, kind)

/* The weights for these scores, with 0 wherever the mask is 0. A kind of NULL means softmax. */
ag_tensor *nn_normalize_scores(const nn_normalizer_kind *kind, ag_tensor *scores, ag_tensor *mask);

/* The same with softmax. */
ag_tensor *nn_masked_softmax(ag_tensor *scores, ag_tensor *mask);

#endif
