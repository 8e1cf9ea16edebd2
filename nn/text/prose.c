#include "nn/text/prose.h"

#include <string.h>

/* Thai, Lao, Burmese and Khmer; then Chinese, Japanese and Korean. For use within [ ]. */
#define UNSPACED \
    "ก-໿က-႟ក-៿々-〇ぁ-ヿ㐀-鿿가-힣\uF900-\uFAFFｦ-ﾟ\U00020000-\U0003FFFF"
#define CLOSING "[\"'”’»」』)）]"
#define BREAK "(?:\\s|[" UNSPACED "])"

/* In these two, only the group is a place to cut. What comes before it is stepped over. */
#define SENTENCE_END                                                                           \
    "(?<![\\w'’])(?:(?!I\\. )(?:[A-Za-zА-Я]\\.)+"               /* J. Smith, p.m. */           \
    "|[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+\\." /* no vowel: Mr., vs., bzw. */ \
    "|(?:Prof|ca|etc|usw)\\."                                                                  \
    "|(?<!I )(?:[AaIi]m|[Vv]om|[Zz]um|[Dd]e[mnrs]|[Dd]ie) \\d\\d?\\.)" /* am 3. Mai */         \
    "|[.!?]" CLOSING " [a-z]"                                          /* "Why?" he asked. */  \
    "|((?:[。！？｡．।؟](?<!\\d．)|[.!?](?=" CLOSING "*" BREAK "))[。！？.!?]*" CLOSING "*)"
#define CLAUSE_END "\\d[，：]\\d|([，；：]|[,;:](?=" BREAK "))"

#define ALPHANUMERIC "[^\\W_" UNSPACED "]"
#define LITERAL_WORD                                                                    \
    "(?:[$£€¥#@]|(?<!\\w)-(?=\\d))?" ALPHANUMERIC "(?:" ALPHANUMERIC "|[\u0300-\u036F]" \
    "|[-+*&@#$%./:_?=~'’]{1,3}(?=" ALPHANUMERIC ")|(?<=\\d)[,．：](?=\\d))*(?:[%％#/]|\\+\\+?)?"

#define QUESTION                                                                     \
    "[吗嗎呢]$|[什甚怎][么麼]|[谁誰哪]|多[少久]|[几幾][点點岁歲个個]|(.)[不没沒]\\1" \
    "|^\\s*(?i:wh(?:o|at|en|ere|y|ich)|how|is|are|d(?:o|oes|id) (?:you|s?he|they)|can|will)\\b"

/* Three characters or more that make one number, or a year. 七八十, "70 or 80", is none, and in
 * 星期三十点 the 三 belongs to Wednesday. */
#define DIGIT "[一二两兩三四五六七八九]"
#define NUMERAL_LETTERS "零〇一二两兩三四五六七八九十百千万萬亿億几幾"
#define BELOW_10000 "(?:" DIGIT "千)?(?:零?" DIGIT "百)?(?:零?" DIGIT "?十)?(?:零?" DIGIT ")?"
#define LONG_NUMERAL                                                                    \
    "(?<![0-9期周週拜" NUMERAL_LETTERS "])(?=(?:十|" DIGIT ")[" NUMERAL_LETTERS "]{2})" \
    "(?:[一二](?:[零〇]|" DIGIT "){3}(?=年)"                                            \
    "|(?:" BELOW_10000 "[万萬])?" BELOW_10000 "(?![" NUMERAL_LETTERS "]))"

enum { SENTENCE, CLAUSE, ASKS, LITERAL, MONTH, NUMERAL, UNSPACED_LETTER, PATTERNS };
const nn_pattern nn_prose_patterns[] = {
    [SENTENCE] = {"sentence_end", SENTENCE_END},
    [CLAUSE] = {"clause_end", CLAUSE_END},
    [ASKS] = {"question", QUESTION},
    [LITERAL] = {"literal", NN_LITERAL_MARK "|" LITERAL_WORD "(?: " LITERAL_WORD "){0,7}"},
    [MONTH] = {"month", "(?<![0-9.])(?:1[0-2]|0?[1-9]) ?(?=月)"},
    [NUMERAL] = {"long_numeral", LONG_NUMERAL},
    [UNSPACED_LETTER] = {"unspaced", "^[" UNSPACED "]"},
    [PATTERNS] = {0}};

static gpointer compile(gpointer expression)
{
    return g_regex_new(expression, 0, 0, NULL);
}

static const GRegex *pattern(int which)
{
    static GOnce once[PATTERNS];
    return g_once(&once[which], compile, (char *)nn_prose_patterns[which].expression);
}

static char **as_list(GPtrArray *strings)
{
    g_ptr_array_add(strings, NULL);
    return (char **)g_ptr_array_free(strings, FALSE);
}

