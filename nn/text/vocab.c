#include "nn/text/vocab.h"

#include <string.h>

static const char *const SPECIAL_TOKENS[NN_SPECIAL_TOKENS] = {"<pad>", "<sos>", "<eos>", "<unk>"};

struct nn_vocab {
    GPtrArray *tokens; /* by id */
    GHashTable *ids;   /* by token. The special tokens are not in it, so no text can name them. */
};

static nn_vocab *new_vocab(void)
{
    nn_vocab *vocab = g_new(nn_vocab, 1);
    vocab->tokens = g_ptr_array_new_with_free_func(g_free);
    vocab->ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (int id = 0; id < NN_SPECIAL_TOKENS; id++)
        g_ptr_array_add(vocab->tokens, g_strdup(SPECIAL_TOKENS[id]));
    return vocab;
}

/* Gives `token` the next id, and returns whether it is new. */
static bool add_token(nn_vocab *vocab, const char *token)
{
    char *copy = g_strdup(token);
    g_ptr_array_add(vocab->tokens, copy);
    return g_hash_table_insert(vocab->ids, copy, GINT_TO_POINTER(vocab->tokens->len - 1));
}

typedef struct {
    const char *token;
    int count;
} tally;

static int most_frequent_first(const void *left, const void *right)
{
    const tally *a = *(tally *const *)left, *b = *(tally *const *)right;
    return a->count != b->count ? b->count - a->count : strcmp(a->token, b->token);
}

nn_vocab *nn_vocab_build(char **const *sentences, int sentence_count, int min_count)
{
    g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_token = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < sentence_count; i++) {
        for (char **token = sentences[i]; *token; token++) {
            tally *entry = g_hash_table_lookup(by_token, *token);
            if (!entry) {
                entry = g_new0(tally, 1);
                entry->token = *token;
                g_ptr_array_add(tallies, entry);
                g_hash_table_insert(by_token, *token, entry);
            }
            entry->count++;
        }
    }
    g_ptr_array_sort(tallies, most_frequent_first);
    nn_vocab *vocab = new_vocab();
    for (guint i = 0; i < tallies->len; i++) {
        const tally *entry = tallies->pdata[i];
        if (entry->count >= min_count)
            add_token(vocab, entry->token);
    }
    return vocab;
}

void nn_vocab_extend(nn_vocab *vocab, char *const *tokens)
{
    for (; *tokens; tokens++)
        if (nn_vocab_id(vocab, *tokens) == NN_UNK)
            add_token(vocab, *tokens);
}

nn_vocab *nn_vocab_join(const nn_vocab *first, const nn_vocab *second)
{
    nn_vocab *joined = new_vocab();
    const nn_vocab *const both[] = {first, second};
    for (int i = 0; i < 2; i++)
        for (int id = NN_SPECIAL_TOKENS; id < nn_vocab_size(both[i]); id++)
            nn_vocab_extend(joined, (char *[]){both[i]->tokens->pdata[id], NULL});
    return joined;
}

/* No tokenizer lets a control character through. In a translation, one could break the line. */
static bool is_printable(const char *token)
{
    if (!*token || !g_utf8_validate(token, -1, NULL))
        return false;
    for (; *token; token = g_utf8_next_char(token))
        if (g_unichar_iscntrl(g_utf8_get_char(token)))
            return false;
    return true;
}

nn_vocab *nn_vocab_from_list(const char *const *tokens, int count, GError **error)
{
    for (int id = 0; id < NN_SPECIAL_TOKENS; id++) {
        if (id >= count || !g_str_equal(tokens[id], SPECIAL_TOKENS[id])) {
            nn_fail(error, NN_ERROR_DATA, "the vocabulary's token %d is not %s", id,
                    SPECIAL_TOKENS[id]);
            return NULL;
        }
    }
    g_autoptr(nn_vocab) vocab = new_vocab();
    for (int id = NN_SPECIAL_TOKENS; id < count; id++) {
        if (!is_printable(tokens[id]) || !add_token(vocab, tokens[id])) {
            nn_fail(error, NN_ERROR_DATA,
                    "the vocabulary's token %d is empty, repeated or not printable UTF-8", id);
            return NULL;
        }
    }
    return g_steal_pointer(&vocab);
}

void nn_vocab_free(nn_vocab *vocab)
{
    if (!vocab)
        return;
    g_hash_table_unref(vocab->ids);
    g_ptr_array_unref(vocab->tokens);
    g_free(vocab);
}

int nn_vocab_size(const nn_vocab *vocab)
{
    return vocab->tokens->len;
}

int nn_vocab_id(const nn_vocab *vocab, const char *token)
{
    void *id = g_hash_table_lookup(vocab->ids, token);
    return id ? GPOINTER_TO_INT(id) : NN_UNK;
}

const char *nn_vocab_token(const nn_vocab *vocab, int id)
{
    g_assert(0 <= id && id < nn_vocab_size(vocab));
    return vocab->tokens->pdata[id];
}
