/* How good a translator is on a corpus that it was not trained on. */
#ifndef NN_TRANSLATOR_EVALUATE_H
#define NN_TRANSLATOR_EVALUATE_H

#include "nn/text/tally.h"
#include "nn/translator/translate.h"

typedef struct {
    int shortest, longest; /* the first reference's length, in BLEU's tokens */
    int sentences;
    double bleu;
} nn_length_band;

enum { NN_LENGTH_BANDS = 7, NN_ALL_LENGTHS = -1 };

/* "6-10", or "41+" for the last. Free it with g_free. */
char *nn_length_band_label(const nn_length_band *band);

typedef struct {
    double bleu; /* lowercased, on detokenized output against the raw references */
    nn_bleu_settings bleu_settings;
    double chrf, exact; /* `exact` is the share of translations that equal a reference */
    bool caseless;      /* those two ignore case, because the model writes only small letters */
    nn_metric metric;   /* the one that tells models apart: BLEU, or chrF where BLEU is blind */
    double merit;       /* that score, which picks the best epoch */
    double loss; /* the mean cross-entropy of a target token; the perplexity is e to that power */
    nn_length_band by_length[NN_LENGTH_BANDS];
    nn_items *items;     /* the distinct sources, which belong to the corpus */
    char **translations; /* [items->count], then NULL */
    nn_tally *tallies;   /* [items->count] */
    int *bands;          /* [items->count] where in by_length each belongs */
    nn_skipped too_long; /* sources past NN_MAX_SENTENCE_TOKENS, which count as translated to "" */
} nn_evaluation;

nn_evaluation *nn_evaluate(const nn_translator *translator, const nn_corpus *corpus,
                           nn_search_settings settings);
void nn_evaluation_free(nn_evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_evaluation, nn_evaluation_free)

/* Scores the same translations again, with or without regard to case. */
void nn_evaluation_score(nn_evaluation *evaluation, bool caseless);

/* The sum of the tallies in one band, or in NN_ALL_LENGTHS. */
nn_tally nn_evaluation_total(const nn_evaluation *evaluation, int band);

/* Whether the model's vocabularies suit the corpus far better the other way round. */
bool nn_corpus_is_backwards(const nn_corpus *corpus, const nn_translator *translator);

#endif
