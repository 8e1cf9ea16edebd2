#include "autograd/inspect/gradient_check.h"

#include <math.h>
#include <string.h>

#include "autograd/autograd.h"
#include "autograd/fast/pointwise.h"
#include "autograd/inspect/ancestors.h"
#include "autograd/inspect/finite_difference.h"
#include "autograd/inspect/print.h"

enum { SAMPLE = 6 };
static thread_local size_t check_all_up_to; /* elements; of a larger tensor, a sample */

static ag_real *copy_of(const ag_real *numbers, size_t count)
{
    return memcpy(ag_scratch(count * sizeof *numbers), numbers, count * sizeof *numbers);
}

/* Which element to check in turn `turn`. A sample begins with the largest claimed gradient. */
static size_t choose_element(size_t turn, const ag_real *claimed, size_t count)
{
    if (count <= check_all_up_to)
        return turn;
    size_t chosen = ag_random_bits(&(ag_random){turn + count}) % count;
    for (size_t i = 0; turn == 0 && i < count; i++)
        chosen = fabs(claimed[i]) > fabs(claimed[chosen]) ? i : chosen;
    return chosen;
}

/* Compares x's claimed gradient with finite differences. If they differ, notes the first such
 * element and returns what the pattern of the differences points to. */
static ag_cause compare(ag_verdict *verdict, ag_probe probe, ag_tensor *x, const ag_real *claimed)
{
    size_t count = ag_count(x), turns = count <= check_all_up_to ? count : SAMPLE;
    double factor = 0;
    bool wrong = false, one_factor = true;
    for (size_t turn = 0; turn < turns; turn++) {
        size_t i = choose_element(turn, claimed, count);
        double measured;
        ag_agreement agreement = ag_compare_slope(probe, &x->data[i], claimed[i], &measured);
        verdict->checked++;
        verdict->kinks += agreement == AG_AT_A_KINK;
        verdict->roundings += agreement == AG_LOST_IN_ROUNDING;
        if (agreement == AG_DISAGREES && !wrong) {
            wrong = true;
            verdict->index = i;
            verdict->claimed = claimed[i];
            verdict->measured = measured;
            factor = claimed[i] / measured;
        }
        if (agreement == AG_DISAGREES)
            one_factor &= fabs(claimed[i] / measured - factor) <= 0.02 * fabs(factor);
        one_factor &= agreement != AG_AGREES || measured == 0;
    }
    ag_probe_replay(probe);
    return !wrong                        ? AG_CORRECT
           : !isfinite(verdict->claimed) ? AG_NOT_FINITE
           : !one_factor                 ? AG_WRONG_DERIVATIVE
           : factor == 0                 ? AG_NO_GRADIENT
           : fabs(factor + 1) < 0.02     ? AG_WRONG_SIGN
                                         : AG_CONSTANT_FACTOR;
}

/* ---- One op, on copies of its inputs ---- */

/* Runs y's backward with that upstream gradient, and returns the gradient of one input, which
 * starts as `start` or as zeros. */
static ag_real *run_backward(ag_tensor *y, const ag_real *upstream, int input, const ag_real *start)
{
    y->grad = copy_of(upstream, ag_count(y));
    for (int i = 0; i < y->input_count; i++)
        if (y->inputs[i]->needs_grad)
            y->inputs[i]->grad = ag_constant(y->inputs[i]->shape, i == input ? start : NULL)->data;
    if (y->op->backward)
        y->op->backward(y);
    return y->inputs[input]->grad;
}

/* Whether some element of `got` is not `a` + `b`; if so, notes the first. */
static bool differs(ag_verdict *verdict, const ag_real *got, const ag_real *a, const ag_real *b,
                    size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs((double)got[i] - a[i] - b[i]) >
            1e-3 * (1 + fabs((double)a[i]) + fabs((double)b[i]))) {
            verdict->index = i;
            verdict->claimed = got[i];
            verdict->measured = a[i] + b[i];
            return true;
        }
    return false;
}

/* The op again, on variables. If `spread` is set, broadcast inputs are first given y's shape. */
static ag_tensor *isolate(const ag_tensor *y, bool spread)
{
    ag_tensor **inputs = ag_scratch(y->input_count * sizeof *inputs);
    for (int i = 0; i < y->input_count; i++) {
        ag_tensor *x = ag_dense(y->inputs[i]);
        if (spread)
            x = ag_add(x, ag_constant(y->shape, NULL));
        inputs[i] = (y->inputs[i]->needs_grad ? ag_variable : ag_constant)(x->shape, x->data);
        for (size_t j = 0; j < ag_count(x); j++) /* a mask's filler would swallow any nudge */
            if (fabs(inputs[i]->data[j]) > 1e20)
                inputs[i]->data[j] = copysign(7 + j % 5, inputs[i]->data[j]);
    }
    return ag_apply(y->op, y->shape, y->input_count, inputs, y->attributes);
}

