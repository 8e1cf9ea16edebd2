/* The checks that fit any optimizer. They feed it gradients of their own making, and watch its
 * steps. */
#include "nn/battery/general.h"

enum { ROWS = 4, COLUMNS = 6, COUNT = ROWS * COLUMNS, LONG_RUN = 200 };
static const double RATE = 0.01;

/* A matrix and its optimizer. */
typedef struct {
    nn_parameters parameters;
    ag_tensor *weight;
    nn_optimizer optimizer;
} trial;

/* Of both signs, from 0.5 to 1.5 in size. */
static double uneven(int i)
{
    ag_random random = {i};
    return (0.5 + ag_random_uniform(&random)) * (ag_random_below(&random, 2) ? 1 : -1);
}

static void start(trial *t, const nn_optimizer_kind *kind, ag_shape shape, double rate)
{
    *t = (trial){0};
    t->weight = nn_parameter_zeros(&t->parameters, "weight", shape);
    t->optimizer = nn_optimizer_new(kind, &t->parameters, rate);
}

static void finish(trial *t)
{
    nn_optimizer_free(&t->optimizer);
    nn_parameters_free(&t->parameters);
}

/* What is subtracted from the weights, for that multiple of a fixed gradient. The weights are put
 * back each time, and some rules need them to have a size. */
static ag_tensor *step_for(trial *t, double gradient, double weight)
{
    ag_tensor *step = ag_constant(t->weight->shape, NULL);
    for (size_t i = 0; i < ag_count(step); i++) {
        t->weight->grad[i] = gradient * uneven(i % COUNT);
        step->data[i] = t->weight->data[i] = weight * uneven(i % COUNT + COUNT);
    }
    nn_optimizer_step(&t->optimizer);
    for (size_t i = 0; i < ag_count(step); i++)
        step->data[i] -= t->weight->data[i];
    return step;
}

/* The step's part along the gradient, for each weight, as a multiple of RATE. */
static double downhill(const ag_tensor *step)
{
    double sum = 0;
    for (size_t i = 0; i < ag_count(step); i++)
        sum += step->data[i] * (uneven(i % COUNT) > 0 ? 1 : -1);
    return sum / ag_count(step) / RATE;
}

/* The last of so many steps with the same gradient. */
static ag_tensor *last_step(const nn_optimizer_kind *kind, ag_shape shape, int steps, double rate,
                            double gradient, double weight)
{
    trial t;
    start(&t, kind, shape, rate);
    ag_tensor *step = NULL;
    for (int i = 0; i < steps; i++)
        step = step_for(&t, gradient, weight);
    finish(&t);
    return step;
}

static double pace(const nn_optimizer_kind *kind, ag_shape shape, int steps, double rate,
                   double gradient)
{
    return downhill(last_step(kind, shape, steps, rate, gradient, 0.1));
}

static bool check_finite(nn_report *report, const nn_optimizer_kind *kind, ag_shape shape)
{
    for (int steps = 1; steps <= 8; steps++)
        if (!isfinite(pace(kind, shape, steps, RATE, 1)))
            return nn_wrong(
                report,
                "step %d is not finite, for an ordinary gradient: look for the root of a number "
                "below 0, or a divisor of 0. A rule sees steps = 1 in the first",
                steps);
    for (int weight = 0; weight <= 1; weight++) {
        const double size = nn_largest(last_step(kind, shape, 3, RATE, 0, weight));
        if (isinf(size))
            return nn_wrong(report, "a gradient of 0, as an unused word has, gives a step that is "
                                    "not finite: a divisor lacks its ε");
        if (size > 0 && weight == 0)
            return nn_wrong_unless(
                report, NN_BREAKS_HABIT,
                "a weight of 0 that has only had gradients of 0 moves by %.3g: perhaps the sign of "
                "0 is taken as 1 or -1, or ε is added to the step",
                size);
    }
    return nn_largest(last_step(kind, shape, 8, RATE, 1, 0)) > 0 ||
           nn_wrong_unless(report, NN_BREAKS_HABIT,
                           "weights that start at 0, as biases do, never move");
}

static bool check_direction(nn_report *report, const nn_optimizer_kind *kind, ag_shape shape)
{
    if (!nn_same_values(ag_scale(last_step(kind, shape, 5, RATE, 1, 0), 1 / RATE),
                        ag_scale(last_step(kind, shape, 5, RATE, 1, 0), 1 / RATE)))
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "two optimizers with the same gradients take different steps: keep "
                               "all state in update.state, and none in a static variable");
    for (int steps = 1; steps <= 8; steps++)
        if (pace(kind, shape, steps, RATE, 1) < 0)
            return nn_wrong(report,
                            "step %d goes uphill: update.step is subtracted from the weight, so it "
                            "must have the gradient's sign",
                            steps);
    if (!nn_same_values(ag_scale(last_step(kind, shape, 5, RATE, 1, 0), 1 / RATE),
                        ag_scale(last_step(kind, shape, 5, RATE, -1, 0), -1 / RATE)))
        return nn_wrong(report, "the opposite gradient does not give the opposite step: a size is "
                                "taken without its square or absolute value, or the sign is lost");
    return true;
}

