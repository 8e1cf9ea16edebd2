/* The gradient check that runs the code again. For each input x it picks a direction d, and holds
 *
 *     backward's  gradient · d    against    (f(x + h d) - f(x - h d)) / 2h
 *
 * That is two calls for a tensor of any size, and an error in any of its elements shows. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/autograd.h"
#include "autograd/inspect/ancestors.h"
#include "autograd/inspect/finite_difference.h"
#include "autograd/inspect/gradient_check.h"
#include "autograd/inspect/off_tape.h"
#include "autograd/inspect/print.h"

typedef struct {
    ag_observer observer; /* holds each ag_detach at its value in the first run */
    const ag_tensor *detach;
    bool holding;

    ag_function f;
    const void *data;
    ag_tensor *first, *y; /* the ends of the first run */
    ag_tensor outputs;    /* of the latest run */
    const ag_real *upstream;

    ag_tensor *x; /* the input in hand stands at x + distance * direction */
    ag_real *direction, distance;
} trial;

static ag_real *copy_of(const ag_real *numbers, size_t count)
{
    ag_real *copy = ag_scratch(count * sizeof *copy);
    return numbers ? memcpy(copy, numbers, count * sizeof *copy)
                   : memset(copy, 0, count * sizeof *copy);
}

static double dot(size_t count, const ag_real *a, const ag_real *b)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static ag_tensor *run(const trial *t)
{
    ag_set_step(ag_get_step());        /* dropout draws the same numbers each time */
    return ag_scale(t->f(t->data), 1); /* dense, and the last on the tape */
}

static void hold_detach(ag_observer *observer, ag_tensor *y, ag_pass pass)
{
    trial *t = (trial *)observer;
    if (pass != AG_FORWARD || !ag_is_detach(y))
        return;
    while (t->detach != t->y && !ag_is_detach(t->detach))
        t->detach = t->detach->next;
    if (t->detach == t->y)
        return;
    if (ag_shape_equal(y->shape, t->detach->shape))
        memcpy(y->data, t->detach->data, ag_count(y) * sizeof(ag_real));
    t->detach = t->detach->next;
}

static ag_tensor *run_nudged(trial *t)
{
    const size_t count = ag_count(t->x);
    const ag_real *original = copy_of(t->x->data, count);
    for (size_t i = 0; i < count; i++)
        t->x->data[i] += t->distance * t->direction[i];
    t->detach = t->first;
    if (t->holding)
        ag_add_observer(&t->observer);
    ag_tensor *y = run(t);
    ag_remove_observer(&t->observer);
    memcpy(t->x->data, original, count * sizeof *original);
    return y;
}

static void compute_outputs(void *job)
{
    trial *t = job;
    ag_mark mark = ag_tape_mark();
    const ag_tensor *y = run_nudged(t);
    for (size_t i = 0; i < ag_count(t->y); i++)
        t->outputs.data[i] = ag_shape_equal(y->shape, t->y->shape) ? y->data[i] : NAN;
    ag_tape_rewind(mark, NULL, 0);
}

/* Half along the claimed gradient, where its errors weigh most, and half anywhere. */
static ag_real *direction_for(size_t count, const ag_real *gradient)
{
    ag_real *direction = ag_uneven_numbers(count);
    const double length = sqrt(dot(count, gradient, gradient));
    const double own_length = sqrt(dot(count, direction, direction));
    for (size_t i = 0; i < count; i++)
        direction[i] =
            0.4 * direction[i] / own_length + (length > 0 ? 0.6 * gradient[i] / length : 0);
    return direction;
}

