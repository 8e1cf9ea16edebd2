#include "nn/battery/general.h"

#include <stdlib.h>
#include <string.h>

#include "autograd/inspect/ancestors.h"

static ag_tensor *run(nn_computation c)
{
    return c.f(c.data);
}

/* ---- NaN and infinity ---- */

static ag_nan_trace traced(nn_computation c, double size)
{
    const size_t count = c.input ? ag_count(c.input) : 0;
    const ag_real *original = c.input ? ag_constant(c.input->shape, c.input->data)->data : NULL;
    for (size_t i = 0; i < count; i++)
        c.input->data[i] *= size;
    ag_nan_trace trace;
    ag_nan_trace_start(&trace, false);
    nn_backward_from(run(c));
    ag_nan_trace_stop(&trace);
    for (size_t i = 0; i < count; i++)
        c.input->data[i] = original[i];
    return trace;
}

bool nn_check_finite(nn_report *report, nn_computation c, const char *when)
{
    ag_nan_trace trace = traced(c, 1);
    if (!trace.found)
        return true;
    const bool at_zero = ag_made_by(trace.culprit, "sqrt") || ag_made_by(trace.culprit, "div") ||
                         ag_made_by(trace.culprit, "log");
    return nn_wrong(report, "%s, %.500s%s", when, trace.message,
                    at_zero ? ". Keep what goes into a root, a logarithm or a divisor above 0, as "
                              "with a small ε inside"
                            : "");
}

/* A quotient of two sigmoids is 0 / 0 only for inputs that training hardly reaches. An exponential
 * or a logarithm fails much sooner. */
bool nn_check_large_inputs(nn_report *report, nn_computation c)
{
    const double sizes[] = {10, 2000};
    for (int i = 0; i < 2; i++) {
        ag_nan_trace trace = traced(c, sizes[i]);
        if (trace.found && i == 1 && ag_made_by(trace.culprit, "div"))
            return nn_unusual(report, NN_OVERFLOWS, "on inputs of size %g, %.300s", sizes[i],
                              trace.message);
        if (trace.found)
            return nn_wrong_unless(
                report, NN_OVERFLOWS, "it is numerically unstable: on inputs of size %g, %.500s%s",
                sizes[i], trace.message,
                ag_made_by(trace.culprit, "exp")
                    ? ". Keep the exponent at or below 0, as by subtracting the largest value"
                    : "");
    }
    return true;
}

/* ---- The tape ---- */

typedef struct {
    ag_observer observer;
    const ag_tensor *first; /* of the run that is being repeated */
    const ag_tensor *start, *target;
} spoiler;

/* Changes the tensor that stands in this run where the target stood in the first. */
static void spoil(ag_observer *observer, ag_tensor *y, ag_pass pass)
{
    const spoiler *s = (spoiler *)observer;
    const ag_tensor *then = s->target, *now = y;
    while (then != s->first && now != s->start)
        then = then->previous, now = now->previous;
    for (size_t i = 0;
         pass == AG_FORWARD && then == s->first && now->previous == s->start && i < ag_count(y);
         i++)
        y->data[i] = i % 2 ? -y->data[i] : 0;
}

/* No op reads x, but code that chooses a branch or builds a mask may. */
static bool is_read_by_hand(nn_computation c, const ag_tensor *first, const ag_tensor *x,
                            const ag_tensor *y)
{
    ag_mark mark = ag_tape_mark();
    spoiler s = {{.after = spoil}, first, mark.last, x};
    ag_set_step(ag_get_step());
    ag_add_observer(&s.observer);
    bool read = !nn_same_values(run(c), y);
    ag_remove_observer(&s.observer);
    ag_tape_rewind(mark, NULL, 0);
    return read;
}

