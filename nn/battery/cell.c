/* The checks that fit any recurrent cell. */
#include <string.h>

#include "autograd/inspect/ancestors.h"
#include "nn/battery/general.h"

enum { BATCH = 3, IN = 7, WIDTH = 24 };

static nn_recurrent layer_of(nn_parameters *parameters, const nn_cell_kind *kind, int hidden)
{
    return nn_recurrent_new(parameters, (nn_recurrent_config){kind, IN, hidden, 1, false, 0});
}

static ag_tensor *all_states(const void *recurrent, ag_tensor *x, const int lengths[])
{
    return nn_unpack(nn_recurrent_forward(recurrent, nn_pack(x, lengths)).outputs);
}

typedef struct {
    ag_tensor *x_gates;
    nn_state previous, next;
} one_step;

/* The previous c is above 0, in case the cell keeps a sum of weights there. */
static one_step step_once(const nn_cell *cell)
{
    ag_tape_reset();
    const ag_shape shape = AG_SHAPE(BATCH, cell->hidden);
    one_step s = {.x_gates = nn_random_variable(AG_SHAPE(BATCH, cell->kind->gates * cell->hidden))};
    s.previous.h = nn_random_variable(shape);
    s.previous.c = cell->kind->has_memory ? nn_random_variable(shape) : NULL;
    for (size_t i = 0; s.previous.c && i < ag_count(s.previous.c); i++)
        s.previous.c->data[i] = 0.6 + 0.5 * s.previous.c->data[i];
    s.next = nn_cell_step(cell, s.x_gates, s.previous);
    return s;
}

/* Everything that goes into a step must have some effect on what comes out. */
static bool check_wiring(nn_report *report, const nn_cell *cell)
{
    const int gates = cell->kind->gates;
    one_step s = step_once(cell);
    if (s.next.c && nn_same_values(s.next.c, s.previous.c))
        return nn_wrong(report, "the step returns the previous c, not the new one");
    if (nn_same_values(s.next.h, s.previous.h))
        return nn_wrong_unless(report, NN_STARTS_UNEVEN,
                               "the step returns the previous h, not the new one");
    ag_tensor **chunks = ag_scratch(gates * sizeof *chunks),
              *both = s.next.c ? ag_concat(s.next.h, s.next.c, 1) : s.next.h;
    const ag_ancestors used = ag_ancestors_of(both);
    for (int gate = 0; gate < gates; gate++)
        chunks[gate] = ag_chunk(s.x_gates, gate, gates);
    nn_backward_from(both);

    if (s.previous.c && !nn_has_gradient(s.previous.c))
        return nn_wrong_unless(
            report, NN_IGNORES_INPUT,
            ag_is_among(&used, s.previous.c)
                ? "no gradient reaches the previous c, so the cell cannot learn what to remember"
                : "the step ignores the previous c, so the cell's memory lasts one step");
    if (!nn_has_gradient(s.previous.h) && ag_is_among(&used, s.previous.h))
        return nn_wrong_unless(
            report, NN_DETACHES,
            "the previous h is used, but no gradient reaches it: it is detached, or cancels out");
    if (!nn_has_gradient(s.previous.h) && !s.previous.c)
        return nn_wrong_unless(report, NN_IGNORES_INPUT,
                               "the step ignores the previous h, so the cell remembers nothing");
    if (!nn_has_gradient(s.previous.h))
        nn_unusual(report, NN_IGNORES_INPUT,
                   "the step ignores the previous h, so only c carries the past");
    for (int gate = 0; gate < gates; gate++)
        if (!nn_has_gradient(chunks[gate]))
            return nn_wrong_unless(
                report, NN_LEAVES_UNUSED,
                "chunk %d of the %d in x_gates has no effect: that gate is never used, "
                "or another chunk is taken in its place",
                gate, gates);
    return true;
}

/* Two slips that the tape shows, and that a cell can half learn its way around. */
static bool check_gates(nn_report *report, const nn_cell *cell)
{
    one_step s = step_once(cell);
    bool repeats_a_chunk = false;
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next) {
        for (int i = 0; i < 2 && ag_made_by(x, "mul"); i++)
            if (ag_made_by(x->inputs[1 - i], "tanh") &&
                ag_made_by(x->inputs[1 - i]->inputs[0]->base, "add") &&
                (x->inputs[i] == s.previous.h || x->inputs[i] == s.previous.c))
                return nn_wrong_unless(report, NN_BREAKS_HABIT,
                                       "the gate on the previous state is %s, which can turn its "
                                       "sign: a gate is a sigmoid",
                                       nn_place_of(x->inputs[1 - i]).text);
        for (const ag_tensor *twin = x->next;
             twin && ag_made_by(x, "slice") && ag_made_by(x->base, "matmul"); twin = twin->next)
            repeats_a_chunk |= twin->op == x->op && twin->data == x->data;
    }
    if (!repeats_a_chunk || !cell->recurrent)
        return true;
    memset(cell->recurrent->grad, 0, ag_count(cell->recurrent) * sizeof(ag_real));
    ag_tensor **chunks = ag_scratch(cell->kind->gates * sizeof *chunks);
    for (int gate = 0; gate < cell->kind->gates; gate++)
        chunks[gate] = ag_chunk(cell->recurrent, gate, cell->kind->gates);
    nn_backward_from(s.next.c ? ag_concat(s.next.h, s.next.c, 1) : s.next.h);
    for (int gate = 0; gate < cell->kind->gates; gate++)
        if (!nn_has_gradient(chunks[gate]))
            return nn_wrong_unless(
                report, NN_LEAVES_UNUSED,
                "chunk %d of the recurrent product is never used, while another is taken twice",
                gate);
    return true;
}

