/* The Transformer (Vaswani et al. 2017): an encoder-decoder with attention in place of recurrence.
 */
#ifndef NN_MODELS_TRANSFORMER_H
#define NN_MODELS_TRANSFORMER_H

#include "nn/layers/positions.h"
#include "nn/layers/transformer_block.h"
#include "nn/models/architecture.h"

typedef struct {
    int source_vocabulary, target_vocabulary;
    int width, hidden; /* of a token's vector, and inside a feed-forward layer */
    int layers, heads; /* layers on each side; the heads must divide the width */
    bool tie;          /* the target embeddings double as the output layer */
    ag_real dropout;
} nn_transformer_config;

/* With weights drawn from the current seed. Free it with nn_model_free. A prediction's attention is
 * that of the top layer to the source, as a mean over the heads. */
nn_model *nn_transformer_new(nn_transformer_config config);

#endif
