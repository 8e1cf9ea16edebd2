/* Variants, each trained with several seeds, scored on the same sentences and held against the
 * first. docs/experiments.md describes the report. */
#ifndef NN_COMPARE_COMPARISON_H
#define NN_COMPARE_COMPARISON_H

#include "nn/base/json.h"
#include "nn/translator/evaluate.h"

/* One trained model. Only its results are kept, so one model at a time is in memory. */
typedef struct {
    char *path;
    int seed;
    size_t parameters;
    nn_evaluation *evaluation;
    json_t *log; /* each column of the metrics log beside the model, by name; empty without one */
} nn_run;

typedef struct {
    char *name;
    nn_search_settings search;
    GArray *runs; /* of nn_run */
} nn_variant;

typedef struct {
    const nn_corpus *test; /* borrowed */
    nn_variant *variants;  /* [count] */
    int count;
    nn_metric metric; /* that verdicts go by; NN_METRICS leaves it to the test sentences */
    json_t *notes;    /* what a reader of the verdicts must know */
} nn_comparison;

nn_comparison *nn_comparison_new(const nn_corpus *test);
void nn_comparison_free(nn_comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_comparison, nn_comparison_free)

/* Begins a variant. It needs at least one run. */
void nn_comparison_add_variant(nn_comparison *comparison, const char *name,
                               nn_search_settings search);

/* Scores a model, which was loaded from `path`, as one more seed of the latest variant. */
void nn_comparison_add_run(nn_comparison *comparison, const nn_translator *translator,
                           const char *path);

void nn_comparison_note(nn_comparison *comparison, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The table and the verdicts, once all runs are there. */
json_t *nn_comparison_report(nn_comparison *comparison);

/* That report as one HTML page, with curves, and the sentences on which the variants differ most.
 * It loads models again for their heatmaps. */
bool nn_comparison_write_page(const nn_comparison *comparison, json_t *report, const char *path,
                              GError **error);

/* ---- For the engine ---- */

static inline nn_run *nn_variant_run(const nn_variant *variant, int index)
{
    return &g_array_index(variant->runs, nn_run, index);
}

#endif
