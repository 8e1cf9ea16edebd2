/* From text to the tokens and ids that a translator's model sees. */
#include "nn/text/chinese.h"
#include "nn/text/normalize.h"
#include "nn/text/prose.h"
#include "nn/translator/languages.h"
#include "nn/translator/placeholders.h"

/* Folding gives the spelling that the model knows: a source in lower case and simplified script. */
static char **split(const nn_translator *translator, nn_side side, const char *text, bool fold)
{
    const nn_tokenizer *tokenizer = translator->tokenizer[side];
    bool latin_words = translator->settings.latin_words && tokenizer == &nn_chars_tokenizer;
    bool lower = fold && side == NN_SOURCE && (latin_words || tokenizer == &nn_words_tokenizer);
    bool keep_case = !fold && tokenizer->prepare == nn_lowercase;

    g_autofree char *normal =
        nn_normalize_for_model(&translator->settings, translator->origin, side, text, fold);
    g_autofree char *lowercase = lower ? nn_lowercase(normal) : NULL;
    g_autofree char *prepared = keep_case ? NULL : tokenizer->prepare(lower ? lowercase : normal);
    char **tokens = nn_tokenize(tokenizer, keep_case ? normal : prepared);
    if (latin_words)
        nn_join_latin_words(tokens);
    return tokens;
}

/* Each literal is one token, and the rules for the text around it do not touch it. */
static char **split_around_literals(const nn_translator *translator, const char *text, bool fold)
{
    g_auto(GStrv) literals = NULL;
    g_autofree char *spelled = translator->settings.simplify ? nn_spell_months(text) : NULL;
    g_autofree char *rest = nn_take_literals(spelled ? spelled : text, &literals);
    char **tokens = split(translator, NN_SOURCE, rest, fold), **literal = literals;
    for (char **token = tokens; *token && *literal; token++) {
        if (!g_str_equal(*token, NN_LITERAL_MARK))
            continue;
        g_autofree char *normal = nn_normalize(*literal++);
        g_autofree char *folded = fold ? nn_lowercase(normal) : NULL;
        g_auto(GStrv) words = nn_split_on_spaces(fold ? folded : normal);
        g_free(*token);
        *token = g_strjoinv("▁", words);
    }
    return tokens;
}

static char **tokenize(const nn_translator *translator, nn_side side, const char *text, bool fold)
{
    bool literals = side == NN_SOURCE && translator->prose && translator->unspaced[side] &&
                    translator->tokenizer[side] == &nn_chars_tokenizer;
    char **tokens = literals ? split_around_literals(translator, text, fold)
                             : split(translator, side, text, fold);
    if (side == NN_TARGET && translator->habits.capitals)
        nn_uncapitalize(tokens, translator->vocab[side]);
    if (!translator->subwords[side] || !translator->vocab[side])
        return tokens;
    char **known = nn_subwords_fit(translator->subwords[side], tokens, translator->vocab[side]);
    g_strfreev(tokens);
    return known;
}

char **nn_translator_tokenize(const nn_translator *translator, nn_side side, const char *text)
{
    return tokenize(translator, side, text, true);
}

char **nn_tokens_as_typed(const nn_translator *translator, const char *source)
{
    g_auto(GStrv) typed = tokenize(translator, NN_SOURCE, source, false);
    g_auto(GStrv) folded = tokenize(translator, NN_SOURCE, source, true);
    return g_strv_length(typed) == g_strv_length(folded) ? g_steal_pointer(&typed)
                                                         : g_steal_pointer(&folded);
}

nn_sentence nn_translator_encode(const nn_translator *translator, nn_side side, const char *text,
                                 char ***tokens)
{
    char **found = nn_translator_tokenize(translator, side, text);
    int count = g_strv_length(found), *ids = g_new(int, count + 1);
    for (int i = 0; i < count; i++)
        ids[i] = side == NN_SOURCE ? nn_source_id(translator, found[i])
                                   : nn_vocab_id(translator->vocab[side], found[i]);
    ids[count] = NN_EOS;
    if (tokens)
        *tokens = found;
    else
        g_strfreev(found);
    return (nn_sentence){ids, count + 1};
}

void nn_sentence_free(nn_sentence sentence)
{
    g_free((int *)sentence.ids);
}

bool nn_sentence_check(nn_sentence sentence, GError **error)
{
    int tokens = sentence.length - 1;
    if (tokens == 0)
        return nn_fail(error, NN_ERROR_DATA, "the sentence is empty");
    if (tokens > NN_MAX_SENTENCE_TOKENS)
        return nn_fail(error, NN_ERROR_DATA,
                       "the sentence has %d tokens, and the limit is %d: split it", tokens,
                       NN_MAX_SENTENCE_TOKENS);
    return true;
}
