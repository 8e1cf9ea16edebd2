#include "nn/layers/transformer_block.h"

#include "nn/layers/dropout.h"

nn_block nn_block_new(nn_parameters *parameters, nn_block_config config)
{
    nn_block block = {.config = config};
    block.self_norm = nn_layer_norm_new(parameters, "self norm", config.width);
    block.self = nn_multihead_new(parameters, "self", config.width, config.heads);
    if (config.decoder) {
        block.cross_norm = nn_layer_norm_new(parameters, "cross norm", config.width);
        block.cross = nn_multihead_new(parameters, "cross", config.width, config.heads);
    }
    block.self.normalizer = block.cross.normalizer = config.normalizer;
    block.feed_norm = nn_layer_norm_new(parameters, "feed norm", config.width);
    block.expand = nn_linear_new(parameters, "expand", config.width, config.hidden);
    block.contract = nn_linear_new(parameters, "contract", config.hidden, config.width);
    return block;
}

static ag_tensor *add_to(const nn_block *block, ag_tensor *x, ag_tensor *found)
{
    return ag_add(x, nn_dropout(found, block->config.dropout));
}

ag_tensor *nn_block_self_attend(const nn_block *block, nn_sequences x, ag_tensor *mask,
                                nn_keys_values *cache)
{
    nn_sequences normal = nn_with_rows(x, nn_layer_norm_forward(&block->self_norm, x.rows));
    nn_keys_values own = nn_multihead_keys_values(&block->self, normal);
    if (cache) {
        own.keys = cache->keys = ag_concat(cache->keys, own.keys, 2);
        own.values = cache->values = ag_concat(cache->values, own.values, 2);
    }
    return add_to(block, x.rows, nn_multihead_attend(&block->self, normal, own, mask).context);
}

ag_tensor *nn_block_cross_attend(const nn_block *block, nn_sequences x, nn_keys_values source,
                                 ag_tensor *mask, ag_tensor **weights)
{
    nn_sequences normal = nn_with_rows(x, nn_layer_norm_forward(&block->cross_norm, x.rows));
    nn_attended attended = nn_multihead_attend(&block->cross, normal, source, mask);
    *weights = attended.weights;
    return add_to(block, x.rows, attended.context);
}

ag_tensor *nn_block_feed_forward(const nn_block *block, ag_tensor *x)
{
    ag_tensor *normal = nn_layer_norm_forward(&block->feed_norm, x);
    ag_tensor *hidden = ag_relu(nn_linear_forward(&block->expand, normal)); /* [tokens, hidden] */
    return add_to(block, x, nn_linear_forward(&block->contract, hidden));
}