/* Whether the gradient is right if backward finds the values of `meant` in `read`. */
static bool is_right_with(ag_probe probe, ag_tensor *read, const ag_tensor *meant)
{
    ag_tensor *y = probe.steps[0];
    ag_real *own = read->data;
    read->data = meant->data;
    const ag_real *claimed = run_backward(y, probe.upstream, 0, NULL);
    read->data = own;
    return compare(&(ag_verdict){0}, probe, y->inputs[0], claimed) == AG_CORRECT;
}

static ag_cause check_input(ag_verdict *verdict, const ag_tensor *original, int input, bool spread)
{
    ag_tensor *y = isolate(original, spread), *x = y->inputs[input];
    size_t count = ag_count(x);
    ag_probe probe = {&y, 1, y, .upstream = ag_uneven_numbers(ag_count(y))};
    ag_probe_replay(probe);
    const ag_real *claimed = run_backward(y, probe.upstream, input, NULL);
    const ag_real *start = ag_uneven_numbers(count);
    if (differs(verdict, run_backward(y, probe.upstream, input, start), start, claimed, count))
        return AG_OVERWRITTEN;

    ag_cause cause = compare(verdict, probe, x, claimed);
    if (cause == AG_CORRECT || cause == AG_NOT_FINITE)
        return cause;
    ag_verdict aside = {0};
    const ag_real *doubled = ag_scale(ag_constant(y->shape, probe.upstream), 2)->data;
    if (differs(&aside, run_backward(y, doubled, input, NULL), claimed, claimed, count))
        return AG_UPSTREAM_IGNORED;
    if (y->op->forward == ag_pointwise_forward && count < ag_count(y) &&
        check_input(&aside, original, input, true) == AG_CORRECT)
        return AG_BROADCAST_NOT_SUMMED;
    if (y->input_count == 1 && ag_shape_equal(x->shape, y->shape))
        return is_right_with(probe, x, y)   ? AG_TAKEN_AT_INPUT
               : is_right_with(probe, y, x) ? AG_TAKEN_AT_OUTPUT
                                            : cause;
    return cause;
}

static void explain(ag_verdict *verdict, const char *subject, const ag_tensor *x)
{
    static const char *const causes[] = {
        [AG_NO_GRADIENT] = "no gradient arrives there at all",
        [AG_WRONG_SIGN] = "the sign is wrong",
        [AG_CONSTANT_FACTOR] = "it is off by a constant factor of",
        [AG_OVERWRITTEN] = "the gradient is overwritten instead of accumulated: use +=",
        [AG_UPSTREAM_IGNORED] = "the upstream gradient is dropped: multiply by y's grad",
        [AG_BROADCAST_NOT_SUMMED] =
            "this input is broadcast, and its gradient is not summed over the copies",
        [AG_NOT_FINITE] = "the gradient is not finite there",
        [AG_WRONG_DERIVATIVE] = "the derivative's formula is wrong",
        [AG_TAKEN_AT_INPUT] =
            "the derivative is taken at its input, but the formula is one of its output",
        [AG_TAKEN_AT_OUTPUT] =
            "the derivative is taken at its output, but the formula is one of its input",
        [AG_WRONG_TOGETHER] = "each op is right alone, so the gradient goes astray between them"};
    FILE *out = ag_open_text(verdict->message, sizeof verdict->message);
    fprintf(out, "%s, element %s: backward gives %.6g, but %s %.6g; %s", subject,
            ag_index_text(x->shape, verdict->index).text, verdict->claimed,
            verdict->cause == AG_OVERWRITTEN ? "adding to what was there gives"
                                             : "finite differences give",
            verdict->measured, causes[verdict->cause]);
    if (verdict->cause == AG_CONSTANT_FACTOR)
        fprintf(out, " %.3g", verdict->claimed / verdict->measured);
    fclose(out);
}