/* h must tell of this step's token, so it must read the new c and not only the old. */
static bool check_output(nn_report *report, const nn_cell *cell)
{
    one_step s = step_once(cell);
    const ag_ancestors of_h = ag_ancestors_of(s.next.h);
    if (s.next.c && ag_is_among(&of_h, s.previous.c) && !ag_is_among(&of_h, s.next.c->base))
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "h is computed from the previous c, not the new one");
    nn_backward_from(s.next.h);
    return nn_has_gradient(s.x_gates) ||
           nn_wrong_unless(report, NN_IGNORES_INPUT, "the new h ignores this step's input");
}

/* The same token, again and again. A gate between 0 and 1 lets c grow by at most 1 a step and keeps
 * h small. A relu has no such bound, and is used all the same. */
static bool check_growth(nn_report *report, const nn_cell *cell)
{
    enum { STEPS = 300, ROWS = 6 };
    ag_tape_reset();
    ag_tensor *x_gates =
        ag_fill_uniform(ag_constant(AG_SHAPE(ROWS, cell->kind->gates * cell->hidden), NULL), 4);
    nn_state state = nn_cell_zero_state(cell, ROWS);
    double halfway = 0, h = 0, c = 0;
    bool has_relu = false;
    int steps = 0;
    for (ag_mark mark = ag_tape_mark(); steps < STEPS && h < 1e6 && c < 1e6; steps++) {
        state = nn_cell_step(cell, x_gates, state);
        for (const ag_tensor *x = mark.last; steps == 0 && x; x = x->next)
            has_relu |= ag_made_by(x, "relu");
        ag_tensor *kept[] = {state.h, state.c};
        ag_tape_rewind(mark, kept, 2);
        state = (nn_state){kept[0], kept[1]};
        h = nn_largest(state.h);
        c = state.c ? nn_largest(state.c) : 0;
        halfway = steps == STEPS / 2 ? h : halfway;
    }
    if (steps <= 2) /* no growth, but a NaN or an overflow, which a later check traces */
        return true;
    const bool explodes = h >= 1e6 || c >= 1e6, drifts = h > 40 && h > 1.5 * halfway;
    if (!explodes && !drifts)
        return true;
    return (has_relu && !explodes ? nn_unusual : nn_wrong_unless)(
        report, NN_GROWS,
        "the state grows without bound: %s reaches %.3g in %d steps. What multiplies the previous "
        "state must be a gate from 0 to 1, as a sigmoid gives, and the shares of the old and the "
        "new state should sum to 1",
        c >= 1e6 ? "c" : "h", fmax(h, c), steps);
}

static ag_tensor *outcome(const void *kind)
{
    nn_parameters parameters = {0};
    nn_recurrent layer = layer_of(&parameters, kind, 2 * WIDTH);
    ag_tensor *x = ag_scale(nn_random_variable(AG_SHAPE(2, 9, IN)), 20);
    ag_tensor *y = ag_detach(all_states(&layer, x, (int[]){9, 4}));
    nn_parameters_free(&parameters);
    return y;
}

nn_remark nn_check_cell(const nn_cell_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    nn_parameters parameters = {0};
    nn_recurrent layer = layer_of(&parameters, kind, nn_width_to_suit(kind->settings, WIDTH));
    const nn_cell *cell = &layer.cells[0][NN_FORWARD];
    const nn_layer_test test = {all_states, &layer, IN, .parameters = &parameters};

    /* Growth comes first, as it would show in the other checks only as an overflow. The wiring is
     * read off gradients, which the layer's checks vouch for. */
    (void)(check_growth(&report, cell) && nn_check_as_layer(&report, test) &&
           check_wiring(&report, cell) && check_gates(&report, cell) &&
           check_output(&report, cell) && nn_check_layer_parameters(&report, test) &&
           NN_CHECK_SETTINGS(&report, kind, outcome));
    nn_remark remark = nn_report_end(&report);
    nn_parameters_free(&parameters);
    return remark;
}
