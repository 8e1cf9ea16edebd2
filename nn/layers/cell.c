#include "nn/layers/cell.h"

const nn_cell_kind *nn_cell_named(const char *name)
{
    return nn_kind_named(NN_CELLS, name);
}

nn_cell nn_cell_new(nn_parameters *parameters, const char *name, const nn_cell_kind *kind, int in,
                    int hidden)
{
    int width = kind->gates * hidden;
    nn_cell cell = {.name = name, .kind = kind, .hidden = hidden, .input.name = "input"};
    ag_enter(name);
    ag_enter("input"); /* as in PyTorch, all of a cell's weights start within ±1/√hidden */
    cell.input.weight = nn_parameter_uniform(parameters, "weight", AG_SHAPE(in, width), hidden);
    cell.input.bias = nn_parameter_uniform(parameters, "bias", AG_SHAPE(width), hidden);
    ag_leave();
    if (!kind->no_recurrent)
        cell.recurrent =
            nn_parameter_uniform(parameters, "recurrent", AG_SHAPE(hidden, width), hidden);
    if (kind->create)
        kind->create(&cell, parameters);
    ag_leave();
    return cell;
}

nn_state nn_cell_zero_state(const nn_cell *cell, int batch)
{
    ag_tensor *zeros = ag_constant(AG_SHAPE(batch, cell->hidden), NULL);
    return (nn_state){.h = zeros, .c = cell->kind->has_memory ? zeros : NULL};
}

nn_state nn_cell_first_state(const nn_cell *cell, nn_state given, int batch)
{
    ag_shape shape = AG_SHAPE(batch, cell->hidden);
    nn_state first = {.h = given.h ? given.h : ag_constant(shape, NULL)};
    if (cell->kind->has_memory)
        first.c = given.c ? given.c : ag_constant(shape, NULL);
    return first;
}

ag_tensor *nn_cell_input(const nn_cell *cell, ag_tensor *x)
{
    ag_enter(cell->name);
    ag_tensor *x_gates = nn_linear_forward(&cell->input, x);
    ag_leave();
    return x_gates;
}

nn_state nn_cell_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    ag_enter(cell->name);
    ag_shape shape = AG_SHAPE(ag_size(x_gates, 0), cell->hidden);
    ag_require_shape("cell: x_gates", x_gates,
                     AG_SHAPE(shape.size[0], cell->kind->gates * cell->hidden));
    ag_require_shape("cell: the previous h", previous.h, shape);

    nn_state next = cell->kind->step(cell, x_gates, previous);

    ag_require_shape("cell: the new h", next.h, shape);
    if (cell->kind->has_memory)
        ag_require_shape("cell: the new c", next.c, shape);
    next = (nn_state){ag_name(next.h, "h"), cell->kind->has_memory ? next.c : NULL};
    ag_leave();
    return next;
}
