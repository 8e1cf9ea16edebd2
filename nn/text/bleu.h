/* BLEU (Papineni et al. 2002), from 0 to 100, on untokenized UTF-8 text:
 *
 *     BLEU = brevity_penalty * (p1 * p2 * p3 * p4)^(1/4)
 *
 * where pn is the share of the hypotheses' n-grams that a reference also has. */
#ifndef NN_TEXT_BLEU_H
#define NN_TEXT_BLEU_H

#include <stdbool.h>

enum { NN_BLEU_ORDER = 4 };

/* sacreBLEU's tokenizers. Chinese needs zh: to 13a, a whole Chinese sentence is one word. */
typedef enum { NN_BLEU_13A, NN_BLEU_ZH, NN_BLEU_NONE, NN_BLEU_CHAR } nn_bleu_tokenizer;

/* "13a", "zh", "none", "char", then NULL. */
extern const char *const nn_bleu_tokenizer_names[];

/* The one that suits these references, which end with NULL: zh for Chinese, char for other text
 * that has no spaces to split at, and otherwise 13a. */
nn_bleu_tokenizer nn_bleu_tokenizer_for(const char *const references[]);

/* All zeros are sacreBLEU's defaults. */
typedef struct {
    nn_bleu_tokenizer tokenizer;
    bool lowercase;
    bool unsmoothed;      /* otherwise the k-th order without a match counts 1/2^k of one */
    bool effective_order; /* leave out the orders that the hypotheses are too short to have */
} nn_bleu_settings;

/* What BLEU is computed from. Start from zeros and add each sentence. */
typedef struct {
    long matches[NN_BLEU_ORDER], totals[NN_BLEU_ORDER]; /* [n - 1] counts n-grams */
    long hypothesis_length, reference_length;
} nn_bleu_counts;

typedef struct {
    double score;
    double precisions[NN_BLEU_ORDER]; /* in percent */
    double brevity_penalty;
} nn_bleu;

/* Adds one hypothesis. It has one or more `references`, then NULL. */
void nn_bleu_add(nn_bleu_counts *counts, const char *hypothesis, const char *const *references,
                 nn_bleu_settings settings);

/* Corpus BLEU, equal to sacreBLEU's. */
nn_bleu nn_bleu_score(const nn_bleu_counts *counts, nn_bleu_settings settings);

/* Why these counts score 0, in a few words, or NULL if they do not. */
const char *nn_bleu_why_zero(const nn_bleu_counts *counts, nn_bleu_settings settings);

/* One sentence's BLEU, equal to 100 times NLTK's sentence_bleu on the same tokens. NLTK calls the
 * smoothing method3, and effective order auto_reweigh. */
double nn_sentence_bleu(const char *hypothesis, const char *const *references,
                        nn_bleu_settings settings);

/* The tokens that BLEU counts. Free them with g_strfreev. */
char **nn_bleu_tokenize(const char *text, nn_bleu_settings settings);

#endif
