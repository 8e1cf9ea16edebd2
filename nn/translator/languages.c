#include "nn/translator/languages.h"

#include "nn/text/chinese.h"
#include "nn/text/normalize.h"

static bool goes_by_characters(const nn_settings *settings, const nn_corpus *corpus, nn_side side)
{
    const char *name = side == NN_SOURCE ? settings->source_tokenizer : settings->target_tokenizer;
    if (g_str_equal(name, "auto") && (!settings->subwords || nn_corpus_is_chinese(corpus, side)))
        name = nn_corpus_tokenizer(corpus, side)->name;
    return g_str_equal(name, nn_chars_tokenizer.name);
}

/* A search stops after ratio * source tokens + 10. A word may take six letters, so 2 is too few. */
static int length_ratio_needed(const nn_corpus *corpus, bool source_by_characters)
{
    long ratio = 0;
    for (const nn_pair *pair = corpus->pairs; pair < corpus->pairs + corpus->count; pair++) {
        g_auto(GStrv) words = nn_split_on_spaces(pair->source);
        long source = source_by_characters ? g_utf8_strlen(pair->source, -1) : g_strv_length(words);
        ratio = MAX(ratio, (g_utf8_strlen(pair->target, -1) - 10) / (source + 1) + 1);
    }
    return MIN(ratio, NN_MAX_LENGTH_RATIO);
}

void nn_settings_fit_languages(nn_settings *settings, const nn_corpus *corpus)
{
    const bool letters = goes_by_characters(settings, corpus, NN_SOURCE) &&
                         goes_by_characters(settings, corpus, NN_TARGET);
    if (!letters || settings->copy || !nn_corpus_corrects_spelling(corpus))
        settings->typos = 0;
    if (settings->text_rules == 1)
        return;
    settings->simplify &= nn_corpus_is_chinese(corpus, NN_SOURCE);
    bool about_letters = nn_corpus_is_about_letters(corpus), spelled[2];
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
        spelled[side] = goes_by_characters(settings, corpus, side) &&
                        (about_letters || !nn_corpus_is_chinese(corpus, side));
    settings->prose &= !about_letters;
    settings->latin_words &= !spelled[NN_SOURCE] && !spelled[NN_TARGET];
    if (spelled[NN_TARGET]) {
        int needed = length_ratio_needed(corpus, goes_by_characters(settings, corpus, NN_SOURCE));
        settings->length_ratio = MAX(settings->length_ratio, needed);
    }
}

GUnicodeScript nn_script_in_training(const nn_settings *settings, const nn_origin *origin,
                                     nn_side side)
{
    return origin && settings->text_rules > 1 ? origin->layout.script[side]
                                              : G_UNICODE_SCRIPT_UNKNOWN;
}

char *nn_normalize_for_model(const nn_settings *settings, const nn_origin *origin, nn_side side,
                             const char *text, bool fold)
{
    GUnicodeScript script = nn_script_in_training(settings, origin, side);
    g_autofree char *normal =
        settings->text_rules == 1 ? nn_normalize_any_script(text) : nn_normalize_in(script, text);
    if (side == NN_SOURCE && settings->simplify && fold)
        return nn_simplify(normal);
    /* Some Japanese is written with spaces. A source reads the same without; a target keeps them.
     */
    if (side == NN_TARGET && settings->text_rules > 1 && nn_is_japanese(normal) &&
        g_str_equal(settings->target_tokenizer, nn_chars_tokenizer.name)) {
        g_auto(GStrv) words = nn_split_on_spaces(normal);
        return g_strjoinv("▁", words);
    }
    return g_steal_pointer(&normal);
}
