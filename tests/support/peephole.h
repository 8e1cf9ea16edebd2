/* An LSTM whose gates also see c (Gers and Schmidhuber 2000), written as a user would write it.
 * The battery must pass it, and the benchmark trains it beside the stock LSTM. */
#ifndef TESTS_SUPPORT_PEEPHOLE_H
#define TESTS_SUPPORT_PEEPHOLE_H

#include "nn/layers/cell.h"

static void peephole_create(nn_cell *cell, nn_parameters *parameters)
{
    const char *const names[] = {"input_peephole", "forget_peephole", "output_peephole"};
    for (int i = 0; i < 3; i++)
        cell->extra[i] =
            nn_parameter_uniform(parameters, names[i], AG_SHAPE(cell->hidden), cell->hidden);
}

static nn_state peephole_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    ag_tensor *gates = ag_add(x_gates, ag_matmul(previous.h, cell->recurrent));
    ag_tensor *input =
        ag_sigmoid(ag_add(ag_chunk(gates, 0, 4), ag_mul(previous.c, cell->extra[0])));
    ag_tensor *forget =
        ag_sigmoid(ag_add(ag_chunk(gates, 1, 4), ag_mul(previous.c, cell->extra[1])));
    ag_tensor *c =
        ag_add(ag_mul(forget, previous.c), ag_mul(input, ag_tanh(ag_chunk(gates, 2, 4))));
    ag_tensor *output = ag_sigmoid(ag_add(ag_chunk(gates, 3, 4), ag_mul(c, cell->extra[2])));
    return (nn_state){.h = ag_mul(output, ag_tanh(c)), .c = c};
}

static const nn_cell_kind test_peephole_lstm = {
    .gates = 4, .has_memory = true, .create = peephole_create, .step = peephole_step};

#endif