static bool check_suspects(nn_report *report, nn_computation c)
{
    const ag_tensor *first = ag_scalar(0); /* marks the place */
    ag_set_step(ag_get_step());
    ag_tensor *y = run(c);
    for (const ag_tensor *x = first; (x = ag_find_unused(x->next, y));)
        if (!is_read_by_hand(c, first->next, x, y) &&
            !nn_wrong_unless(report, NN_LEAVES_UNUSED,
                             "a result is computed and never used: %s. An op returns a new tensor, "
                             "and leaves its input as it was",
                             nn_place_of(x).text))
            return false;

    const ag_tensor *flat = ag_find_flat(first, 0.9);
    if (flat)
        return nn_wrong_unless(report, NN_STARTS_UNEVEN,
                               "%s is %s from the start, so next to no gradient passes it: "
                               "check the size of the weights and of what goes into it",
                               nn_place_of(flat).text,
                               ag_made_by(flat, "relu") ? "dead" : "saturated");
    flat = ag_find_flat(first, 0.5);
    return !flat || ag_made_by(flat, "relu") ||
           nn_unusual(report, NN_STARTS_UNEVEN, "over half of %s is saturated from the start",
                      nn_place_of(flat).text);
}

bool nn_check_tape(nn_report *report, nn_computation c)
{
    const int count = c.parameters ? c.parameters->count : 0;
    ag_tensor **inputs = ag_scratch((count + 1) * sizeof *inputs);
    for (int i = 0; i <= count; i++)
        inputs[i] = i < count ? c.parameters->tensors[i] : c.input;
    ag_mode mode = ag_set_mode(AG_TRAIN);
    ag_verdict verdict = ag_check_function(c.f, c.data, count + 1, inputs);
    bool well =
        (verdict.ok || nn_wrong(report, "%s", verdict.message)) &&
        (!verdict.detached ||
         nn_unusual(report, NN_DETACHES, "an ag_detach in \"%s\" holds back part of the gradient",
                    verdict.detached)) &&
        check_suspects(report, c);
    ag_set_mode(mode);
    return well;
}

/* ---- Parameters ---- */

/* Notes which parameters get a gradient, and then moves the weights a little: only those that have
 * one, as training would, or all of them. */
static void shake(nn_computation c, bool all, bool learns[])
{
    ag_mark mark = ag_tape_mark();
    nn_parameters_zero_gradients(c.parameters);
    nn_backward_from(run(c));
    for (int p = 0; p < c.parameters->count; p++) {
        ag_tensor *parameter = c.parameters->tensors[p];
        learns[p] |= nn_has_gradient(parameter) || !parameter->needs_grad;
        ag_random random = ag_random_new();
        for (size_t i = 0; i < ag_count(parameter); i++)
            if (all || (learns[p] && parameter->grad[i] != 0))
                parameter->data[i] += 0.2 * ag_random_uniform(&random) - 0.1;
    }
    nn_parameters_zero_gradients(c.parameters);
    ag_tape_rewind(mark, NULL, 0);
}

static bool all_of(const bool flags[], int count)
{
    return !memchr(flags, false, count);
}

static bool judge_parameter(nn_report *report, nn_computation c, const ag_tensor *parameter,
                            bool could_learn)
{
    const char *name = parameter->name, *last = strrchr(name, '/');
    const ag_ancestors used = ag_ancestors_of(ag_scale(run(c), 1));
    if (could_learn)
        return nn_wrong(report,
                        "the parameter %s never gets a gradient from where it starts: it is "
                        "multiplied by weights that are zero, and stay zero. Give one of them a "
                        "random start",
                        name);
    if (!ag_is_among(&used, parameter) && last && strcmp(last, "/recurrent") == 0)
        return nn_unusual(
            report, NN_LEAVES_UNUSED,
            "the step does without cell->recurrent, which .no_recurrent = true would leave out");
    if (!ag_is_among(&used, parameter))
        return nn_wrong_unless(report, NN_LEAVES_UNUSED,
                               "the parameter %s is never used for the result, so it cannot learn",
                               name);
    if (parameter->shape.rank < 2)
        return nn_unusual(
            report, NN_LEAVES_UNUSED,
            "the parameter %s is used but gets no gradient, like a bias that a softmax cancels",
            name);
    return nn_wrong_unless(report, NN_LEAVES_UNUSED,
                           "the parameter %s is used but gets no gradient, so it cannot learn: "
                           "something after it cancels it, detaches it or multiplies it by 0",
                           name);
}

