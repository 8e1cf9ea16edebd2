/* What assignment 5 must define, besides its model. README.md explains each part. Leave this file
 * as it is. */
#ifndef MY_TRANSFORMER_H
#define MY_TRANSFORMER_H

#include "examples/assignments/assignment.h"
#include "nn/core.h"

/* ---- Part 1: positions and masks. In a mask, 1 means "may look here" and 0 "may not". ---- */

/* [steps, width], with a row for each position. width is even. */
ag_tensor *my_positions(int steps, int width);

/* From ids [batch, length], which are padded with NN_PAD, to [batch, 1, 1, length]. */
ag_tensor *my_padding_mask(ag_tensor *ids);

/* [steps, steps], with a row for each query and a column for each key. */
ag_tensor *my_causal_mask(int steps);

/* ---- Part 2: scaled dot-product attention ---- */

/* queries is [batch, heads, steps, d], and keys and values are [batch, heads, length, d]. The mask
 * is either of part 1's. The result has a context [batch, heads, steps, d] and weights
 * [batch, heads, steps, length]. */
nn_attended my_scaled_attention(ag_tensor *queries, ag_tensor *keys, ag_tensor *values,
                                ag_tensor *mask);

/* ---- Part 3: multi-head attention ---- */

typedef struct {
    const char *name; /* for ag_enter */
    int heads;
    nn_linear query, key, value, output; /* each from width to width */
} my_multihead;

/* x [batch, steps, width] looks at memory [batch, length, width]. The result has a context
 * [batch, steps, width] and weights [batch, heads, steps, length]. */
nn_attended my_multihead_attend(const my_multihead *layer, ag_tensor *x, ag_tensor *memory,
                                ag_tensor *mask);

/* ---- Part 4: a block ---- */

typedef struct {
    const char *name; /* for ag_enter */
    nn_layer_norm self_norm, cross_norm, feed_norm;
    my_multihead self, cross;   /* an encoder's block has no cross and no cross_norm */
    nn_linear expand, contract; /* from width to hidden, and back */
} my_block;

typedef struct {
    ag_tensor *x;       /* [batch, steps, width] */
    ag_tensor *weights; /* of the cross-attention, [batch, heads, steps, length]; or NULL */
} my_block_output;

/* x is [batch, steps, width]. In the encoder, source and source_mask are NULL. In the decoder they
 * are the encoder's states [batch, length, width] and their padding mask. */
my_block_output my_block_forward(const my_block *block, ag_tensor *x, ag_tensor *self_mask,
                                 ag_tensor *source, ag_tensor *source_mask);

#endif