static void check_op(ag_verdict *verdict, const ag_tensor *y)
{
    if (y->base != y || strcmp(y->op->name, "detach") == 0)
        return;
    for (int i = 0; i < y->input_count && verdict->cause == AG_CORRECT; i++) {
        if (!y->inputs[i]->needs_grad)
            continue;
        ag_mark mark = ag_tape_mark();
        verdict->cause = check_input(verdict, y, i, false);
        ag_tape_rewind(mark, NULL, 0);
        if (verdict->cause == AG_CORRECT)
            continue;
        verdict->op = y->op->name;
        verdict->path = y->scope->path;
        verdict->input = i;
        char subject[320];
        snprintf(subject, sizeof subject, "the backward of %s%s%s is wrong for input %d %s",
                 verdict->op, *verdict->path ? " in " : "", verdict->path, i,
                 ag_shape_text(y->inputs[i]->shape).text);
        explain(verdict, subject, y->inputs[i]);
    }
}

/* ---- The whole ---- */

static void check_whole(ag_verdict *verdict, ag_tensor *y, const ag_ancestors *ancestors)
{
    /* Views follow their bases, and what passes no gradient counts as a constant. */
    ag_tensor **steps = ag_scratch(ancestors->count * sizeof *steps);
    ag_probe probe = {steps, 0, y, .upstream = ag_uneven_numbers(ag_count(y))};
    for (ag_tensor *x = ag_tape_first(); x != y->next; x = x->next)
        if (x->base == x && x->input_count > 0 && x->needs_grad && ag_is_among(ancestors, x))
            steps[probe.step_count++] = x;
    ag_real **own_gradients = ag_scratch(ancestors->count * sizeof *own_gradients);
    for (int i = 0; i < ancestors->count; i++) {
        ag_tensor *x = ancestors->items[i];
        own_gradients[i] = x->grad;
        if (ag_is_parameter(x))
            x->grad = ag_constant(x->shape, NULL)->data;
    }
    ag_probe_replay(probe);
    ag_backward(ag_sum(ag_mul(y, ag_constant(y->shape, probe.upstream))));

    for (int i = ancestors->count - 1; i >= 0; i--) {
        ag_tensor *x = ancestors->items[i];
        bool leaf = x->input_count == 0 && x->needs_grad && x->grad;
        if (leaf && verdict->cause == AG_CORRECT &&
            compare(verdict, probe, x, x->grad) != AG_CORRECT) {
            verdict->cause = AG_WRONG_TOGETHER;
            explain(verdict, ag_label(x), x);
        }
        if (ag_is_parameter(x))
            x->grad = own_gradients[i];
    }
}

/* The check runs backward itself, and must not take the caller's gradients away. */
static ag_real **gradients_on_tape(void)
{
    size_t count = 0;
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next)
        count++;
    ag_real **gradients = ag_scratch(count * sizeof *gradients), **next = gradients;
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next)
        *next++ = x->grad;
    return gradients;
}

static ag_verdict check_tape(ag_tensor *y, bool thorough)
{
    check_all_up_to = thorough ? 256 : SAMPLE;
    ag_require_alive("gradient check", y);
    ag_verdict verdict = {0};
    ag_mode mode = ag_set_mode(AG_EVALUATE);
    ag_real **earlier_gradients = gradients_on_tape();
    ag_mark mark = ag_tape_mark();
    y = ag_scale(y, 1); /* dense, and the last on the tape */
    ag_ancestors ancestors = ag_ancestors_of(y);
    for (const ag_tensor *x = ag_tape_first(); x != y && verdict.cause == AG_CORRECT; x = x->next)
        if (ag_is_among(&ancestors, x))
            check_op(&verdict, x);

    if (verdict.cause == AG_CORRECT && !y->needs_grad) {
        verdict.cause = AG_NO_GRADIENT;
        snprintf(verdict.message, sizeof verdict.message,
                 "there is nothing to check: no gradient flows from this tensor to a parameter or "
                 "variable");
    }
    if (verdict.cause == AG_CORRECT && thorough)
        check_whole(&verdict, y, &ancestors);
    verdict.ok = verdict.cause == AG_CORRECT;
    if (verdict.ok)
        snprintf(verdict.message, sizeof verdict.message,
                 "backward is the derivative of what the tape recorded: of %d slopes, %d agree, %d "
                 "sit on a kink and %d are lost in rounding. The code was not run again, so a "
                 "value that left the tape would not show",
                 verdict.checked, verdict.checked - verdict.kinks - verdict.roundings,
                 verdict.kinks, verdict.roundings);
    ag_tape_rewind(mark, NULL, 0);
    for (ag_tensor *x = ag_tape_first(); x; x = x->next)
        x->grad = *earlier_gradients++;
    ag_set_mode(mode);
    return verdict;
}

ag_verdict ag_check_gradients(ag_tensor *y)
{
    return check_tape(y, true);
}

ag_verdict ag_spot_check_ops(ag_tensor *y)
{
    return check_tape(y, false);
}