/* A step is proportional to the rate, and grows with the gradient at most in proportion. */
static bool check_scaling(nn_report *report, const nn_optimizer_kind *kind, ag_shape shape)
{
    const double usual = pace(kind, shape, 20, RATE, 1);
    const double by_rate = log2(pace(kind, shape, 20, 2 * RATE, 1) / usual);
    const double by_gradient = log10(pace(kind, shape, 20, RATE, 10) / usual);
    if (by_gradient < -0.2)
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "a gradient 10 times as large gives %.2g times the step: the "
                               "divisor lacks its square root",
                               pow(10, by_gradient));
    if (by_gradient > 1.2)
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "a gradient 10 times as large gives %.3g times the step: the rule "
                               "multiplies where it should divide",
                               pow(10, by_gradient));
    if (fabs(by_gradient - 0.5) < 0.05)
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "the step grows with the root of the gradient: what is under the "
                               "root lacks its square, or the root is taken twice");
    if (fabs(by_rate) < 0.01)
        return nn_wrong_unless(
            report, NN_IGNORES_INPUT,
            "the step ignores optimizer->rate, so neither --lr nor its schedule has any effect");
    return fabs(by_rate - 1) < 0.05 ||
           (by_rate > 1.9 ? nn_wrong_unless : nn_unusual)(
               report, NN_BREAKS_HABIT,
               "twice the rate gives %.3g times the step: the rate must multiply the step once",
               pow(2, by_rate));
}

static bool check_long_run(nn_report *report, const nn_optimizer_kind *kind, ag_shape shape)
{
    trial t;
    start(&t, kind, shape, RATE);
    double halfway = 0, last = 0, turned = 0;
    for (int i = 0; i < 3 * LONG_RUN; i++) {
        ag_tape_reset();
        turned = downhill(step_for(&t, i < 2 * LONG_RUN ? 1 : -1, 0.1));
        halfway = i < LONG_RUN ? turned : halfway;
        last = i < 2 * LONG_RUN ? turned : last;
    }
    finish(&t);
    if (!(last < 100 || last < 1.5 * halfway))
        return nn_wrong_unless(
            report, NN_GROWS,
            "under a steady gradient the step grows without bound, to %.3g times the rate after "
            "%d: a running mean lacks its decay or its 1 - β",
            last, 2 * LONG_RUN);
    if (!(last > 1e-5))
        return nn_wrong_unless(
            report, NN_BREAKS_HABIT,
            "under a steady gradient the step dies away, to %.3g times the rate after %d", last,
            2 * LONG_RUN);
    return turned < 0 || nn_wrong_unless(report, NN_BREAKS_HABIT,
                                         "%d steps after the gradient has turned round, the step "
                                         "still has not: the momentum never decays",
                                         LONG_RUN);
}

/* The weights' states side by side, after a few steps with that multiple of the gradient. */
static ag_tensor *state_after(const nn_optimizer_kind *kind, ag_shape shape, double gradient)
{
    trial t;
    start(&t, kind, shape, RATE);
    for (int i = 0; i < 3; i++)
        step_for(&t, gradient, 0.1);
    ag_tensor *all = ag_constant(shape, NULL);
    for (int s = 0; s < NN_MOST_STATES && kind->state[s]; s++)
        all = ag_concat(all, t.optimizer.state[s].tensors[0], 0);
    finish(&t);
    return all;
}

/* A rule that sees whole tensors may divide the gradient by its norm before it keeps anything. */
static bool check_what_is_kept(nn_report *report, const nn_optimizer_kind *kind, ag_shape shape)
{
    ag_tensor *usual = state_after(kind, shape, 1);
    return kind->whole_tensors || nn_largest(usual) == 0 ||
           nn_largest(ag_sub(usual, state_after(kind, shape, 10))) > 1e-3 * nn_largest(usual) ||
           nn_wrong_unless(report, NN_IGNORES_INPUT,
                           "no state depends on the gradient's size: update.step is read as the "
                           "gradient after it was overwritten with the step");
}

/* Running means start at zero. A rule that reads the number of the step is making up for that, and
 * then a steady gradient gives steps of about one size from the first. */
static bool check_bias_correction(nn_report *report, const nn_optimizer_kind *kind, ag_shape shape)
{
    trial t;
    start(&t, kind, shape, RATE);
    t.optimizer.steps = 100000;
    const double uncorrected = downhill(step_for(&t, 1, 0.1)),
                 first = pace(kind, shape, 1, RATE, 1);
    finish(&t);
    const double ratio = first / pace(kind, shape, 10, RATE, 1);
    const bool corrects = fabs(uncorrected / first - 1) > 0.01,
               adapts = fabs(pace(kind, shape, 1, RATE, 10) / first - 1) < 0.01;
    return !corrects || !adapts || (ratio > 0.3 && ratio < 2.5) ||
           nn_wrong_unless(
               report, NN_BREAKS_HABIT,
               "under a steady gradient the first step is %.3g times the tenth, so the bias "
               "correction is wrong: each running mean is divided by 1 - β^steps, with its own β",
               ratio);
}

