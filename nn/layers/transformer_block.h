/* One layer of a Transformer. Each of its parts reads a normalized copy of x and adds what it finds
 * to x ("pre-norm", Xiong et al. 2020), so that gradients reach the lowest layer by addition alone:
 *
 *     x += self-attention(norm(x))                 to the sentence itself
 *     x += cross-attention(norm(x), source)        only in a decoder
 *     x += relu(norm(x) W_1 + b_1) W_2 + b_2       each token on its own */
#ifndef NN_LAYERS_TRANSFORMER_BLOCK_H
#define NN_LAYERS_TRANSFORMER_BLOCK_H

#include "nn/layers/layer_norm.h"
#include "nn/layers/multihead.h"

typedef struct {
    int width, hidden, heads; /* hidden is the width between W_1 and W_2 */
    bool decoder;
    ag_real dropout;                      /* of what each part adds */
    const nn_normalizer_kind *normalizer; /* of both attentions; NULL for softmax */
} nn_block_config;

typedef struct {
    nn_block_config config;
    nn_layer_norm self_norm, cross_norm, feed_norm;
    nn_multihead self, cross;
    nn_linear expand, contract;
} nn_block;

/* The parts are named under the current layer path. */
nn_block nn_block_new(nn_parameters *parameters, nn_block_config config);

/* In the three parts, x and the result are [tokens, width]. */

/* If `cache` is not NULL, it has the keys and values of earlier tokens, and gains those of x. */
ag_tensor *nn_block_self_attend(const nn_block *block, nn_sequences x, ag_tensor *mask,
                                nn_keys_values *cache);

/* Also sets *weights, [batch, heads, steps, source]. */
ag_tensor *nn_block_cross_attend(const nn_block *block, nn_sequences x, nn_keys_values source,
                                 ag_tensor *mask, ag_tensor **weights);

ag_tensor *nn_block_feed_forward(const nn_block *block, ag_tensor *x);

#endif
