#include "autograd/inspect/finite_difference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "autograd/fast/weights.h"
#include "autograd/mistakes.h"
#include "autograd/random.h"
#include "autograd/tape.h"

/* A large nudge feels the function's curvature, and a small one its rounding. */
#ifdef AG_DOUBLE
static const double NUDGE = 1e-5, TOLERANCE = 1e-6, EPSILON = DBL_EPSILON;
#else
static const double NUDGE = 1.0 / 128, TOLERANCE = 2e-3, EPSILON = FLT_EPSILON;
#endif

ag_real *ag_uneven_numbers(size_t count)
{
    ag_random random = {count};
    ag_real *numbers = ag_scratch(count * sizeof *numbers);
    enum { PERIOD = 65521 }; /* drawing millions would be slow; a prime fits no row's length */
    for (size_t i = 0; i < count && i < PERIOD; i++)
        numbers[i] = (0.5 + ag_random_uniform(&random)) * (ag_random_below(&random, 3) ? 1 : -1);
    for (size_t i = PERIOD; i < count; i++)
        numbers[i] = numbers[i - PERIOD];
    return numbers;
}

void ag_probe_replay(ag_probe probe)
{
    ag_set_step(ag_get_step()); /* an op that draws random numbers draws the same ones */
    ag_loop_begin();            /* a weight is packed once for each replay, not at each use */
    for (int i = 0; i < probe.step_count; i++) {
        probe.steps[i]->op->forward(probe.steps[i]);
        probe.steps[i]->version = ag_current_version();
    }
    ag_loop_end();
    if (probe.compute)
        probe.compute(probe.job);
}

/* y's values with *x set to `value`, for free. */
static double *outputs_at(ag_probe probe, ag_real *x, ag_real value)
{
    ag_real original = *x;
    *x = value;
    ag_probe_replay(probe);
    size_t count = ag_count(probe.y);
    double *outputs = ag_allocate(count * sizeof *outputs);
    for (size_t i = 0; i < count; i++)
        outputs[i] = probe.y->data[i];
    *x = original;
    return outputs;
}

typedef struct {
    double slope, noise; /* the noise is what rounding y alone could add to the slope */
} estimate;

static estimate slope_between(ag_probe probe, ag_real *x, ag_real from, ag_real to)
{
    double *before = outputs_at(probe, x, from), *after = outputs_at(probe, x, to);
    double change = 0, moved = 0, largest = 0;
    for (size_t i = 0; i < ag_count(probe.y); i++) {
        double size = fabs(probe.upstream[i] * after[i]);
        largest = size > largest && size < 1e20 ? size : largest; /* not a mask's filler */
        if (after[i] != before[i]) {
            change += probe.upstream[i] * (after[i] - before[i]);
            moved += size * size;
        }
    }
    free(before);
    free(after);
    double distance = (double)to - from;
    return (estimate){change / distance, EPSILON * (sqrt(moved) + largest) / distance};
}

ag_agreement ag_compare_slope(ag_probe probe, ag_real *x, double claimed, double *measured)
{
    const double nudges[] = {NUDGE, NUDGE / 8, NUDGE / 64};
    bool kink = false, rounding = false;
    double least = INFINITY, greatest = -INFINITY; /* of all the slopes that were measured */
    *measured = NAN;
    for (int i = 0; i < 3; i++) {
        ag_real below = *x - nudges[i], above = *x + nudges[i];
        estimate central = slope_between(probe, x, below, above);
        if (!isfinite(central.slope)) /* too large to nudge, or nudged out of the op's domain */
            continue;
        double gap = fabs(claimed - central.slope);
        bool first = isnan(*measured);
        if (first || gap < fabs(claimed - *measured))
            *measured = central.slope;
        if (gap <= TOLERANCE * fabs(central.slope))
            return AG_AGREES;

        double left = slope_between(probe, x, below, *x).slope;
        double right = slope_between(probe, x, *x, above).slope;
        double bend = fabs(right - left);
        least = fmin(least, fmin(left, right));
        greatest = fmax(greatest, fmax(left, right));
        rounding |= first && gap <= 16 * central.noise;
        kink = bend > 64 * central.noise ? gap <= bend / 2 * (1 + 16 * TOLERANCE) : kink;
    }
    if (!isfinite(claimed))
        return AG_DISAGREES;
    /* Through many ops, the rounding and the kinks inside them show only in how much the nudges
     * differ among themselves. */
    rounding |= probe.step_count != 1 && !kink && fabs(claimed - *measured) <= greatest - least;
    return rounding || isnan(*measured) ? AG_LOST_IN_ROUNDING : kink ? AG_AT_A_KINK : AG_DISAGREES;
}
