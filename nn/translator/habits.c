#include "nn/translator/habits.h"

#include <stdlib.h>

#include "nn/text/normalize.h"
#include "nn/text/prose.h"

/* A few short examples do not show that a model would fail at a dozen tokens. */
enum { NEVER_LONG = 12, LONG_IF_UNKNOWN = 22 };

/* Or the NULL at the end. */
static char **first_word(char *tokens[])
{
    while (*tokens && !nn_is_word(*tokens))
        tokens++;
    return tokens;
}

char *nn_capitalize(const char *word)
{
    g_autofree char *lower = nn_lowercase(word);
    if (!*word || !g_str_equal(lower, word))
        return g_strdup(word);
    GString *capitalized = g_string_new(g_utf8_next_char(word));
    g_string_prepend_unichar(capitalized, g_unichar_totitle(g_utf8_get_char(word)));
    return g_string_free(capitalized, FALSE);
}

void nn_uncapitalize(char *tokens[], const nn_vocab *vocab)
{
    char **word = first_word(tokens);
    if (!*word)
        return;
    g_autofree char *lower = nn_lowercase(*word), *restored = nn_capitalize(lower);
    int lower_id = nn_vocab_id(vocab, lower), own_id = nn_vocab_id(vocab, *word);
    bool commoner = lower_id != NN_UNK && (own_id == NN_UNK || lower_id < own_id);
    if (commoner && g_str_equal(restored, *word)) {
        g_free(*word);
        *word = g_steal_pointer(&lower);
    }
}

bool nn_take_capitals_off(char **const *sentences, int count)
{
    /* Only the words after the first show how a word is written for its own sake. */
    char ***rests = g_new(char **, count);
    int upper = 0, lower = 0;
    for (int i = 0; i < count; i++) {
        char **word = first_word(sentences[i]);
        upper += *word && g_unichar_isupper(g_utf8_get_char(*word));
        lower += *word && g_unichar_islower(g_utf8_get_char(*word));
        rests[i] = *word ? word + 1 : word;
    }
    const bool capitals = upper > 19 * lower;
    g_autoptr(nn_vocab) inner_words = capitals ? nn_vocab_build(rests, count, 1) : NULL;
    for (int i = 0; capitals && i < count; i++)
        nn_uncapitalize(sentences[i], inner_words);
    g_free(rests);
    return capitals;
}

static int smaller_first(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int nn_long_sentence(char **const *sentences, int count)
{
    g_autofree int *lengths = g_new0(int, count + 1);
    for (int i = 0; i < count; i++)
        lengths[i] = g_strv_length(sentences[i]);
    qsort(lengths, count, sizeof *lengths, smaller_first);
    return MAX(lengths[(gint64)count * 39 / 40], NEVER_LONG);
}

bool nn_teaches_long_numerals(const nn_corpus *corpus)
{
    int count = 0;
    for (int i = 0; i < corpus->count; i++)
        count += nn_has_long_numeral(corpus->pairs[i].source);
    return count > 0 && count >= corpus->count / 100;
}

/* Punctuation has no vote. */
static bool is_mostly(const nn_vocab *vocab, bool (*is_such)(const char *token))
{
    int votes = 0;
    for (int id = NN_SPECIAL_TOKENS; id < MIN(nn_vocab_size(vocab), 50); id++)
        if (nn_is_word(nn_vocab_token(vocab, id)))
            votes += is_such(nn_vocab_token(vocab, id)) ? 1 : -1;
    return votes > 0;
}

static bool is_more_than_a_letter(const char *token)
{
    return nn_is_unspaced(token) || (g_utf8_strlen(token, -1) > 1 && !nn_is_number(token));
}

bool nn_vocab_is_of_words(const nn_vocab *vocab)
{
    return is_mostly(vocab, is_more_than_a_letter);
}

bool nn_vocab_is_unspaced(const nn_vocab *vocab)
{
    return is_mostly(vocab, nn_is_unspaced);
}

json_t *nn_habits_to_json(nn_habits habits)
{
    return json_pack("{sb si sO* sO* sb}", "capitals", habits.capitals, "long_sentence",
                     habits.long_sentence, "word_table", habits.table, "cues", habits.cues,
                     "long_numerals", habits.long_numerals);
}

nn_habits nn_habits_from_json(const json_t *object)
{
    json_int_t length = json_integer_value(json_object_get(object, "long_sentence"));
    return (nn_habits){json_is_true(json_object_get(object, "capitals")),
                       length > 0 ? MIN(length, G_MAXINT) : LONG_IF_UNKNOWN,
                       json_incref(json_object_get(object, "word_table")),
                       json_incref(json_object_get(object, "cues")),
                       json_is_true(json_object_get(object, "long_numerals"))};
}
