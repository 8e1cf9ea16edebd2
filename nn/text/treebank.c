/* The Penn Treebank tokenizer. The rules and their order are those of NLTK. */
#include "nn/text/normalize.h"
#include "nn/text/rewrite.h"
#include "nn/text/tokenizer.h"

#include <string.h>

static bool is_word_character(const char *at)
{
    return *at == '_' || g_unichar_isalnum(g_utf8_get_char(at));
}

static bool is_whole_word(const char *text, int start, int end)
{
    return !is_word_character(g_utf8_prev_char(text + start)) && !is_word_character(text + end);
}

static bool is_word_before_space(const char *text, int start, int end)
{
    return is_whole_word(text, start, end) && nn_is_space(g_utf8_get_char(text + end));
}

static bool has_no_digit_second(const char *text, int start, [[maybe_unused]] int end)
{
    return !g_unichar_isdigit(g_utf8_get_char(text + start + 1));
}

static bool ends_text(const char *text, [[maybe_unused]] int start, int end)
{
    const char *rest = text + end;
    while (nn_is_space(g_utf8_get_char(rest)))
        rest = g_utf8_next_char(rest);
    return !*rest;
}

static nn_rule punctuation_rules[] = {
    {"\"", "^\"", .replacement = "``"},
    {"`", "``", .replacement = " `` "},
    {"\"'", "([ (\\[{<])(\"|'')", .replacement = "\\1 `` "},
    /* 3,000 and 10:30 stay whole. */
    {":,", "([:,])(.)", .replacement = " \\1 \\2", .only_if = has_no_digit_second},
    {":,", "[:,]\\z", .replacement = " \\0 "},
    {".", "\\.\\.\\.", .replacement = " ... "},
    {";@#$%&", "[;@#$%&]", .replacement = " \\0 "},
    /* Any period before the last may belong to an abbreviation. */
    {".", "(?<=[^.])\\.[\\])}>\"']*", .replacement = " \\0 ", .only_if = ends_text},
    {"?!", "[?!]", .replacement = " \\0 "},
    {"'", "([^'])' ", .replacement = "\\1 ' "},
    {"[](){}<>", "[\\][(){}<>]", .replacement = " \\0 "},
    {"-", "--", .replacement = " -- "},
    {0},
};

/* These see the text with a space at either end. (?i) ignores case, and within (?|...) each choice
 * numbers its groups from 1. */
static nn_rule word_rules[] = {
    {"'\"", "''|\"", .replacement = " '' "},
    {"'", "([^' ])('[sSmMdD]|') ", .replacement = "\\1 \\2 "},
    {"'", "([^' ])('ll|'LL|'re|'RE|'ve|'VE|n't|N'T) ", .replacement = "\\1 \\2 "},
    {"cdglmCDGLM", "(?i)(?|(can)(not)|(d)('ye)|(gim)(me)|(gon)(na)|(got)(ta)|(lem)(me)|(more)('n))",
     .replacement = " \\1 \\2 ", .only_if = is_whole_word},
    {"wW", "(?i)(wan)(na)", .replacement = " \\1 \\2 ", .only_if = is_word_before_space},
    {"'", "(?i)(?<= )('t)(is)", .replacement = " \\1 \\2 ", .only_if = is_whole_word},
    {"'", "(?i)(?<= )('t)(was)", .replacement = " \\1 \\2 ", .only_if = is_whole_word},
    {0},
};

static char **split([[maybe_unused]] const nn_tokenizer *tokenizer, const char *text)
{
    g_autofree char *punctuated = nn_rewrite(text, punctuation_rules);
    g_autofree char *padded = g_strconcat(" ", punctuated, " ", NULL);
    g_autofree char *spaced = nn_rewrite(padded, word_rules);
    return nn_split_on_spaces(spaced);
}

/* Joining undoes the rules. */

/* Single words that the Treebank writes as two tokens. */
static const struct {
    const char *first, *second;
} FUSED_WORDS[] = {{"can", "not"}, {"d", "'ye"},   {"gim", "me"}, {"gon", "na"}, {"got", "ta"},
                   {"lem", "me"},  {"more", "'n"}, {"wan", "na"}, {"'t", "is"},  {"'t", "was"}};

static const char *const CLITICS[] = {"'s",  "'S",  "'m",  "'M",  "'d",  "'D",  "'",   "'ll",
                                      "'LL", "'re", "'RE", "'ve", "'VE", "n't", "N'T", NULL};

static bool same_in_any_case(const char *token, const char *word)
{
    return g_ascii_strcasecmp(token, word) == 0;
}

static bool is_one_of(const char *token, const char *characters)
{
    return token[0] && !token[1] && strchr(characters, token[0]);
}

static bool were_one_word(const char *left, const char *right)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FUSED_WORDS); i++)
        if (same_in_any_case(left, FUSED_WORDS[i].first) &&
            same_in_any_case(right, FUSED_WORDS[i].second))
            return true;
    return !same_in_any_case(left, "'t") && g_strv_contains(CLITICS, right);
}

static bool needs_space(const char *left, const char *right)
{
    bool leans_right = is_one_of(left, "([{<") || g_str_equal(left, "``") ||
                       (is_one_of(left, "$#") && g_ascii_isalnum(*right));
    bool leans_left =
        is_one_of(right, ".,:;?!%)]}>") || g_str_equal(right, "''") || g_str_equal(right, "...");
    return !leans_right && !leans_left && !were_one_word(left, right);
}

static char *join([[maybe_unused]] const nn_tokenizer *tokenizer, const char *const *tokens)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; tokens[i]; i++) {
        if (i > 0 && needs_space(tokens[i - 1], tokens[i]))
            g_string_append_c(text, ' ');
        bool is_quote = g_str_equal(tokens[i], "``") || g_str_equal(tokens[i], "''");
        g_string_append(text, is_quote ? "\"" : tokens[i]);
    }
    return g_string_free(text, FALSE);
}

const nn_tokenizer nn_treebank_tokenizer = {"treebank", nn_lowercase, split, join};
