#include "nn/translator/placeholders.h"

#include <string.h>

#include "nn/text/normalize.h"
#include "nn/text/prose.h"

typedef struct {
    int first, count; /* a count of 0 is no span */
} span;

int nn_placeholder(const nn_translator *translator, nn_side side, bool number)
{
    return nn_vocab_id(translator->vocab[side], number ? NN_NUMBER_TOKEN : NN_WORD_TOKEN);
}

bool nn_is_placeholder(const nn_translator *translator, nn_side side, int id)
{
    return translator->placeholders && (id == nn_placeholder(translator, side, true) ||
                                        id == nn_placeholder(translator, side, false));
}

bool nn_is_literal(const nn_translator *translator, const char *token)
{
    return nn_is_number(token) ||
           (translator->unspaced[NN_SOURCE] && !nn_is_unspaced(token) && nn_is_word(token));
}

int nn_source_id(const nn_translator *translator, const char *token)
{
    int id = nn_vocab_id(translator->vocab[NN_SOURCE], token);
    bool replaced = translator->placeholders &&
                    (nn_is_literal(translator, token) || (id == NN_UNK && nn_is_word(token)));
    return replaced ? nn_placeholder(translator, NN_SOURCE, nn_is_number(token)) : id;
}

static bool same_in_any_case(const char *a, const char *b)
{
    g_autofree char *first = nn_lowercase(a), *second = nn_lowercase(b);
    return g_str_equal(first, second);
}

/* The first place where the target has those words, and no placeholder yet. */
static span find(const nn_translator *translator, const nn_tokens *target, char *const words[])
{
    const int count = g_strv_length((char **)words);
    for (int first = 0; first + count < target->length; first++) {
        int i = 0;
        while (i < count && same_in_any_case(target->tokens[first + i], words[i]) &&
               !nn_is_placeholder(translator, NN_TARGET, target->ids[first + i]))
            i++;
        if (i == count)
            return (span){first, count};
    }
    return (span){0};
}

static span find_phrase(const nn_translator *translator, const nn_tokens *target,
                        const char *phrase)
{
    g_auto(GStrv) words = g_strsplit(phrase ? phrase : "", " ", -1);
    return find(translator, target, words);
}

/* Makes one token of the span, with that id. */
static void replace(const nn_translator *translator, nn_tokens *sentence, span s, int id)
{
    char **tokens = sentence->tokens + s.first;
    g_auto(GStrv) replaced = memcpy(g_new0(char *, s.count + 1), tokens, s.count * sizeof *tokens);
    tokens[0] = nn_detokenize(translator->tokenizer[NN_TARGET], (const char *const *)replaced);
    sentence->ids[s.first] = id;
    for (int i = s.first + 1; i + s.count <= sentence->length; i++) {
        sentence->tokens[i] = sentence->tokens[i + s.count - 1];
        sentence->ids[i] = sentence->ids[i + s.count - 1];
    }
    sentence->length -= s.count - 1;
}

/* Where the target has what source token `at` says. */
static span counterpart(const nn_translator *translator, char *const source[], int at,
                        const nn_tokens *target)
{
    g_autofree char *text =
        nn_detokenize(translator->tokenizer[NN_SOURCE], (const char *[]){source[at], NULL});
    g_auto(GStrv) words = nn_translator_tokenize(translator, NN_TARGET, text);
    span found = find(translator, target, words);
    for (int first = at; !found.count && first > at - NN_LONGEST_PHRASE && first >= 0; first--) {
        int count;
        const char *phrase = nn_word_table_match(translator->habits.table, source + first, &count);
        if (first + count > at)
            found = find_phrase(translator, target, phrase);
    }
    return found;
}

void nn_match_placeholders(const nn_translator *translator, char *const source[], int source_ids[],
                           nn_tokens *target)
{
    for (int i = 0; source[i] && i < NN_MAX_SENTENCE_TOKENS; i++) {
        const char *token = source[i];
        if (!nn_is_placeholder(translator, NN_SOURCE, nn_source_id(translator, token)))
            continue;
        span found = counterpart(translator, source, i, target);
        if (found.count)
            replace(translator, target, found,
                    nn_placeholder(translator, NN_TARGET, nn_is_number(token)));
        else if (source_ids && nn_vocab_id(translator->vocab[NN_SOURCE], token) == NN_UNK)
            source_ids[i] = NN_UNK;
    }
}
