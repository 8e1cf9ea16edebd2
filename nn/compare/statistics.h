/* Is a difference between two scores more than luck? Luck comes in twice:
 *
 *   - Another seed would have trained another model. The spread of the seeds' scores shows how
 *     much that matters.
 *   - Other test sentences would have given another score. The bootstrap (Koehn 2004) shows that:
 *     draw as many sentences as there are, with replacement, score them, and do so many times.
 *
 * Every model is scored on the same draws. That is the "paired" in paired bootstrap: a draw of easy
 * sentences lifts all models alike, and so cancels in their difference. */
#ifndef NN_COMPARE_STATISTICS_H
#define NN_COMPARE_STATISTICS_H

#include "nn/text/tally.h"

enum { NN_DRAWS = 2000, NN_FEWEST_SENTENCES = 10, NN_MOST_SEEDS = 100 };

/* One model's score on the test sentences, and on each draw from them. */
typedef struct {
    double score, on_draw[NN_DRAWS];
    int sentences;
} nn_measurement;

void nn_measure(nn_measurement *measurement, const nn_tally tallies[], int sentences,
                nn_metric metric);

/* Models that differ only in their seed. */
typedef struct {
    const nn_measurement *models; /* [seeds] */
    int seeds;
} nn_group;

/* A group's mean score, or the gap between two, and how uncertain it is. */
typedef struct {
    double value;
    int groups, seeds[2], sentences;
    double seed_variance[2];  /* of one model's score, in each group */
    double sentence_variance; /* of the value: what would be left with endless seeds */
    bool counts_seeds;        /* false if a group has one model: then it is only about the models */
} nn_estimate;

nn_estimate nn_estimate_mean(nn_group group);

/* other - baseline. With `same_models` both are the same models, in order, searched in two ways. */
nn_estimate nn_estimate_gap(nn_group baseline, nn_group other, bool same_models);

/* The truth lies within this of the value, but for a chance of `risk`, such as 0.05. It is infinite
 * with fewer than NN_FEWEST_SENTENCES. */
double nn_margin(nn_estimate estimate, double risk);

/* How many seeds in each group would show a true gap of that size four times in five, if the spread
 * stays as it is. It is 0 if NN_MOST_SEEDS would not. */
int nn_seeds_to_tell(nn_estimate estimate, double gap, double risk);

/* The p-value of sacreBLEU's --paired-bs, for the groups' means. It counts only the sentences. */
double nn_paired_bootstrap(nn_group baseline, nn_group other);

/* Student's t with that many degrees of freedom lies beyond ± this with a chance of `risk`. */
double nn_student_t(double freedom, double risk);

#endif
