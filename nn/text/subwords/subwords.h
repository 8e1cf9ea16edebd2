/* Subword tokenizers: frequent words stay whole and rare ones fall into pieces, so a small
 * vocabulary can spell any word. The ids are those of Hugging Face's `tokenizers`. Text is valid
 * UTF-8. A tokenizer never changes, so threads can share it. */
#ifndef NN_TEXT_SUBWORDS_SUBWORDS_H
#define NN_TEXT_SUBWORDS_SUBWORDS_H

#include "nn/text/tokenizer.h"
#include "nn/text/vocab.h"

enum {
    NN_DEFAULT_SUBWORDS = 4000,
    NN_MAX_SUBWORDS = 1000000,
    NN_MAX_TOKENIZER_BYTES = 32 << 20 /* in a file */
};

typedef enum {
    NN_BPE,      /* byte-level byte-pair encoding, as in GPT-2 */
    NN_WORDPIECE /* the longest piece first, as in BERT */
} nn_subword_kind;

/* "bpe", "wordpiece", then NULL. */
extern const char *const nn_subword_kind_names[];

typedef struct nn_subwords nn_subwords;

typedef struct {
    nn_subword_kind kind;
    int size; /* tokens, at most */
    bool lowercase;
    bool prefix_space; /* for BPE: the first word gets a space before it, as the others have */
} nn_subword_plan;

/* Learns from `count` texts. Fails if the alphabet alone is larger than plan.size. */
nn_subwords *nn_subwords_learn(const char *const *texts, int count, nn_subword_plan plan,
                               GError **error);

/* Reads a tokenizer.json, a vocab.json with the merges.txt beside it, a vocab.txt, or a folder that
 * holds one of them. A feature that is not implemented is refused by name. */
nn_subwords *nn_subwords_read(const char *path, GError **error);

/* The files that it may read for `path`, so that a caller can spare them. Free with g_strfreev. */
char **nn_subwords_files(const char *path);

/* To the text of a tokenizer.json, which is freed with g_free, and back. */
char *nn_subwords_json(const nn_subwords *subwords);
nn_subwords *nn_subwords_from_json(const char *text, GError **error);

void nn_subwords_free(nn_subwords *subwords);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_subwords, nn_subwords_free)

/* The ids of `text`, as an array of int. Nothing is added around them, such as BERT's [CLS]. */
GArray *nn_subwords_encode(const nn_subwords *subwords, const char *text);

/* The text of ids that all have a token. With BPE, that is the very text that was encoded, unless
 * the tokenizer lowercases or adds a space. Bytes that make no character become U+FFFD. Free the
 * result with g_free. */
char *nn_subwords_decode(const nn_subwords *subwords, const int *ids, int count);

/* One more than the largest id. */
int nn_subwords_size(const nn_subwords *subwords);

/* The token as its file spells it ("Ġthe", "##ing"), or NULL if no token has that id. */
const char *nn_subwords_token(const nn_subwords *subwords, int id);

/* For a model. */

/* A tokenizer like any other, which lasts as long as `subwords`. Its tokens are spelled for people:
 * "▁the", "我们", and "‹E6›" for a byte that is not a whole, visible character. */
const nn_tokenizer *nn_subwords_tokenizer(const nn_subwords *subwords);

/* The tokens of one byte (BPE) or one character (WordPiece), in that spelling, for g_strfreev. */
char **nn_subwords_alphabet(const nn_subwords *subwords);

/* A copy of such `tokens`, in which each that `vocab` lacks is cut into pieces that it has. With
 * the alphabet in `vocab`, BPE leaves no unknown token. Free the copy with g_strfreev. */
char **nn_subwords_fit(const nn_subwords *subwords, char *const *tokens, const nn_vocab *vocab);

#endif
