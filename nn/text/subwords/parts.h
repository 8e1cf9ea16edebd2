/* What the files of this folder share. Text goes through three stages:
 *
 *     "Unhappy cats"  normalize  "unhappy cats"  split  "unhappy" " cats"  encode  un happy Ġcat s
 */
#ifndef NN_TEXT_SUBWORDS_PARTS_H
#define NN_TEXT_SUBWORDS_PARTS_H

#include <jansson.h>

#include "nn/text/subwords/subwords.h"

/* Normalizing and splitting: words.c. */

typedef struct {
    nn_subword_kind kind;
    bool clean, space_chinese, strip_accents, lowercase; /* done in this order */
    bool prefix_space;
} word_rules;

typedef void word_visitor(const char *word, int length, void *context);

/* Normalizes `length` bytes of text, and visits each word. */
void words_visit(const word_rules *rules, const char *text, size_t length, word_visitor *visit,
                 void *context);

/* The tokenizer. */

typedef struct {
    int left, right, joined; /* ids */
} merge;

struct nn_subwords {
    nn_tokenizer tokenizer; /* first, so that its functions can reach the rest */
    json_t *document;       /* its tokenizer.json, which owns the strings below */
    word_rules rules;
    GPtrArray *tokens; /* by id; NULL where a file skips one */
    GHashTable *ids;   /* by token; without those that are only added */
    GArray *added;     /* the ids of tokens that are found whole, such as [SEP] */
    guint added_first; /* how many of them, from the start, are not marked "normalized" */

    /* BPE */
    int byte_ids[256];
    merge *merges;         /* in the order learned */
    GHashTable *merge_set; /* the same, by left and right */

    /* WordPiece */
    const char *inner_prefix; /* of a piece that does not start its word: "##" */
    int unknown, longest_word;
};

/* The token's id, or -1. */
int subwords_id(const nn_subwords *subwords, const char *token);

/* Appends the bytes that a token stands for. A WordPiece token keeps its prefix. */
void subwords_append_bytes(const nn_subwords *subwords, int id, GString *bytes);

/* Appends such bytes to the text so far. */
void subwords_append_piece(const nn_subwords *subwords, GString *text, const GString *piece);

/* The nn_tokenizer of that kind: for_model.c. */
nn_tokenizer subwords_model_tokenizer(nn_subword_kind kind);

/* bpe.c */

/* Files spell each byte as a visible character: a space is Ġ. The way back gives -1 for others. */
gunichar bpe_character_of(guchar byte);
int bpe_byte_of(gunichar character);

/* A set of structs that start with the ids `left` and `right`. */
GHashTable *bpe_pair_set_new(GDestroyNotify free_member);

void bpe_encode_word(const nn_subwords *subwords, const char *word, int length, GArray *ids);

/* wordpiece.c */

void wordpiece_encode_word(const nn_subwords *subwords, const char *word, int length, GArray *ids);

/* Whether natural text has a space between `text` and the word `next`. */
bool wordpiece_needs_space(const GString *text, const char *next);

/* tokenizer.json: json_write.c and json_read.c. */

/* Takes over `vocab` (token: id), `merges` (NULL for WordPiece) and `added`. */
json_t *subwords_document(word_rules rules, json_t *vocab, json_t *merges, json_t *added);
json_t *subwords_added_token(const char *token, json_int_t id);

json_t *subwords_parse(const char *text, size_t length, GError **error);

/* Takes over `document`. */
nn_subwords *subwords_from_document(json_t *document, GError **error);

#endif
