/* The output layer gives a score, or logit, for each word: logits = W features + b.
 *
 * A tied one (Press and Wolf 2017) predicts an embedding instead, and compares it with every
 * word's:
 *
 *     logits = table tanh(W features + b) + b' */
#ifndef NN_MODELS_OUTPUT_H
#define NN_MODELS_OUTPUT_H

#include "nn/layers/shortlist.h"
#include "nn/models/config.h"

typedef struct {
    const nn_model_config *config;
    nn_linear linear;             /* to the vocabulary; if tied, to an embedding's width */
    ag_tensor *table, *tied_bias; /* [vocabulary, embed] and [vocabulary], if tied */
} nn_output;

nn_output nn_output_new(nn_parameters *parameters, const nn_model_config *config, int features,
                        ag_tensor *table);

/* [rows, features] gives [rows, vocabulary], or [rows, listed] unless the shortlist is NULL. */
ag_tensor *nn_output_forward(const nn_output *output, ag_tensor *features,
                             const nn_shortlist *shortlist);

#endif
