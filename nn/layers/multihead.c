#include "nn/layers/multihead.h"

#include <math.h>

nn_multihead nn_multihead_new(nn_parameters *parameters, const char *name, int width, int heads)
{
    ag_enter(name);
    if (heads < 1 || width % heads != 0)
        ag_fail("%d heads cannot share a width of %d equally", heads, width);
    nn_multihead attention = {.name = name, .heads = heads};
    attention.query = nn_linear_new(parameters, "query", width, width);
    ag_enter("key");
    attention.key = nn_parameter_uniform(parameters, "weight", AG_SHAPE(width, width), width);
    ag_leave();
    attention.value = nn_linear_new(parameters, "value", width, width);
    attention.output = nn_linear_new(parameters, "output", width, width);
    ag_leave();
    return attention;
}

/* Rows [tokens, heads * d], packed like x, give [batch, heads, steps, d]. Only between this and
 * join_heads is there any padding. */
static ag_tensor *split_heads(nn_sequences x, ag_tensor *rows, int heads)
{
    rows = ag_reshape(rows, AG_SHAPE(ag_size(rows, 0), heads, ag_size(rows, 1) / heads));
    return ag_transpose(nn_unpack(nn_with_rows(x, rows)), 1, 2);
}

static ag_tensor *join_heads(nn_sequences x, ag_tensor *heads)
{
    return ag_reshape(nn_pack_like(x, ag_transpose(heads, 1, 2)), x.rows->shape);
}

nn_keys_values nn_multihead_keys_values(const nn_multihead *attention, nn_sequences x)
{
    ag_enter(attention->name);
    ag_enter("key");
    ag_tensor *keys = ag_matmul(x.rows, attention->key); /* [tokens, width] */
    ag_leave();
    ag_tensor *values = nn_linear_forward(&attention->value, x.rows);
    keys = split_heads(x, keys, attention->heads);
    values = split_heads(x, values, attention->heads);
    ag_leave();
    return (nn_keys_values){keys, values};
}

nn_attended nn_multihead_attend(const nn_multihead *attention, nn_sequences x,
                                nn_keys_values memory, ag_tensor *mask)
{
    ag_enter(attention->name);
    ag_tensor *queries = nn_linear_forward(&attention->query, x.rows); /* [tokens, width] */
    queries = split_heads(x, queries, attention->heads); /* [batch, heads, steps, d] */

    /* A sum of d products grows like √d, which would push softmax to where it has no gradient. */
    ag_tensor *scores = ag_matmul(queries, ag_transpose(memory.keys, 2, 3));
    scores = ag_scale(scores, 1 / sqrt(ag_size(queries, 3))); /* [batch, heads, steps, length] */
    ag_tensor *weights =
        nn_normalize_scores(attention->normalizer, ag_name(scores, "scores"), mask);

    ag_tensor *heads = ag_matmul(weights, memory.values); /* [batch, heads, steps, d] */
    ag_tensor *context = nn_linear_forward(&attention->output, join_heads(x, heads));
    ag_leave();
    return (nn_attended){.context = context, .weights = ag_name(weights, "weights")};
}

ag_tensor *nn_key_mask(ag_tensor *padding_mask)
{
    return ag_unsqueeze(ag_unsqueeze(padding_mask, 1), 1); /* [batch, 1, 1, length] */
}

ag_tensor *nn_causal_mask(int steps)
{
    ag_tensor *mask = ag_constant(AG_SHAPE(steps, steps), NULL);
    for (int query = 0; query < steps; query++)
        for (int key = 0; key <= query; key++)
            mask->data[query * steps + key] = 1;
    return mask;
}
