/* What the three scores are computed from. A corpus's score is not the mean of its sentences'
 * scores, but their tallies do add up. So any choice of sentences is scored without reading text
 * again: those of one length, or a random draw. */
#ifndef NN_TEXT_TALLY_H
#define NN_TEXT_TALLY_H

#include "nn/text/bleu.h"
#include "nn/text/chrf.h"

typedef enum { NN_BLEU, NN_CHRF, NN_EXACT, NN_METRICS } nn_metric;

/* "bleu", "chrf", "exact", then NULL; and the same as prose has them. */
extern const char *const nn_metric_names[], *const nn_metric_titles[];

/* Start a sum from zeros. */
typedef struct {
    nn_bleu_counts bleu;
    nn_chrf_counts chrf;
    long exact, sentences;
} nn_tally;

/* Of one hypothesis. `references` end with NULL. `caseless` is for chrF and exact matches. */
nn_tally nn_tally_of(const char *hypothesis, const char *const *references,
                     nn_bleu_settings settings, bool caseless);

void nn_tally_add(nn_tally *sum, const nn_tally *more);

/* From 0 to 100. */
double nn_tally_score(const nn_tally *tally, nn_metric metric);

#endif