/* Names the value that left the tape. If none did, the tape is at fault, or else only rounding. */
static void find_cause(ag_verdict *verdict, trial *t)
{
    char how[320] = "";
    t->distance = sizeof(ag_real) == sizeof(float) ? 1e-3 : 1e-6;
    ag_tape_drop_after(t->y); /* the second run must follow the first */
    run_nudged(t);
    FILE *out = ag_open_text(how, sizeof how);
    const ag_tensor *culprit = ag_find_off_tape(out, t->first, t->y, t->x);
    fclose(out);
    if (!culprit) {
        ag_verdict of_tape = ag_check_gradients(run(t));
        verdict->roundings++;
        if (!of_tape.ok)
            *verdict = of_tape;
        return;
    }
    verdict->cause = AG_LEFT_THE_TAPE;
    verdict->op = culprit->op->name;
    verdict->path = culprit->scope->path;
    snprintf(
        verdict->message, sizeof verdict->message,
        "a value left the tape: %s. For %.60s, backward gives a slope of %.3g, but running the "
        "code again gives %.3g. Compute it with ops, or use ag_detach if no gradient is meant to "
        "flow",
        how, ag_label(t->x), verdict->claimed, verdict->measured);
}

static void check_input(ag_verdict *verdict, trial *t, ag_tensor *x, const ag_real *gradient)
{
    t->x = x;
    t->direction = direction_for(ag_count(x), gradient);
    t->distance = 0;
    t->holding = false;
    verdict->claimed = dot(ag_count(x), gradient, t->direction);
    ag_probe probe = {
        .y = &t->outputs, .upstream = t->upstream, .compute = compute_outputs, .job = t};
    ag_agreement agreement =
        ag_compare_slope(probe, &t->distance, verdict->claimed, &verdict->measured);

    const ag_tensor *detach = t->first;
    while (detach != t->y && !(ag_is_detach(detach) && detach->inputs[0]->needs_grad))
        detach = detach->next;
    if (agreement == AG_DISAGREES && detach != t->y) {
        t->holding = true;
        agreement = ag_compare_slope(probe, &t->distance, verdict->claimed, &verdict->measured);
        verdict->detached = agreement == AG_DISAGREES ? NULL : detach->scope->path;
    }
    verdict->checked++;
    verdict->kinks += agreement == AG_AT_A_KINK;
    verdict->roundings += agreement == AG_LOST_IN_ROUNDING;
    if (agreement == AG_DISAGREES)
        find_cause(verdict, t);
}

/* The gradient of each input, by the backward that trains or by the textbook's. */
static ag_real **gradients_of(const trial *t, int count, ag_tensor *const inputs[], bool fast)
{
    ag_real **gradients = ag_scratch(count * sizeof *gradients);
    for (int i = 0; i < count; i++) {
        gradients[i] = inputs[i]->grad; /* a parameter's own waits here */
        inputs[i]->grad = ag_is_parameter(inputs[i]) ? copy_of(NULL, ag_count(inputs[i])) : NULL;
    }
    ag_context context = ag_get_context();
    context.lean = fast;
    context.unoptimized = !fast;
    context = ag_set_context(context);
    if (t->y->needs_grad)
        ag_backward(ag_sum(ag_mul(t->y, ag_constant(t->y->shape, t->upstream))));
    ag_set_context(context);
    for (int i = 0; i < count; i++) {
        ag_real *found = copy_of(inputs[i]->grad, ag_count(inputs[i]));
        inputs[i]->grad = ag_is_parameter(inputs[i]) ? gradients[i] : NULL;
        gradients[i] = found;
    }
    return gradients;
}

static void compare_passes(ag_verdict *verdict, int count, ag_tensor *const inputs[],
                           ag_real *const fast[], ag_real *const textbook[])
{
    double all = 0;
    for (int i = 0; i < count; i++)
        all += dot(ag_count(inputs[i]), textbook[i], textbook[i]);
    for (int i = 0; i < count; i++)
        for (size_t j = 0; j < ag_count(inputs[i]); j++)
            if (isfinite(all) && !(fabs((double)fast[i][j] - textbook[i][j]) <= 1e-4 * sqrt(all))) {
                verdict->cause = AG_WRONG_WHEN_FAST;
                snprintf(verdict->message, sizeof verdict->message,
                         "the backward that trains gives %.6g for element %s of %s, but the "
                         "textbook's gives %.6g: some op's backward reads a gradient other than "
                         "its result's, or writes one other than its inputs'",
                         fast[i][j], ag_index_text(inputs[i]->shape, j).text, ag_label(inputs[i]),
                         textbook[i][j]);
                return;
            }
}