/* A part with no word in it is not cut off: it stays with the part after it, or with the last. */
static char **split_after(int which, const char *text)
{
    GPtrArray *parts = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, searched = 0, end;
    for (g_regex_match(pattern(which), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        if (!g_match_info_fetch_pos(match, 1, NULL, &end) || end < 0)
            continue;
        g_autofree char *latest = g_strndup(text + searched, end - searched);
        searched = end;
        if (!nn_is_word(latest))
            continue;
        if (!nn_is_word(text + end))
            break;
        g_ptr_array_add(parts, g_strndup(text + start, end - start));
        start = end;
    }
    g_ptr_array_add(parts, g_strdup(text + start));
    return as_list(parts);
}

char **nn_split_sentences(const char *line)
{
    return split_after(SENTENCE, line);
}

char **nn_split_clauses(const char *sentence)
{
    return split_after(CLAUSE, sentence);
}

bool nn_looks_like_question(const char *sentence)
{
    return g_regex_match(pattern(ASKS), sentence, 0, NULL);
}

static gboolean take_literal(const GMatchInfo *match, GString *text, gpointer literals)
{
    g_ptr_array_add(literals, g_match_info_fetch(match, 0));
    g_string_append(text, NN_LITERAL_MARK);
    return FALSE;
}

char *nn_take_literals(const char *text, char ***literals)
{
    GPtrArray *found = g_ptr_array_new();
    char *rest = g_regex_replace_eval(pattern(LITERAL), text, -1, 0, 0, take_literal, found, NULL);
    *literals = as_list(found);
    return rest;
}

static gboolean spell_month(const GMatchInfo *match, GString *text,
                            [[maybe_unused]] gpointer unused)
{
    static const char *const NUMERALS[] = {"一", "二", "三", "四", "五",   "六",
                                           "七", "八", "九", "十", "十一", "十二"};
    g_autofree char *digits = g_match_info_fetch(match, 0);
    g_string_append(text, NUMERALS[g_ascii_strtoll(digits, NULL, 10) - 1]);
    return FALSE;
}

char *nn_spell_months(const char *text)
{
    return strstr(text, "月")
               ? g_regex_replace_eval(pattern(MONTH), text, -1, 0, 0, spell_month, NULL, NULL)
               : g_strdup(text);
}

static int value_of(gunichar numeral)
{
    static const gunichar NUMERALS[] = U"零〇一二两兩三四五六七八九十百千万萬";
    static const int VALUES[] = {0, 0, 1, 2, 2,  2,   3,    4,     5,
                                 6, 7, 8, 9, 10, 100, 1000, 10000, 10000};
    int i = 0;
    while (NUMERALS[i] != numeral)
        i++;
    return VALUES[i];
}

/* A last digit counts a tenth of the unit before it: 三百五 is 350, and 三百零五 is 305. */
static gboolean write_digits(const GMatchInfo *match, GString *text,
                             [[maybe_unused]] gpointer unused)
{
    g_autofree char *numeral = g_match_info_fetch(match, 0);
    int total = 0, digits = 0, unit = 10;
    for (const char *at = numeral; *at; at = g_utf8_next_char(at)) {
        const int value = value_of(g_utf8_get_char(at));
        if (value < 10) {
            digits = 10 * digits + value;
            unit = value ? unit : 10;
        } else {
            total = value == 10000 ? (total + digits) * value : total + MAX(digits, 1) * value;
            digits = 0;
            unit = value;
        }
    }
    g_string_append_printf(text, "%d", total + digits * unit / 10);
    return FALSE;
}

char *nn_long_numerals_to_digits(const char *text)
{
    return g_regex_replace_eval(pattern(NUMERAL), text, -1, 0, 0, write_digits, NULL, NULL);
}

bool nn_has_long_numeral(const char *text)
{
    return g_regex_match(pattern(NUMERAL), text, 0, NULL);
}

bool nn_is_unspaced(const char *token)
{
    gunichar first = g_utf8_get_char(token);
    if (first < U'ก' || (U'一' <= first && first <= U'鿿')) /* nearly all, without a search */
        return first >= U'一';
    return g_regex_match(pattern(UNSPACED_LETTER), token, 0, NULL);
}

static bool has(const char *token, gboolean (*test)(gunichar))
{
    while (*token && !test(g_utf8_get_char(token)))
        token = g_utf8_next_char(token);
    return *token;
}

static gboolean has_meaning(gunichar character)
{
    return g_unichar_isalnum(character) ||
           (g_unichar_type(character) == G_UNICODE_OTHER_SYMBOL && character != U'▁');
}

bool nn_is_word(const char *token)
{
    return has(token, has_meaning);
}

bool nn_is_number(const char *token)
{
    return has(token, g_unichar_isdigit) && !has(token, g_unichar_isalpha);
}

bool nn_is_stop(const char *token)
{
    static const char *const STOPS[] = {".", "。", "?", "？", "!", "！", NULL};
    return g_strv_contains(STOPS, token);
}
