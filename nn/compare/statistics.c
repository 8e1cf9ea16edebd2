#include "nn/compare/statistics.h"

#include <glib.h>
#include <math.h>

#include "autograd/fast/parallel.h"
#include "autograd/random.h"

/* ---- The bootstrap ---- */

typedef struct {
    nn_measurement *measurement;
    const nn_tally *tallies;
    nn_metric metric;
} measuring;

/* A draw's number is its seed, so every model gets the same sentences. */
static void score_draws(void *job, int begin, int end)
{
    const measuring *m = job;
    const int sentences = m->measurement->sentences;
    for (int draw = begin; draw < end; draw++) {
        ag_random random = {ag_random_bits(&(ag_random){draw})};
        nn_tally sum = {0};
        for (int i = 0; i < sentences; i++)
            nn_tally_add(&sum, &m->tallies[ag_random_below(&random, sentences)]);
        m->measurement->on_draw[draw] = nn_tally_score(&sum, m->metric);
    }
}

void nn_measure(nn_measurement *measurement, const nn_tally tallies[], int sentences,
                nn_metric metric)
{
    nn_tally sum = {0};
    for (int i = 0; i < sentences; i++)
        nn_tally_add(&sum, &tallies[i]);
    measurement->score = nn_tally_score(&sum, metric);
    measurement->sentences = sentences;
    ag_parallel(NN_DRAWS, 10 * (size_t)sentences, score_draws,
                &(measuring){measurement, tallies, metric});
}

