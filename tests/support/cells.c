#include "tests/support/cells.h"

enum { BATCH = 2, HIDDEN = 3, MOST_GATES = 4 };

typedef struct {
    unit_equations equations;
    int gates;
    ag_tensor *x_gates, *h_gates;
    nn_state previous, next;
} trial;

/* Whether the cell did what the equations do with that mistake, and with two gates swapped. */
static bool explains(const trial *t, int mistake, int gate, int other_gate)
{
    for (int unit = 0; unit < BATCH * HIDDEN; unit++) {
        double x[MOST_GATES], u[MOST_GATES];
        for (int g = 0; g < t->gates; g++) {
            int from = g == gate ? other_gate : g == other_gate ? gate : g;
            int at = (unit / HIDDEN * t->gates + from) * HIDDEN + unit % HIDDEN;
            x[g] = ag_value(t->x_gates, at);
            u[g] = ag_value(t->h_gates, at);
        }
        unit_state previous = {ag_value(t->previous.h, unit), ag_value(t->previous.c, unit)};
        unit_state expected = t->equations(x, u, previous, mistake);
        if (!nn_nearly_equal(expected.h, ag_value(t->next.h, unit)) ||
            (t->next.c && !nn_nearly_equal(expected.c, ag_value(t->next.c, unit))))
            return false;
    }
    return true;
}

static void diagnose(const trial *t, const char *const gates[], const char *const mistakes[])
{
    if (explains(t, 0, 0, 0))
        return;
    for (int i = 0; mistakes[i]; i++)
        if (explains(t, i + 1, 0, 0))
            ck_abort_msg("%s", mistakes[i]);
    for (int gate = 0; gate < t->gates; gate++)
        for (int other = gate + 1; other < t->gates; other++)
            if (explains(t, 0, gate, other))
                ck_abort_msg("the %s and %s gates are swapped", gates[gate], gates[other]);
    trial without_c = *t;
    without_c.next.c = NULL;
    ck_assert_msg(!explains(&without_c, 0, 0, 0),
                  "h is right, but the c that is handed to the next step is not forget * "
                  "c_previous + input * update itself");
    ck_abort_msg("the step does not compute the equations at the top of its file. If you "
                 "mean it to differ, make it a cell of your own: see examples/templates/cell.c");
}

void assert_cell_equations(const char *name, unit_equations equations, const char *const gates[],
                           const char *const mistakes[])
{
    nn_parameters parameters = {.most_to_fill = 1};
    nn_cell cell = nn_cell_new(&parameters, name, nn_cell_named(name), 1, HIDDEN);
    trial t = {.equations = equations, .gates = cell.kind->gates};
    ag_fill_uniform(cell.recurrent, 1);
    t.x_gates = nn_random_variable(AG_SHAPE(BATCH, t.gates * HIDDEN));
    t.previous.h = nn_random_variable(AG_SHAPE(BATCH, HIDDEN));
    t.previous.c = nn_random_variable(AG_SHAPE(BATCH, HIDDEN));
    t.h_gates = ag_matmul(t.previous.h, cell.recurrent);
    t.next = nn_cell_step(&cell, t.x_gates, t.previous);
    diagnose(&t, gates, mistakes);
    nn_parameters_free(&parameters);
}
