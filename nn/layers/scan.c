#include "nn/layers/scan.h"

#include "autograd/fast/weights.h"
#include "nn/layers/scan_replacement.h"

nn_bundle nn_bundle_select(nn_bundle bundle, int count, const int rows[])
{
    bool in_place = true;
    for (int i = 0; i < count; i++)
        in_place &= rows[i] == i;
    ag_tensor *ids = NULL;
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (bundle.part[p] && !(in_place && ag_size(bundle.part[p], 0) == count)) {
            ids = ids ? ids : ag_ids(count, rows);
            bundle.part[p] = ag_gather(bundle.part[p], ids);
        }
    return bundle;
}

static ag_tensor *rows_of(ag_tensor *x, int start, int end)
{
    return start == 0 && end == ag_size(x, 0) ? x : ag_slice(x, 0, start, end);
}

static nn_bundle bundle_rows(nn_bundle bundle, int start, int end)
{
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (bundle.part[p])
            bundle.part[p] = rows_of(bundle.part[p], start, end);
    return bundle;
}

/* The bundles' rows, one after another. */
static nn_bundle stack(int count, const nn_bundle bundles[])
{
    nn_bundle result = {0};
    ag_tensor **pieces = ag_scratch(count * sizeof *pieces);
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (bundles[0].part[p]) {
            for (int i = 0; i < count; i++)
                pieces[i] = bundles[i].part[p];
            result.part[p] = ag_concat_all(count, pieces, 0);
        }
    return result;
}

static bool same_row_shape(const ag_tensor *a, const ag_tensor *b)
{
    ag_shape shape = a->shape;
    shape.size[0] = b->shape.size[0];
    return ag_shape_equal(shape, b->shape);
}

/* The final states as one bundle. Parts that grew from step to step do not stack, and are left out.
 */
static nn_bundle stack_states(int count, nn_bundle states[])
{
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        for (int i = 1; i < count && states[0].part[p]; i++)
            if (!states[i].part[p] || !same_row_shape(states[0].part[p], states[i].part[p]))
                states[0].part[p] = NULL;
    return stack(count, states);
}

static void require_rows(const char *what, nn_bundle bundle, int rows)
{
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (bundle.part[p] && ag_size(bundle.part[p], 0) != rows)
            ag_fail("scan: part %d of the %s is %s, but must have a row for each of %d sentences",
                    p, what, ag_shape_text(bundle.part[p]->shape).text, rows);
}

static thread_local nn_scan_function replaced_by;

void nn_set_scan_function(nn_scan_function replacement)
{
    replaced_by = replacement;
}

/* With the longest sentence first, those that are running are always the first rows. Going forward,
 * the last rows drop out as their sentences end. In reverse, rows join as theirs begin. */
nn_scanned nn_scan(nn_step_function function, const void *layer, nn_sequences inputs,
                   nn_bundle fixed, nn_bundle initial, nn_direction direction)
{
    if (replaced_by)
        return replaced_by(function, layer, inputs, fixed, initial, direction);
    const nn_packing *packing = inputs.packing;
    const int batch = packing->batch, steps = packing->steps, *first_row = packing->first_row;
    require_rows("fixed bundle", fixed, batch);
    require_rows("initial state", initial, batch);
    fixed = nn_bundle_select(fixed, batch, packing->order);
    initial = nn_bundle_select(initial, batch, packing->order);

    nn_bundle *outputs = ag_scratch(steps * sizeof *outputs);
    nn_bundle *ended = (nn_bundle *)ag_scratch(steps * sizeof *ended) + steps; /* fills backwards */
    int ended_count = 0;
    int running = direction == NN_FORWARD ? batch : first_row[steps] - first_row[steps - 1];
    nn_bundle state = bundle_rows(initial, 0, running);

    ag_loop_begin();
    for (int i = 0; i < steps; i++) {
        int time = direction == NN_FORWARD ? i : steps - 1 - i;
        int rows = first_row[time + 1] - first_row[time];
        ag_enter_step(time);
        if (rows < running) {
            ended[-++ended_count] = bundle_rows(state, rows, running);
            state = bundle_rows(state, 0, rows);
        } else if (rows > running) {
            state = stack(2, (nn_bundle[]){state, bundle_rows(initial, running, rows)});
        }
        running = rows;

        nn_step step = {.time = time, .state = state};
        step.input = rows_of(inputs.rows, first_row[time], first_row[time + 1]);
        step.fixed = bundle_rows(fixed, 0, rows);
        function(layer, &step);
        require_rows("new state", step.state, rows);
        require_rows("output", step.output, rows);
        state = step.state;
        outputs[time] = step.output;
        ag_leave();
    }
    ag_loop_end();
    ended[-++ended_count] = state;

    nn_scanned result = {.output = stack(steps, outputs)};
    result.state =
        nn_bundle_select(stack_states(ended_count, ended - ended_count), batch, packing->rank);
    return result;
}
