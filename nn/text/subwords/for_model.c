/* Subwords as a model's tokens. A file spells " 我" as "ĠæĪĳ", which nobody can read in a heatmap.
 * Here it is "▁我", and the bytes can still be had back exactly. */
#include <string.h>

#include "nn/text/normalize.h"
#include "nn/text/subwords/parts.h"

#define SPACE "▁"
#define OPEN "‹"
#define CLOSE "›"

/* An unknown token is cut into pieces no longer than this many bytes. */
enum { LONGEST_PIECE = 64 };

static char *readable(const char *bytes, size_t length)
{
    GString *token = g_string_new(NULL);
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        gunichar character = g_utf8_get_char_validated(at, end - at);
        if (g_unichar_validate(character) && g_unichar_isgraph(character) &&
            !nn_is_space(character) && character != U'▁' && character != U'‹') {
            g_string_append_unichar(token, character);
            at = g_utf8_next_char(at);
        } else if (*at++ == ' ') {
            g_string_append(token, SPACE);
        } else {
            g_string_append_printf(token, OPEN "%02X" CLOSE, (guchar)at[-1]);
        }
    }
    return g_string_free(token, FALSE);
}

static GString *bytes_of(const char *token)
{
    GString *bytes = g_string_new(NULL);
    while (*token) {
        const char *hex = strncmp(token, OPEN, strlen(OPEN)) == 0 ? token + strlen(OPEN) : "";
        if (g_ascii_isxdigit(hex[0]) && g_ascii_isxdigit(hex[1]) &&
            g_str_has_prefix(hex + 2, CLOSE)) {
            int byte = 16 * g_ascii_xdigit_value(hex[0]) + g_ascii_xdigit_value(hex[1]);
            g_string_append_c(bytes, (char)byte);
            token = hex + 2 + strlen(CLOSE);
        } else if (strncmp(token, SPACE, strlen(SPACE)) == 0) {
            g_string_append_c(bytes, ' ');
            token += strlen(SPACE);
        } else {
            g_string_append_c(bytes, *token++);
        }
    }
    return bytes;
}

static char *readable_token(const nn_subwords *subwords, int id)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    subwords_append_bytes(subwords, id, bytes);
    return readable(bytes->str, bytes->len);
}

static char **finish(GPtrArray *tokens)
{
    g_ptr_array_add(tokens, NULL);
    return (char **)g_ptr_array_free(tokens, FALSE);
}

static char **split(const nn_tokenizer *tokenizer, const char *text)
{
    const nn_subwords *subwords = (const nn_subwords *)tokenizer;
    g_autoptr(GArray) ids = nn_subwords_encode(subwords, text);
    GPtrArray *tokens = g_ptr_array_new();
    for (guint i = 0; i < ids->len; i++)
        g_ptr_array_add(tokens, readable_token(subwords, g_array_index(ids, int, i)));
    return finish(tokens);
}

/* A model can write any byte, but its translation has to be one line of valid text. */
static char *join(const nn_tokenizer *tokenizer, const char *const *tokens)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *tokens; tokens++) {
        g_autoptr(GString) piece = bytes_of(*tokens);
        subwords_append_piece((const nn_subwords *)tokenizer, text, piece);
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    g_autofree char *line = nn_tidy(valid);
    return nn_detokenize(&nn_chars_tokenizer, (const char *[]){line, NULL}); /* Chinese quotes */
}

nn_tokenizer subwords_model_tokenizer(nn_subword_kind kind)
{
    return (nn_tokenizer){nn_subword_kind_names[kind], g_strdup, split, join};
}

const nn_tokenizer *nn_subwords_tokenizer(const nn_subwords *subwords)
{
    return &subwords->tokenizer;
}

static size_t prefix_length(const nn_subwords *subwords, const char *token)
{
    return g_str_has_prefix(token, subwords->inner_prefix) ? strlen(subwords->inner_prefix) : 0;
}

char **nn_subwords_alphabet(const nn_subwords *subwords)
{
    GPtrArray *alphabet = g_ptr_array_new();
    for (int id = 0; id < nn_subwords_size(subwords); id++) {
        const char *token = nn_subwords_token(subwords, id);
        if (token && g_utf8_strlen(token + prefix_length(subwords, token), -1) == 1)
            g_ptr_array_add(alphabet, readable_token(subwords, id));
    }
    return finish(alphabet);
}

/* The longest token of `vocab` that is `prefix` and the start of `bytes`, or NULL. */
static char *longest_known(const nn_vocab *vocab, const char *prefix, const char *bytes,
                           size_t *length)
{
    for (; *length > 0; --*length) {
        g_autofree char *start = readable(bytes, *length);
        g_autofree char *token = g_strconcat(prefix, start, NULL);
        if (nn_vocab_id(vocab, token) != NN_UNK)
            return g_steal_pointer(&token);
    }
    return NULL;
}

static bool add_pieces(const nn_subwords *subwords, const char *token, const nn_vocab *vocab,
                       GPtrArray *tokens)
{
    g_autoptr(GString) bytes = bytes_of(token);
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    for (size_t at = prefix_length(subwords, bytes->str), length; at < bytes->len; at += length) {
        length = MIN(bytes->len - at, LONGEST_PIECE);
        char *piece =
            longest_known(vocab, at > 0 ? subwords->inner_prefix : "", bytes->str + at, &length);
        if (!piece)
            return false;
        g_ptr_array_add(pieces, piece);
    }
    g_ptr_array_extend_and_steal(tokens, g_steal_pointer(&pieces));
    return true;
}

char **nn_subwords_fit(const nn_subwords *subwords, char *const *tokens, const nn_vocab *vocab)
{
    GPtrArray *fitted = g_ptr_array_new();
    g_autofree char *unknown =
        subwords->rules.kind == NN_WORDPIECE ? readable_token(subwords, subwords->unknown) : NULL;
    for (; *tokens; tokens++)
        if (nn_vocab_id(vocab, *tokens) != NN_UNK || g_strcmp0(*tokens, unknown) == 0 ||
            !add_pieces(subwords, *tokens, vocab, fitted))
            g_ptr_array_add(fitted, g_strdup(*tokens));
    return finish(fitted);
}