static bool is_setting(const nn_optimizer_kind *kind, double value)
{
    bool found = false;
    for (int i = 0; i < NN_MOST_SETTINGS && kind->settings[i].name; i++)
        found |= fabs(kind->settings[i].value - value) < 1e-5;
    return found;
}

/* The steps that follow after one state was multiplied by `factor`. Sets the share of that state
 * which a step without any gradient then leaves, or NaN if it holds nothing. */
static ag_tensor *tampered_step(const nn_optimizer_kind *kind, ag_shape shape, int state,
                                double factor, double *kept)
{
    trial t;
    start(&t, kind, shape, RATE);
    for (int i = 0; i < 9; i++)
        step_for(&t, i % 2 + 0.5, 0.1);
    ag_tensor *numbers = t.optimizer.state[state].tensors[0], *steps[9];
    for (size_t i = 0; i < ag_count(numbers); i++)
        numbers->data[i] *= i % 2 ? 1 : factor;
    for (int i = 0; i < 9; i++)
        steps[i] = step_for(&t, i % 2 - 0.7, 0.1);
    const double before = nn_largest(numbers);
    step_for(&t, 0, 0.1);
    *kept = nn_largest(numbers) / before;
    finish(&t);
    return ag_scale(ag_concat_all(9, steps, 0), 1 / RATE);
}

static bool state_matters(const nn_optimizer_kind *kind, ag_shape shape, int state, double *kept)
{
    double ignored;
    const ag_tensor *usual = tampered_step(kind, shape, state, 1, kept);
    return !nn_same_values(usual, tampered_step(kind, shape, state, 50, &ignored)) ||
           !nn_same_values(usual, tampered_step(kind, shape, state, 0, &ignored));
}

static bool check_state(nn_report *report, const nn_optimizer_kind *kind, const ag_shape shapes[2])
{
    for (int s = 0; s < NN_MOST_STATES && kind->state[s]; s++) {
        double kept;
        if (!state_matters(kind, shapes[0], s, &kept) && !state_matters(kind, shapes[1], s, &kept))
            return nn_wrong_unless(
                report, NN_LEAVES_UNUSED,
                isnan(kept) ? "the state \"%s\" stays at 0: the rule never stores its new value"
                            : "the state \"%s\" has no effect on later steps: it is overwritten, "
                              "or the step is computed without it",
                kind->state[s]);
        if (kept > 0 && kept < 0.5 && !is_setting(kind, kept) && is_setting(kind, 1 - kept))
            return nn_wrong_unless(report, NN_BREAKS_HABIT,
                                   "each step keeps %.3g of the state \"%s\", where a setting says "
                                   "%.3g: β and 1 - β have changed places",
                                   kept, kind->state[s], 1 - kept);
    }
    return true;
}

/* Unless it asks for whole tensors, a rule gets its numbers in runs of any length. */
static bool check_runs(nn_report *report, const nn_optimizer_kind *kind)
{
    ag_tensor *step = ag_scale(last_step(kind, AG_SHAPE(50, COUNT), 8, RATE, 1, 0.1), 1 / RATE);
    return kind->whole_tensors ||
           nn_same_values(ag_slice(step, 0, 0, 1), ag_slice(step, 0, 49, 50)) ||
           nn_wrong(report, "equal weights with equal gradients take different steps in different "
                            "runs of one parameter: a rule that takes a norm or a mean, or goes by "
                            "position, needs .whole_tensors = true");
}

static ag_tensor *outcome(const void *kind)
{
    enum { STEPS = 40 };
    ag_tensor *steps[4 * STEPS];
    for (int run = 0; run < 4; run++) {
        trial t;
        start(&t, kind, run % 2 ? AG_SHAPE(COUNT) : AG_SHAPE(ROWS, COLUMNS), RATE);
        for (int i = 0; i < STEPS; i++)
            steps[run * STEPS + i] =
                ag_reshape(step_for(&t, uneven(i) * pow(10, i % 3 - (run < 2 ? 1 : 8)), run < 2),
                           AG_SHAPE(COUNT));
        finish(&t);
    }
    return ag_scale(ag_concat_all(4 * STEPS, steps, 0), 1e12);
}

/* A rule may treat matrices and vectors differently, and keep some state for only one of them. */
nn_remark nn_check_optimizer(const nn_optimizer_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    const ag_shape shapes[] = {AG_SHAPE(ROWS, COLUMNS), AG_SHAPE(COUNT)};
    bool well = true;
    for (int i = 0; i < 2 && well; i++)
        well =
            check_finite(&report, kind, shapes[i]) && check_direction(&report, kind, shapes[i]) &&
            check_scaling(&report, kind, shapes[i]) && check_long_run(&report, kind, shapes[i]) &&
            (i > 0 || check_runs(&report, kind)) && check_what_is_kept(&report, kind, shapes[i]) &&
            check_bias_correction(&report, kind, shapes[i]);
    (void)(well && check_state(&report, kind, shapes) && NN_CHECK_SETTINGS(&report, kind, outcome));
    return nn_report_end(&report);
}
