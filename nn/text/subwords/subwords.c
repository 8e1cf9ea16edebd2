/* Text to ids, and back. */
#include <string.h>

#include "nn/text/subwords/parts.h"

const char *const nn_subword_kind_names[] = {"bpe", "wordpiece", NULL};

int subwords_id(const nn_subwords *subwords, const char *token)
{
    void *id = NULL;
    return g_hash_table_lookup_extended(subwords->ids, token, NULL, &id) ? GPOINTER_TO_INT(id) : -1;
}

int nn_subwords_size(const nn_subwords *subwords)
{
    return (int)subwords->tokens->len;
}

const char *nn_subwords_token(const nn_subwords *subwords, int id)
{
    return 0 <= id && id < nn_subwords_size(subwords) ? subwords->tokens->pdata[id] : NULL;
}

typedef struct {
    const nn_subwords *subwords;
    GArray *ids;
} encoding;

static void encode_word(const char *word, int length, void *context)
{
    const encoding *job = context;
    if (job->subwords->rules.kind == NN_BPE)
        bpe_encode_word(job->subwords, word, length, job->ids);
    else
        wordpiece_encode_word(job->subwords, word, length, job->ids);
}

/* The longest added token of that pass that starts at `at` and ends by `end`, or -1. */
static int added_token_at(const nn_subwords *subwords, int pass, const char *at, const char *end)
{
    int found = -1;
    size_t longest = 0;
    const guint bounds[] = {0, subwords->added_first, subwords->added->len};
    for (guint i = bounds[pass]; i < bounds[pass + 1]; i++) {
        int id = g_array_index(subwords->added, int, i);
        const char *token = nn_subwords_token(subwords, id);
        size_t length = *token == *at ? strlen(token) : 0;
        if (length > longest && length <= (size_t)(end - at) && memcmp(at, token, length) == 0) {
            found = id;
            longest = length;
        }
    }
    return found;
}

/* As in `tokenizers`, pass 0 cuts out the added tokens that are not "normalized", pass 1 cuts the
 * others out of what is left, and only then comes the model. */
static void encode_span(encoding *job, int pass, const char *text, const char *end)
{
    if (pass == 2) {
        words_visit(&job->subwords->rules, text, end - text, encode_word, job);
        return;
    }
    for (const char *at = text; at < end;) {
        int added = added_token_at(job->subwords, pass, at, end);
        if (added < 0) {
            at++;
            continue;
        }
        encode_span(job, pass + 1, text, at);
        g_array_append_val(job->ids, added);
        text = at += strlen(nn_subwords_token(job->subwords, added));
    }
    encode_span(job, pass + 1, text, end);
}

GArray *nn_subwords_encode(const nn_subwords *subwords, const char *text)
{
    encoding job = {subwords, g_array_new(FALSE, FALSE, sizeof(int))};
    encode_span(&job, 0, text, text + strlen(text));
    return job.ids;
}

static bool is_spelled_in_bytes(const nn_subwords *subwords, int id)
{
    for (guint i = 0; i < subwords->added->len; i++)
        if (g_array_index(subwords->added, int, i) == id)
            return false;
    for (const char *at = nn_subwords_token(subwords, id); *at; at = g_utf8_next_char(at))
        if (bpe_byte_of(g_utf8_get_char(at)) < 0)
            return false;
    return subwords->rules.kind == NN_BPE;
}

void subwords_append_bytes(const nn_subwords *subwords, int id, GString *bytes)
{
    const char *token = nn_subwords_token(subwords, id);
    g_assert(token);
    if (!is_spelled_in_bytes(subwords, id))
        g_string_append(bytes, token);
    else
        for (const char *at = token; *at; at = g_utf8_next_char(at))
            g_string_append_c(bytes, (char)bpe_byte_of(g_utf8_get_char(at)));
}

void subwords_append_piece(const nn_subwords *subwords, GString *text, const GString *piece)
{
    if (subwords->rules.kind == NN_BPE) {
        g_string_append_len(text, piece->str, (gssize)piece->len);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(piece->str, (gssize)piece->len);
    bool inner = g_str_has_prefix(valid, subwords->inner_prefix);
    if (!inner && wordpiece_needs_space(text, valid))
        g_string_append_c(text, ' ');
    g_string_append(text, valid + (inner ? strlen(subwords->inner_prefix) : 0));
}

char *nn_subwords_decode(const nn_subwords *subwords, const int *ids, int count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) piece = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        subwords_append_bytes(subwords, ids[i], g_string_truncate(piece, 0));
        subwords_append_piece(subwords, text, piece);
    }
    return g_utf8_make_valid(text->str, (gssize)text->len);
}
