/* The built-in Chinese-English corpus. It is synthetic: a model-written grammar draws each pair,
 * and so knows its true word alignment. The pairs are the same on every platform, and a Chinese
 * sentence has one translation. See docs/builtin-corpus.md. Threads may share all of this. */
#ifndef NN_TEXT_BUILTIN_BUILTIN_H
#define NN_TEXT_BUILTIN_BUILTIN_H

#include "nn/text/alignment.h"
#include "nn/text/builtin/request.h"
#include "nn/text/corpus.h"

/* 12,000, 300 or 500 different pairs, most of them short. The source is Chinese. */
nn_corpus *nn_builtin_corpus(nn_builtin_part part);

/* Different pairs. Fails past a limit, or if the grammar has too few such sentences. */
nn_corpus *nn_builtin_draw(nn_builtin_request request, GError **error);

/* The same for `count` pairs of `min_words` to `max_words`. */
nn_corpus *nn_builtin_generate(nn_builtin_part part, int seed, int count, int min_words,
                               int max_words, GError **error);

/* A request as text: "builtin", or "builtin:" and any of train, valid, test, names, words=MIN-MAX,
 * pairs=N and seed=N, with commas between. */
bool nn_is_builtin_name(const char *name);
nn_corpus *nn_builtin_named(const char *name, nn_builtin_part default_part, GError **error);

/* The true alignment of a Chinese sentence from any part of nn_builtin_corpus, or NULL for other
 * text. Its tokens are those of nn_tokenize_for_model: chars for the source, treebank for the
 * target. Unless `english` is NULL it receives the translation; free that with g_free. */
nn_alignment *nn_builtin_alignment(const char *chinese, char **english);

/* A Chinese sentence to show in a heatmap: of the test pairs with 10 to 14 words, rank 0 is the
 * most reordered, rank 1 the next. NULL past the last. Free it with g_free. */
char *nn_builtin_showcase(int rank);

/* What a Chinese word means, for readers who have no Chinese. */
typedef struct {
    int first, count; /* its tokens: one a character */
    const char *text; /* "yesterday", "(measure)"; never freed */
} nn_gloss;

/* The glosses of `chinese` in order, and their number in `count`; punctuation has none. Free the
 * array with g_free. Text with a word from outside the lexicon gets NULL and 0, since a part of an
 * unknown word would be glossed wrongly. */
nn_gloss *nn_builtin_glosses(const char *chinese, int *count);

#endif
