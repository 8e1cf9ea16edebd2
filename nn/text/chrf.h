/* chrF (Popović 2015), from 0 to 100, on UTF-8 text:
 *
 *     chrF = 5 P R / (4 P + R)
 *
 * P is the share of the hypotheses' character n-grams that the references also have, and R is the
 * share of the references' that the hypotheses have. Each is a mean over n = 1 to 6. White space is
 * left out, so chrF needs no tokenizer and suits any language. */
#ifndef NN_TEXT_CHRF_H
#define NN_TEXT_CHRF_H

#include <stdbool.h>

enum { NN_CHRF_ORDER = 6 };

/* Start from zeros and add each sentence. [n - 1] counts n-grams. */
typedef struct {
    long matches[NN_CHRF_ORDER], in_hypothesis[NN_CHRF_ORDER], in_reference[NN_CHRF_ORDER];
} nn_chrf_counts;

/* Adds one hypothesis, against the best of its `references`, which end with NULL. */
void nn_chrf_add(nn_chrf_counts *counts, const char *hypothesis, const char *const *references,
                 bool lowercase);

/* Corpus chrF, equal to sacreBLEU's. */
double nn_chrf_score(const nn_chrf_counts *counts);

/* The strictest score: whether a reference has the very same words, in the same order. */
bool nn_is_exact_match(const char *hypothesis, const char *const *references, bool lowercase);

#endif
