/* The gated recurrent unit (Cho et al. 2014), with the reset gate after the product, as in PyTorch:
 *
 *     candidate = tanh(x W + b + reset * (h_previous U + b'))
 *     h = keep * h_previous + (1 - keep) * candidate */
#include "nn/layers/cell.h"

enum { CANDIDATE_BIAS }; /* b', which cannot merge with b because the reset gate multiplies it */

static void gru_create(nn_cell *gru, nn_parameters *parameters)
{
    gru->extra[CANDIDATE_BIAS] =
        nn_parameter_uniform(parameters, "candidate_bias", AG_SHAPE(gru->hidden), gru->hidden);
}

static nn_state gru_step(const nn_cell *gru, ag_tensor *x_gates, nn_state previous)
{
    ag_tensor *h_gates = ag_matmul(previous.h, gru->recurrent); /* [batch, 3*hidden] */
    ag_tensor *reset = ag_sigmoid(ag_add(ag_chunk(x_gates, 0, 3), ag_chunk(h_gates, 0, 3)));
    ag_tensor *keep = ag_sigmoid(ag_add(ag_chunk(x_gates, 1, 3), ag_chunk(h_gates, 1, 3)));
    ag_tensor *recalled = ag_add(ag_chunk(h_gates, 2, 3), gru->extra[CANDIDATE_BIAS]);
    ag_tensor *candidate = ag_tanh(ag_add(ag_chunk(x_gates, 2, 3), ag_mul(reset, recalled)));
    ag_name(reset, "reset"); /* for inspection */
    ag_name(keep, "keep");
    ag_name(candidate, "candidate");

    return (nn_state){.h = ag_add(candidate, ag_mul(keep, ag_sub(previous.h, candidate)))};
}

static const nn_cell_kind gru = {.gates = 3, .create = gru_create, .step = gru_step};
NN_REGISTER_CELL(gru)
