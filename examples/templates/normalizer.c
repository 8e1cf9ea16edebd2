/* A normalizer of your own: what turns attention's scores into weights. The file's name is its
 * name:
 *
 *     cp examples/templates/normalizer.c nn/layers/normalizers/mine.c
 *     make test T=mine
 *     make && build/gradus train builtin --normalizer mine --out mine.safetensors
 *
 * As it stands, this is sparsemax (Martins and Astudillo 2016). Softmax gives every position some
 * weight, and this gives most of them exactly none:
 *
 *     weight_i = max(score_i - τ, 0),  with the threshold τ at which the weights sum to 1 */
#include "nn/layers/normalizer.h"

enum { ROUNDS }; /* names for kind->settings[] */

/* If the scores above τ stay above it, then τ + (Σ weight - 1) / (their number) is the answer. If
 * not, it is still nearer to the answer, so a few rounds reach it. z is [..., source], and τ [...,
 * 1]. */
static ag_tensor *better_threshold(ag_tensor *z, ag_tensor *threshold)
{
    ag_tensor *weights = ag_relu(ag_sub(z, threshold));
    ag_tensor *number = ag_sum_over(ag_mask(ag_scalar(1), ag_detach(weights), 0), -1);
    ag_tensor *surplus = ag_sub(ag_sum_over(weights, -1), ag_scalar(1));
    return ag_add(threshold, ag_div(surplus, number));
}

/* Along the last axis of scores [..., source]. Padding has the score -1e30. Use the ops in
 * autograd/ops/ops.h; the gradient comes by itself. */
static ag_tensor *normalize(const nn_normalizer_kind *kind, ag_tensor *scores)
{
    /* With the largest score at 0, τ is at least -1, since no weight is above 1. */
    ag_tensor *z = ag_sub(scores, ag_max_over(scores, -1));
    ag_tensor *threshold = ag_scalar(-1);
    for (int round = 0; round < kind->settings[ROUNDS].value; round++)
        threshold = better_threshold(z, threshold);
    return ag_relu(ag_sub(z, threshold));
}

/* Any part can have settings. Each is a flag, here --rounds, and is stored in the model. */
static const nn_normalizer_kind kind = {
    .normalize = normalize,
    .settings = {
        [ROUNDS] = {"rounds", .value = 12, .min = 1, .max = 64, .whole = true,
                    .help = "Rounds of the search for sparsemax's threshold"},
    }};
NN_REGISTER_NORMALIZER(kind)
