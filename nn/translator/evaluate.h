/* How good a translator is on a corpus that it was not trained on. */
#ifndef NN_TRANSLATOR_EVALUATE_H
#define NN_TRANSLATOR_EVALUATE_H

#include "nn/text/bleu.h"
#include "nn/translator/translate.h"

typedef struct {
    int shortest, longest; /* the first reference's length, in BLEU's tokens */
    int sentences;
    double bleu;
} nn_length_band;

enum { NN_LENGTH_BANDS = 7 };

/* "6-10", or "41+" for the last. Free it with g_free. */
char *nn_length_band_label(const nn_length_band *band);

typedef struct {
    double bleu; /* lowercased, on detokenized output against the raw references */
    nn_bleu_settings bleu_settings;
    double chrf, exact; /* `exact` is the share of translations that equal a reference */
    bool caseless;      /* those two ignore case, because the model writes only small letters */
    double merit;       /* what picks the best epoch: BLEU, or chrF where BLEU is blind */
    double loss; /* the mean cross-entropy of a target token; the perplexity is e to that power */
    nn_length_band by_length[NN_LENGTH_BANDS];
    nn_items *items;     /* the distinct sources, which belong to the corpus */
    char **translations; /* [items->count], then NULL */
    nn_skipped too_long; /* sources past NN_MAX_SENTENCE_TOKENS, which count as translated to "" */
} nn_evaluation;

nn_evaluation *nn_evaluate(const nn_translator *translator, const nn_corpus *corpus,
                           nn_search_settings settings);
void nn_evaluation_free(nn_evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_evaluation, nn_evaluation_free)

/* Whether the model's vocabularies suit the corpus far better the other way round. */
bool nn_corpus_is_backwards(const nn_corpus *corpus, const nn_translator *translator);

#endif
