/* Long short-term memory (Hochreiter and Schmidhuber 1997, with the forget gate of Gers et al.):
 *
 *     gates = x W + b + h_previous U      x_gates is x W + b, and `recurrent` is U
 *     c = forget * c_previous + input * update
 *     h = output * tanh(c)
 *
 * A gate is a sigmoid, from 0 to 1, which says how much gets through. c passes from step to step by
 * addition, with no matrix in between, and so does its gradient.
 *
 * nn_cell_input computes x_gates for all tokens before the loop over time, and nn_cell_step calls
 * the function below at each time. */
#include "nn/layers/cell.h"

static nn_state lstm_step(const nn_cell *lstm, ag_tensor *x_gates, nn_state previous)
{
    /* gates is [batch, 4*hidden], and each chunk [batch, hidden]. The names are for inspection. */
    ag_tensor *gates = ag_add(x_gates, ag_matmul(previous.h, lstm->recurrent));
    ag_tensor *input = ag_name(ag_sigmoid(ag_chunk(gates, 0, 4)), "input");
    ag_tensor *forget = ag_name(ag_sigmoid(ag_chunk(gates, 1, 4)), "forget");
    ag_tensor *update = ag_name(ag_tanh(ag_chunk(gates, 2, 4)), "update");
    ag_tensor *output = ag_name(ag_sigmoid(ag_chunk(gates, 3, 4)), "output");

    ag_tensor *c = ag_add(ag_mul(forget, previous.c), ag_mul(input, update));
    return (nn_state){.h = ag_mul(output, ag_tanh(c)), .c = ag_name(c, "c")};
}

static const nn_cell_kind lstm = {.gates = 4, .has_memory = true, .step = lstm_step};
NN_REGISTER_CELL(lstm)
