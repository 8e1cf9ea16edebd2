/* Sentences to tokens and back. Text is valid UTF-8. Tokens are a NULL-terminated array, freed with
 * g_strfreev. Tokenizers never change, so threads can share them. */
#ifndef NN_TEXT_TOKENIZER_H
#define NN_TEXT_TOKENIZER_H

#include "nn/base/error.h"

typedef struct nn_tokenizer nn_tokenizer;
struct nn_tokenizer {
    const char *name; /* what a model file stores */
    /* Rewrites normalized text into the form that a model learns; lowercasing, for example. */
    char *(*prepare)(const char *text);
    char **(*split)(const nn_tokenizer *tokenizer, const char *text);
    char *(*join)(const nn_tokenizer *tokenizer, const char *const *tokens);
};

/* "chars": a token for each character but white space. For a model, a space between two words of an
 * alphabet is kept as the token U+2581. */
extern const nn_tokenizer nn_chars_tokenizer;

/* "words": words and punctuation, in their own case. Joining gives the text as it was. */
extern const nn_tokenizer nn_words_tokenizer;

/* "treebank": the Penn Treebank rules, as in NLTK. For a model, the text is lowercased. */
extern const nn_tokenizer nn_treebank_tokenizer;

/* The tokenizer of that name, or an NN_ERROR_USAGE that lists the names. */
const nn_tokenizer *nn_tokenizer_named(const char *name, GError **error);

/* The tokens of `text` exactly as it is. */
char **nn_tokenize(const nn_tokenizer *tokenizer, const char *text);

/* The tokens that a model sees, in training and in translation: normalized, prepared, split. */
char **nn_tokenize_for_model(const nn_tokenizer *tokenizer, const char *text);

/* Tokens as natural text. Free it with g_free. */
char *nn_detokenize(const nn_tokenizer *tokenizer, const char *const *tokens);

#endif
