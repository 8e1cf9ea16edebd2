#include "nn/text/tally.h"

#include <stddef.h>

const char *const nn_metric_names[] = {"bleu", "chrf", "exact", NULL};
const char *const nn_metric_titles[] = {"BLEU", "chrF", "exact %", NULL};

nn_tally nn_tally_of(const char *hypothesis, const char *const *references,
                     nn_bleu_settings settings, bool caseless)
{
    nn_tally tally = {.exact = nn_is_exact_match(hypothesis, references, caseless), .sentences = 1};
    nn_bleu_add(&tally.bleu, hypothesis, references, settings);
    nn_chrf_add(&tally.chrf, hypothesis, references, caseless);
    return tally;
}

void nn_tally_add(nn_tally *sum, const nn_tally *more)
{
    for (int n = 0; n < NN_BLEU_ORDER; n++) {
        sum->bleu.matches[n] += more->bleu.matches[n];
        sum->bleu.totals[n] += more->bleu.totals[n];
    }
    sum->bleu.hypothesis_length += more->bleu.hypothesis_length;
    sum->bleu.reference_length += more->bleu.reference_length;
    for (int n = 0; n < NN_CHRF_ORDER; n++) {
        sum->chrf.matches[n] += more->chrf.matches[n];
        sum->chrf.in_hypothesis[n] += more->chrf.in_hypothesis[n];
        sum->chrf.in_reference[n] += more->chrf.in_reference[n];
    }
    sum->exact += more->exact;
    sum->sentences += more->sentences;
}

double nn_tally_score(const nn_tally *tally, nn_metric metric)
{
    if (metric == NN_BLEU)
        return nn_bleu_score(&tally->bleu, (nn_bleu_settings){0}).score;
    if (metric == NN_CHRF)
        return nn_chrf_score(&tally->chrf);
    return tally->sentences ? 100.0 * tally->exact / tally->sentences : 0;
}
