/* A recurrent cell of your own. The file's name is the cell's:
 *
 *     cp examples/templates/cell.c nn/layers/cells/mine.c
 *     make test T=mine
 *     make && build/gradus train builtin --cell mine --out mine.safetensors
 *
 * As it stands, this is an RNN with one gate, which chooses between the old state and a new one:
 *
 *     h = keep * h_previous + (1 - keep) * gain * tanh(...) */
#include "nn/layers/cell.h"

enum { GAIN }; /* names for cell->extra[] */

/* Weights of your own, besides the input's and cell->recurrent, which are made for you. */
static void create(nn_cell *cell, nn_parameters *parameters)
{
    cell->extra[GAIN] = nn_parameter_zeros(parameters, "gain", AG_SHAPE(cell->hidden));
}

/* x_gates is the input's share of the gates, [batch, gates * hidden]. Use the ops in
 * autograd/ops/ops.h; the gradient comes by itself. */
static nn_state step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    ag_tensor *gates = ag_add(x_gates, ag_matmul(previous.h, cell->recurrent));
    ag_tensor *keep = ag_sigmoid(ag_chunk(gates, 0, 2)); /* [batch, hidden] */
    ag_tensor *gain = ag_add(ag_scalar(1), cell->extra[GAIN]);
    ag_tensor *fresh = ag_mul(gain, ag_tanh(ag_chunk(gates, 1, 2)));

    return (nn_state){.h = ag_add(fresh, ag_mul(keep, ag_sub(previous.h, fresh)))};
}

/* With has_memory, the state also has a c, as an LSTM's does. With no_recurrent, the cell has no
 * recurrent matrix. For settings of its own, see normalizer.c. */
static const nn_cell_kind kind = {.gates = 2, .has_memory = false, .create = create, .step = step};
NN_REGISTER_CELL(kind)
