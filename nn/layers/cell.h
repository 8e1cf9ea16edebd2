/* A recurrent cell: a new state from an input and the previous state. The kinds are in cells/.
 *
 * The input's share of the gates, x W + b, does not depend on the state. So it is computed for all
 * tokens in one product, before the loop, and a step starts from it. */
#ifndef NN_LAYERS_CELL_H
#define NN_LAYERS_CELL_H

#include "nn/layers/linear.h"
#include "nn/layers/parts.h"

typedef struct {
    ag_tensor *h; /* [batch, hidden]: the output */
    ag_tensor *c; /* [batch, hidden]: a private memory, or NULL */
} nn_state;

typedef struct nn_cell nn_cell;

typedef struct {
    int gates;       /* x_gates is [batch, gates * hidden] */
    bool has_memory; /* whether the state has a c */
    void (*create)(nn_cell *cell, nn_parameters *parameters); /* fills `extra`; may be NULL */
    nn_state (*step)(const nn_cell *cell, ag_tensor *x_gates, nn_state previous);
    bool no_recurrent; /* the step does without cell->recurrent, so none is made */
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
} nn_cell_kind;

struct nn_cell {
    const char *name;
    const nn_cell_kind *kind;
    int hidden;
    nn_linear input;      /* [in, gates * hidden] */
    ag_tensor *recurrent; /* [hidden, gates * hidden] */
    ag_tensor *extra[8];  /* whatever else this kind needs */
};

#define NN_REGISTER_CELL(kind) NN_REGISTER(NN_CELLS, kind)

/* "rnn", "gru", "lstm" or one of your own. Aborts if there is none of that name. */
const nn_cell_kind *nn_cell_named(const char *name);

nn_cell nn_cell_new(nn_parameters *parameters, const char *name, const nn_cell_kind *kind, int in,
                    int hidden);

nn_state nn_cell_zero_state(const nn_cell *cell, int batch);

/* The given state, with zeros for whatever the cell needs and it lacks. */
nn_state nn_cell_first_state(const nn_cell *cell, nn_state given, int batch);

/* x W + b: [n, in] gives [n, gates * hidden]. */
ag_tensor *nn_cell_input(const nn_cell *cell, ag_tensor *x);

nn_state nn_cell_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous);

#endif
