/* Multi-head attention (Vaswani et al. 2017). Each head has its own slice, of width d, of the
 * queries, keys and values, and so can look somewhere else:
 *
 *     head = softmax(Q Kᵀ / √d) V
 *     y = [head_1; ...; head_n] W + b */
#ifndef NN_LAYERS_MULTIHEAD_H
#define NN_LAYERS_MULTIHEAD_H

#include "nn/layers/attention.h"

typedef struct {
    const char *name;
    int heads;
    nn_linear query, value, output;
    ag_tensor *key; /* no bias: it would add the same to every score, which softmax ignores */
    const nn_normalizer_kind *normalizer; /* NULL, as at first, for softmax */
} nn_multihead;

/* What the heads look at. */
typedef struct {
    ag_tensor *keys, *values; /* [batch, heads, length, d] */
} nn_keys_values;

/* `heads` must divide `width`. */
nn_multihead nn_multihead_new(nn_parameters *parameters, const char *name, int width, int heads);

/* x is [tokens, width]. */
nn_keys_values nn_multihead_keys_values(const nn_multihead *attention, nn_sequences x);

/* Each token of x [tokens, width] attends where `mask` is not 0. The mask broadcasts to the shape
 * of the weights, [batch, heads, steps, length]. The context is [tokens, width]. */
nn_attended nn_multihead_attend(const nn_multihead *attention, nn_sequences x,
                                nn_keys_values memory, ag_tensor *mask);

/* From a padding mask [batch, length], one that holds for all heads and queries. */
ag_tensor *nn_key_mask(ag_tensor *padding_mask);

/* [steps, steps]: a token sees itself and those before it, and so no padding either. */
ag_tensor *nn_causal_mask(int steps);

#endif