bool nn_check_parameters(nn_report *report, nn_computation c)
{
    if (!c.parameters)
        return true;
    const int count = c.parameters->count;
    bool *learns = memset(ag_scratch(2 * count + 1), false, 2 * count), *could = learns + count;
    ag_tensor **originals = ag_scratch(count * sizeof *originals);
    for (int p = 0; p < count; p++)
        originals[p] = ag_constant(c.parameters->tensors[p]->shape, c.parameters->tensors[p]->data);
    for (int round = 0; round < 6 && !all_of(learns, count); round++)
        shake(c, round > 3, round > 3 ? could : learns);
    for (int p = 0; p < count; p++)
        memcpy(c.parameters->tensors[p]->data, originals[p]->data,
               ag_count(originals[p]) * sizeof(ag_real));

    for (int p = 0; p < count; p++)
        if (!learns[p] && !judge_parameter(report, c, c.parameters->tensors[p], could[p]))
            return false;
    return true;
}

/* ---- Dropout ---- */

/* If training only zeroes some outputs and multiplies the rest by one factor, that is dropout, and
 * the factor must make up for the share that is dropped. */
static bool check_rescaling(nn_report *report, nn_computation c, const ag_tensor *evaluated)
{
    enum { RUNS = 60 };
    double factor = 0, kept = 0, all = 0;
    bool is_dropout = true;
    ag_set_mode(AG_TRAIN);
    for (int i = 0; i < RUNS && is_dropout; i++) {
        const ag_tensor *trained = run(c);
        for (size_t j = 0; j < ag_count(trained); j++) {
            if (ag_value(evaluated, j) == 0)
                continue;
            double ratio = ag_value(trained, j) / ag_value(evaluated, j);
            factor = factor == 0 ? ratio : factor;
            is_dropout &= ratio == 0 || nn_nearly_equal(ratio, factor);
            kept += ratio != 0;
            all++;
        }
        is_dropout &= kept < all;
    }
    ag_set_mode(AG_EVALUATE);
    double average = factor * kept / all, spread = factor * sqrt(kept * (all - kept) / all) / all;
    if (is_dropout && fabs(average - 1) > 5 * spread)
        return nn_wrong(report,
                        "training outputs average %.2f times those of evaluation: dropout keeps "
                        "%.0f%% of the values, so rescale them by %.2f, not %.2f",
                        average, 100 * kept / all, all / kept, factor);
    return true;
}

static void replace_draws_by_their_mean(ag_observer *observer, ag_tensor *y, ag_pass pass)
{
    (void)observer;
    for (size_t i = 0; pass == AG_FORWARD && ag_made_by(y, "bernoulli") && i < ag_count(y); i++)
        y->data[i] = ag_value(y->inputs[0], 0) * y->attributes.constant;
}

/* Evaluation stands for the average of training: with each random factor at its mean, the two
 * agree. A draw that serves as a mask has no such mean. */