/* Those in more[], and the parameters and variables from before the run that it used. */
static int list_inputs(const trial *t, int count, ag_tensor *const more[], ag_tensor ***list)
{
    ag_ancestors used = ag_ancestors_of(t->y);
    ag_tensor **next = *list = ag_scratch((used.count + count) * sizeof *next);
    for (ag_tensor *x = ag_tape_first(); x != t->first; x = x->next)
        if (x->needs_grad && x->input_count == 0 && ag_is_among(&used, x))
            *next++ = x;
    for (int i = 0; i < used.count; i++)
        if (used.items[i]->needs_grad && ag_is_parameter(used.items[i]))
            *next++ = used.items[i];
    for (int i = 0; i < count; i++)
        if (more[i] && more[i]->needs_grad && !ag_is_among(&used, more[i]))
            *next++ = more[i];
    return (int)(next - *list);
}

static ag_verdict check_ops(const trial *t)
{
    ag_mark mark = ag_tape_mark();
    ag_tensor *y = run(t);
    ag_verdict verdict = ag_spot_check_ops(y);
    if (!verdict.ok && verdict.op) /* more elements tell the cause better */
        verdict = ag_check_gradients(y);
    ag_tape_rewind(mark, NULL, 0);
    return verdict.ok || !verdict.op ? (ag_verdict){0} : verdict;
}

ag_verdict ag_check_function(ag_function f, const void *data, int count, ag_tensor *const more[])
{
    trial t = {.observer.after = hold_detach, .f = f, .data = data};
    ag_verdict verdict = check_ops(&t);
    if (verdict.cause != AG_CORRECT)
        return verdict;

    ag_mark mark = ag_tape_mark();
    t.y = run(&t);
    t.first = mark.last ? mark.last->next : ag_tape_first();
    t.upstream = ag_uneven_numbers(ag_count(t.y));
    t.outputs = *t.y;
    t.outputs.data = copy_of(NULL, ag_count(t.y));
    ag_tensor **inputs;
    count = list_inputs(&t, count, more, &inputs);
    ag_real **textbook = gradients_of(&t, count, inputs, false);
    ag_real **fast = gradients_of(&t, count, inputs, true);

    for (int i = 0; i < count && verdict.cause == AG_CORRECT; i++)
        check_input(&verdict, &t, inputs[i], textbook[i]);
    if (verdict.cause == AG_CORRECT)
        compare_passes(&verdict, count, inputs, fast, textbook);
    ag_tape_rewind(mark, NULL, 0);
    if (verdict.cause != AG_CORRECT)
        return verdict;

    verdict.ok = count > 0;
    verdict.cause = verdict.ok ? AG_CORRECT : AG_NO_GRADIENT;
    FILE *out = ag_open_text(verdict.message, sizeof verdict.message);
    if (verdict.ok)
        fprintf(out,
                "the gradients are right: each op passes alone, and the code was run again with "
                "each of %d tensors nudged: %d slopes agree, %d sit on a kink and %d are lost in "
                "rounding",
                count, count - verdict.kinks - verdict.roundings, verdict.kinks, verdict.roundings);
    else
        fputs("there is nothing to check: the function uses no parameter, and no variable that was "
              "made before it",
              out);
    if (verdict.detached)
        fprintf(out, ". An ag_detach%s%s holds back some gradient, which is taken as meant",
                *verdict.detached ? " in " : "", verdict.detached);
    fclose(out);
    return verdict;
}
