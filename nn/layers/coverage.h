/* Coverage (Tu et al. 2016, See et al. 2017) is the attention that each source position has had:
 *
 *     c_i = Σ a_i over the earlier steps
 *
 * Without it a model can translate a word twice, or never. It has three independent uses. */
#ifndef NN_LAYERS_COVERAGE_H
#define NN_LAYERS_COVERAGE_H

#include "nn/layers/attention.h"
#include "nn/layers/minimum.h"

/* 1. An input to attention: the query h decides how much a position's coverage counts.
 *
 *     score_i += c_i (wᵀ h + b)
 *
 * It is added to the score, not fed into it, so that it goes with every kind. */
typedef struct {
    nn_linear strength;
} nn_coverage;

nn_coverage nn_coverage_new(nn_parameters *parameters, const char *name, int query_width);

/* query [batch, query_width] and covered [batch, source] give an nn_memory's bias. */
ag_tensor *nn_coverage_bias(const nn_coverage *coverage, ag_tensor *query, ag_tensor *covered);

/* 2. A loss for looking at a position again: Σ_i min(a_i, c_i), from 0 to 1 for each step.
 * The attention weights [tokens, source] give [tokens, 1]. */
ag_tensor *nn_coverage_loss(nn_sequences weights);

/* 3. A penalty in the search for what a finished translation left out (Wu et al. 2016):
 * Σ_i log min(c_i, 1), at most 0. covered [batch, source] and its mask give [batch, 1]. */
ag_tensor *nn_coverage_penalty(ag_tensor *covered, ag_tensor *mask);

#endif