static bool check_expectation(nn_report *report, nn_computation c, ag_tensor *evaluated)
{
    ag_observer observer = {.after = replace_draws_by_their_mean};
    const ag_tensor *start = ag_scalar(0), *draw = NULL;
    ag_add_observer(&observer);
    ag_set_mode(AG_TRAIN);
    ag_tensor *trained = run(c);
    ag_set_mode(AG_EVALUATE);
    ag_remove_observer(&observer);
    for (const ag_tensor *x = start; x; x = x->next) {
        if (ag_made_by(x, "mask") && ag_made_by(x->inputs[1]->base, "bernoulli"))
            return true;
        draw = !draw && ag_made_by(x, "bernoulli") ? x : draw;
    }
    return !draw || nn_largest(ag_sub(trained, evaluated)) < 1e-4 * (1 + nn_largest(evaluated)) ||
           nn_wrong_unless(report, NN_BREAKS_HABIT,
                           "evaluation is not the average of training: with every random draw at "
                           "its mean, the two still differ. Rescale what is kept, or use the same "
                           "share in evaluation. The first draw is %s",
                           nn_place_of(draw).text);
}

bool nn_check_modes(nn_report *report, nn_computation c)
{
    ag_tensor *start = ag_scalar(0), *first = run(c);
    bool repeats = nn_same_values(first, run(c));
    ag_set_mode(AG_NO_GRAD);
    repeats &= nn_same_values(first, run(c));
    ag_set_mode(AG_EVALUATE);
    if (repeats)
        return check_rescaling(report, c, first) && check_expectation(report, c, first);
    for (const ag_tensor *x = start; x; x = x->next)
        if (ag_made_by(x, "bernoulli"))
            return nn_wrong(report,
                            "two evaluations of the same input differ: dropout is left on outside "
                            "AG_TRAIN mode, by %s",
                            nn_place_of(x).text);
    return nn_wrong(
        report,
        "two evaluations of the same input differ: the code draws random numbers outside AG_TRAIN "
        "mode, writes into its input or its weights, or keeps something from one call to the next");
}

nn_place_text nn_hint_at_mixing(void)
{
    nn_place_text hint = {""};
    const ag_tensor *x = ag_find_reshape_for_transpose(ag_tape_first());
    if (x)
        snprintf(hint.text, sizeof hint.text,
                 ". Look for a reshape where a transpose was meant: %.20s becomes %.110s",
                 ag_shape_text(x->inputs[0]->shape).text, nn_place_of(x).text);
    return hint;
}

/* ---- Settings ---- */

bool nn_check_settings(nn_report *report, const void *kind, size_t size,
                       const nn_part_setting settings[], ag_tensor *(*outcome)(const void *kind))
{
    for (int i = 0; i < NN_MOST_SETTINGS && settings[i].name; i++) {
        ag_tape_reset();
        char *copy = memcpy(ag_scratch(size), kind, size);
        nn_part_setting *setting =
            (void *)(copy + ((const char *)&settings[i] - (const char *)kind));
        const double value = setting->value, min = setting->min, max = setting->max;
        const double whole[] = {fmin(2 * value + !value, max), fmax(floor(value / 2), min), min,
                                min};
        const double real[] = {(value + min) / 2, (value + max) / 2, min, max};
        ag_mode mode = ag_set_mode(AG_TRAIN);
        ag_seed(1);
        const ag_tensor *usual = outcome(copy);
        bool matters = min == max;
        for (int other = 0; other < 4 && !matters; other++) {
            setting->value = (setting->whole ? whole : real)[other];
            ag_seed(1);
            matters = !nn_same_values(usual, outcome(copy));
        }
        ag_set_mode(mode);
        if (!matters && !nn_wrong_unless(report, NN_LEAVES_UNUSED,
                                         "the setting --%s has no effect: the code never reads it, "
                                         "or reads another in its place",
                                         setting->name))
            return false;
    }
    return true;
}

int nn_width_to_suit(const nn_part_setting settings[], int least)
{
    int width = least;
    for (int i = 0; i < NN_MOST_SETTINGS && settings[i].name; i++) {
        const int value = settings[i].whole && settings[i].value >= 1 && settings[i].value <= 32
                              ? settings[i].value
                              : 1;
        int multiple = width;
        while (multiple % value != 0)
            multiple += width;
        width = multiple <= 8 * least ? multiple : width;
    }
    return width;
}
