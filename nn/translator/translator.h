/* A translator is a model together with what turns text into its ids, and back. */
#ifndef NN_TRANSLATOR_TRANSLATOR_H
#define NN_TRANSLATOR_TRANSLATOR_H

#include "nn/models/model.h"
#include "nn/text/corpus.h"
#include "nn/text/subwords/subwords.h"
#include "nn/translator/habits.h"
#include "nn/translator/origin.h"
#include "nn/translator/settings.h"

enum {
    NN_MAX_SENTENCE_TOKENS = 1024, /* in a sentence to translate or score */
    NN_MAX_VOCABULARY = 250000,
    NN_SENTENCE_COST = 1000 /* of tokenizing one, for ag_parallel */
};

/* A translator has placeholders if its vocabularies have these tokens. */
#define NN_NUMBER_TOKEN "<number>"
#define NN_WORD_TOKEN "<word>"

typedef struct {
    nn_settings settings;
    const nn_tokenizer *tokenizer[2]; /* by nn_side */
    nn_subwords *subwords[2];         /* what that tokenizer belongs to; NULL for words and chars */
    nn_vocab *vocab[2];
    nn_habits habits;
    bool prose;        /* the setting is on, and the vocabularies are of words */
    bool placeholders; /* see placeholders.h */
    bool unspaced[2];  /* that side's script puts no spaces between words */
    nn_model *model;
    nn_origin *origin;  /* what it remembers of its corpus; NULL in a model of version 0.1 */
    json_t *record;     /* of its training: see train/record.h; or NULL */
    int format_version; /* of the file that it was loaded from; otherwise 0 */
    int epoch;          /* that these weights are from; 0 if untrained */
    double valid_bleu, valid_chrf, valid_exact; /* at that epoch */
} nn_translator;

/* An untrained translator, with the corpus's vocabularies and weights drawn from settings.seed. In
 * its own settings, "auto" and a tokenizer's file have become the name of a kind of tokenizer. */
nn_translator *nn_translator_new(const nn_corpus *corpus, nn_settings settings, GError **error);

/* For inherit.h: gives a translator that has its settings and origin the rest. A side with a parent
 * keeps that one's words, and the corpus's new ones join them. */
bool nn_translator_build(nn_translator *translator, const nn_translator *const parents[2],
                         const nn_corpus *corpus, GError **error);

/* For the model file: gives a translator that has its settings, subwords, vocabularies and habits
 * the rest. */
bool nn_translator_complete(nn_translator *translator, bool blank, GError **error);

void nn_translator_free(nn_translator *translator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_translator, nn_translator_free)

/* The tokens that the model sees of `text`, for g_strfreev. A source is folded: to simplified
 * script with `simplify`, and its words to lower case. */
char **nn_translator_tokenize(const nn_translator *translator, nn_side side, const char *text);

/* The same tokens of a source, not folded. */
char **nn_tokens_as_typed(const nn_translator *translator, const char *source);

/* The ids of `text`, and <eos>. Free them with nn_sentence_free. If `tokens` is not NULL it gets
 * the tokens, without <eos>, for g_strfreev. */
nn_sentence nn_translator_encode(const nn_translator *translator, nn_side side, const char *text,
                                 char ***tokens);
void nn_sentence_free(nn_sentence sentence);

/* An error if the sentence is empty or has more than NN_MAX_SENTENCE_TOKENS. */
bool nn_sentence_check(nn_sentence sentence, GError **error);

/* A pair as ids. Each side ends with <eos>. */
typedef struct {
    nn_sentence source, target;
} nn_example;

#endif