static double mean(const double values[], int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

static double variance(const double values[], int count)
{
    double centre = mean(values, count), sum = 0;
    for (int i = 0; i < count; i++)
        sum += (values[i] - centre) * (values[i] - centre);
    return count > 1 ? sum / (count - 1) : 0;
}

static nn_measurement mean_of(nn_group group)
{
    nn_measurement result = {.sentences = group.models[0].sentences};
    for (int seed = 0; seed < group.seeds; seed++) {
        result.score += group.models[seed].score / group.seeds;
        for (int draw = 0; draw < NN_DRAWS; draw++)
            result.on_draw[draw] += group.models[seed].on_draw[draw] / group.seeds;
    }
    return result;
}

static nn_measurement gap_between(const nn_measurement *baseline, const nn_measurement *other)
{
    nn_measurement gap = {.score = other->score - baseline->score, .sentences = other->sentences};
    for (int draw = 0; draw < NN_DRAWS; draw++)
        gap.on_draw[draw] = other->on_draw[draw] - baseline->on_draw[draw];
    return gap;
}

static nn_measurement gap_between_means(nn_group baseline, nn_group other)
{
    nn_measurement first = mean_of(baseline), second = mean_of(other);
    return gap_between(&first, &second);
}

/* Shifted to a mean of 0, the gaps on the draws show what luck alone would give. sacreBLEU counts
 * only the larger ones, and so finds two equal systems different; here a tie counts too. */
double nn_paired_bootstrap(nn_group baseline, nn_group other)
{
    nn_measurement gap = gap_between_means(baseline, other);
    for (int draw = 0; draw < NN_DRAWS; draw++)
        gap.on_draw[draw] = fabs(gap.on_draw[draw]);
    const double shift = mean(gap.on_draw, NN_DRAWS);
    int as_large = 0;
    for (int draw = 0; draw < NN_DRAWS; draw++)
        as_large += gap.on_draw[draw] - shift >= fabs(gap.score);
    return (as_large + 1.0) / (NN_DRAWS + 1);
}

/* ---- Seeds and sentences together ---- */

static double seed_variance(nn_group group)
{
    double *scores = g_new0(double, group.seeds);
    for (int seed = 0; seed < group.seeds; seed++)
        scores[seed] = group.models[seed].score;
    const double result = variance(scores, group.seeds);
    g_free(scores);
    return result;
}

/* One seed happens to get this sentence right, and another that one. Such luck is in the seeds'
 * spread and in the draws' spread too. This is its share of the variance of the group's mean: how
 * differently a draw moves each seed's score. */
static double counted_twice(nn_group group)
{
    double *moves = g_new0(double, group.seeds);
    double sum = 0;
    for (int draw = 0; draw < NN_DRAWS; draw++) {
        for (int seed = 0; seed < group.seeds; seed++)
            moves[seed] = group.models[seed].on_draw[draw] - group.models[seed].score;
        sum += variance(moves, group.seeds);
    }
    g_free(moves);
    return sum / NN_DRAWS / group.seeds;
}

/* `value` is the one group's mean, or the gap between the two groups' means. */
static nn_estimate estimate(nn_measurement value, const nn_group groups[], int count)
{
    nn_estimate result = {.value = value.score,
                          .groups = count,
                          .sentences = value.sentences,
                          .sentence_variance = variance(value.on_draw, NN_DRAWS),
                          .counts_seeds = groups[0].seeds > 1 && groups[count - 1].seeds > 1};
    for (int i = 0; i < count && result.counts_seeds; i++) {
        result.seeds[i] = groups[i].seeds;
        result.seed_variance[i] = seed_variance(groups[i]);
        result.sentence_variance = fmax(0, result.sentence_variance - counted_twice(groups[i]));
    }
    return result;
}

nn_estimate nn_estimate_mean(nn_group group)
{
    return estimate(mean_of(group), &group, 1);
}

nn_estimate nn_estimate_gap(nn_group baseline, nn_group other, bool same_models)
{
    if (!same_models)
        return estimate(gap_between_means(baseline, other), (nn_group[]){baseline, other}, 2);
    /* A lucky seed is lucky on both sides, so each model is held against itself. */
    nn_measurement *gaps = g_new0(nn_measurement, other.seeds);
    for (int seed = 0; seed < other.seeds; seed++)
        gaps[seed] = gap_between(&baseline.models[seed], &other.models[seed]);
    const nn_estimate result = nn_estimate_mean((nn_group){gaps, other.seeds});
    g_free(gaps);
    return result;
}

/* With t = √freedom tan θ, the density of θ is proportional to cos(θ)^(freedom - 1) from 0 to π/2.
 * Add up thin strips of that from the far end, until they hold `risk` of the whole area. */
double nn_student_t(double freedom, double risk)
{
    enum { STRIPS = 1000 };
    freedom = fmin(freedom, 1000); /* beyond that t hardly changes, and the peak is too narrow */
    double height[STRIPS], width = G_PI_2 / STRIPS, area = 0;
    for (int i = 0; i < STRIPS; i++)
        area += height[i] = pow(cos((i + 0.5) * width), freedom - 1);
    double left = risk * area;
    int strip = STRIPS - 1;
    while (left > height[strip])
        left -= height[strip--];
    return sqrt(freedom) * tan((strip + 1 - left / height[strip]) * width);
}

/* The variance that the seeds give the value, and Welch's degrees of freedom for it. */
static double from_seeds(nn_estimate estimate, double *freedom)
{
    double sum = 0, doubt = 0;
    for (int i = 0; i < estimate.groups && estimate.counts_seeds; i++) {
        double of_mean = estimate.seed_variance[i] / estimate.seeds[i];
        sum += of_mean;
        doubt += of_mean * of_mean / (estimate.seeds[i] - 1);
    }
    /* Two seeds each cannot show that the spreads differ, so they get the 2 of equal spreads. */
    *freedom = fmax(doubt > 0 ? sum * sum / doubt : 0, estimate.groups);
    return sum;
}

/* The two kinds of luck are independent, so their margins add as squares. A few seeds give only a
 * rough idea of their own spread, and Student's t widens their margin to allow for that. */
double nn_margin(nn_estimate estimate, double risk)
{
    if (estimate.sentences < NN_FEWEST_SENTENCES)
        return INFINITY;
    double freedom = 0, seeds = from_seeds(estimate, &freedom);
    return hypot(nn_student_t(freedom, risk) * sqrt(seeds),
                 nn_student_t(estimate.sentences - 1, risk) * sqrt(estimate.sentence_variance));
}

/* New seeds would measure the gap anew. Four times in five, they fall short of it by less than 0.84
 * of their standard deviation. */
static bool would_tell(nn_estimate estimate, int seeds, double gap, double risk)
{
    estimate.seeds[0] = estimate.seeds[1] = seeds;
    double freedom = 0, shortfall = 0.84 * sqrt(from_seeds(estimate, &freedom));
    return nn_margin(estimate, risk) < gap - shortfall;
}

int nn_seeds_to_tell(nn_estimate estimate, double gap, double risk)
{
    int too_few = 1, enough = NN_MOST_SEEDS;
    if (!estimate.counts_seeds || !would_tell(estimate, enough, gap, risk))
        return 0;
    while (enough - too_few > 1) {
        const int middle = (too_few + enough) / 2;
        if (would_tell(estimate, middle, gap, risk))
            enough = middle;
        else
            too_few = middle;
    }
    return enough;
}
