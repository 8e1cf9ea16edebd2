/* From a gap and its margin to plain words. */
#ifndef NN_COMPARE_VERDICT_H
#define NN_COMPARE_VERDICT_H

#include "nn/compare/statistics.h"

typedef enum {
    NN_TOO_CLOSE,
    NN_BETTER,
    NN_WORSE,
    NN_ONE_SEED /* the models differ, but the seed may be why */
} nn_outcome;

/* "too close to tell", "better", "worse", "one seed cannot tell". */
extern const char *const nn_outcome_names[];

typedef struct {
    nn_estimate gap;
    double margin;
    nn_outcome outcome;
    /* If it is too close: so many seeds of each would tell a gap of that size. It is the gap that
     * was seen, or a round one if no number of seeds would tell that. Otherwise both are 0. */
    int seeds_needed;
    double gap_told;
} nn_verdict;

/* For one of that many comparisons, which together may be wrong one time in twenty. */
nn_verdict nn_judge(nn_estimate gap, int comparisons);

/* A few sentences, for g_free. `unit` is the score's name. */
char *nn_verdict_describe(const nn_verdict *verdict, const char *variant, const char *baseline,
                          const char *unit);

#endif
