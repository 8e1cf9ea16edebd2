/* A sentence and its translation, as heatmaps and the explorer show them.
 * Everywhere in nn/plot, strings are UTF-8 text, never markup, and are only borrowed. */
#ifndef NN_PLOT_PAIR_H
#define NN_PLOT_PAIR_H

#include "nn/base/error.h"

/* What the source tokens first .. first + count - 1 mean, for readers who cannot read them. */
typedef struct {
    int first, count;
    const char *text;
} nn_plot_gloss;

typedef struct {
    const char *const *source; /* [source_count] */
    int source_count;
    const char *const *target; /* [target_count] */
    int target_count;
    const bool *source_unknown;   /* [source_count] true where the model never saw it; or NULL */
    const bool *target_unknown;   /* [target_count]; or NULL */
    const nn_plot_gloss *glosses; /* [gloss_count] in any order, not overlapping; or NULL */
    int gloss_count;
    const bool *links;  /* [target_count, source_count] the true alignment; or NULL */
    const bool *hidden; /* [source_count] true where the model was not shown it; or NULL */
    int forced_count;   /* how many of the first target tokens the model had to write */
} nn_plot_pair;

/* Fails if a side has no token or a gloss lies outside the source. */
bool nn_plot_pair_check(const nn_plot_pair *pair, GError **error);

#endif
