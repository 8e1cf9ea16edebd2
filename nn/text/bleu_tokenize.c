/* sacreBLEU's tokenizers, oddities included: scores compare only if the tokens are the same. */
#include "nn/text/bleu.h"

#include "nn/text/normalize.h"
#include "nn/text/rewrite.h"
#include "nn/text/tokenizer.h"

const char *const nn_bleu_tokenizer_names[] = {"13a", "zh", "none", "char", NULL};

static nn_rule markup_rules[] = {
    {"<", "<skipped>", .replacement = ""},
    {"\n", "-\n", .replacement = ""},
    {"&", "&quot;", .replacement = "\""},
    {"&", "&amp;", .replacement = "&"},
    {"&", "&lt;", .replacement = "<"},
    {"&", "&gt;", .replacement = ">"},
    {0},
};

static nn_rule punctuation_rules[] = {
    {"!\"#$%&()*+/:;<=>?@[\\]^_`{|}~", "[!-&(-+/:-@\\[-`{-~]", .replacement = " \\0 "},
    /* A period or comma stays only between two digits. */
    {".,", "([^0-9])([.,])", .replacement = "\\1 \\2 "},
    {".,", "([.,])([^0-9])", .replacement = " \\1 \\2"},
    {"-", "([0-9])-", .replacement = "\\1 - "},
    {0},
};

/* sacreBLEU means to list U+20000 to U+2A6D6 too, but its escapes end after four digits. In effect
 * it lists U+2001 to U+2A6D, which holds curly quotes and dashes, and no rare character like 𠮷. */
static bool stands_alone_in_zh(gunichar character)
{
    static const gunichar ranges[][2] = {
        {0x2001, 0x2A6D}, {0x2E80, 0x2FDF}, {0x2FF0, 0x303F}, {0x3100, 0x312F}, {0x31A0, 0x31EF},
        {0x3200, 0x4DB5}, {0x4E00, 0x9FBB}, {0xF900, 0xFA2D}, {0xFA30, 0xFA6A}, {0xFA70, 0xFAD9},
        {0xFE10, 0xFE1F}, {0xFE30, 0xFE4F}, {0xFF00, 0xFFEF}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges) && ranges[i][0] <= character; i++)
        if (character <= ranges[i][1])
            return true;
    return false;
}

static char *prepare_zh(const char *text)
{
    g_auto(GStrv) words = nn_split_on_spaces(text);
    g_autofree char *trimmed = g_strjoinv(" ", words);
    GString *spaced = g_string_new(NULL);
    for (const char *at = trimmed; *at; at = g_utf8_next_char(at)) {
        bool alone = stands_alone_in_zh(g_utf8_get_char(at));
        if (alone)
            g_string_append_c(spaced, ' ');
        g_string_append_len(spaced, at, g_utf8_next_char(at) - at);
        if (alone)
            g_string_append_c(spaced, ' ');
    }
    return g_string_free(spaced, FALSE);
}

static char *prepare_13a(const char *text)
{
    g_autofree char *plain = nn_rewrite(text, markup_rules);
    return g_strconcat(" ", plain, " ", NULL);
}

char **nn_bleu_tokenize(const char *text, nn_bleu_settings settings)
{
    g_autofree char *cased = settings.lowercase ? nn_lowercase(text) : g_strdup(text);
    if (settings.tokenizer == NN_BLEU_NONE)
        return nn_split_on_spaces(cased);
    if (settings.tokenizer == NN_BLEU_CHAR)
        return nn_tokenize(&nn_chars_tokenizer, cased);
    g_autofree char *prepared =
        settings.tokenizer == NN_BLEU_ZH ? prepare_zh(cased) : prepare_13a(cased);
    g_autofree char *spaced = nn_rewrite(prepared, punctuation_rules);
    return nn_split_on_spaces(spaced);
}
