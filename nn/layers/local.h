/* Local attention (Luong et al. 2015) scores only a window of 2D + 1 source positions around a
 * centre p, so a step's work does not grow with the source.
 *
 *     monotonic:    p = t, the number of the step
 *     predictive:   p = (length - 1) sigmoid(vᵀ tanh(W h))
 *                   score_i -= (i - p)² / 2σ²,  with σ = D / 2
 *
 * Choosing a window has no gradient; the bell curve is what lets p learn. The paper multiplies the
 * weights by it. Here it enters before the softmax, so that they still sum to 1. */
#ifndef NN_LAYERS_LOCAL_H
#define NN_LAYERS_LOCAL_H

#include "nn/layers/attention.h"
#include "nn/layers/minimum.h"

typedef enum { NN_GLOBAL, NN_MONOTONIC, NN_PREDICTIVE } nn_local_kind;

typedef struct {
    const char *name;
    nn_local_kind kind;
    int radius;               /* D */
    nn_linear hidden, centre; /* W and v, if predictive */
} nn_local;

nn_local nn_local_new(nn_parameters *parameters, const char *name, nn_local_kind kind, int radius,
                      int query_width);

/* Where each row stands. */
typedef struct {
    ag_tensor *time;     /* [rows, 1]: the step, from 0 */
    ag_tensor *length;   /* [rows, 1]: of its source */
    ag_tensor *sentence; /* [rows]: its row of the memory's states and keys; NULL for its own */
} nn_place;

/* Like nn_attend. The weights are [rows, source], with zeros outside the window. */
nn_attended nn_attend_locally(const nn_local *local, const nn_attention *attention,
                              ag_tensor *query, nn_memory memory, nn_place place);

#endif
