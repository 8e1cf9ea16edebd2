/* Words and punctuation, split so that joining gives the same text again.
 *
 * Only the edges of what stands between two spaces are taken off, so help@example.org, AT&T and
 * 3:30 stay whole. Each piece that is taken off shows which way it leans:
 *
 *     "Tom doesn't pay $5," she said.        “ Tom does n't pay $ 5 , ” she said .
 *
 * Punctuation that leans on nothing, as in the French "Bonjour !", is marked: ▁! */
#include <string.h>

#include "nn/text/normalize.h"
#include "nn/text/tokenizer.h"

#define APART "▁"
static const char OPENING[] = "([{¿¡«“‘$£€¥", CLOSING[] = ".,:;?!%)]}»”’";

static bool is_in(const char *characters, const char *at)
{
    return *at && g_utf8_strchr(characters, -1, g_utf8_get_char(at));
}

static bool is_quote(const char *at)
{
    return *at == '"' || *at == '\'';
}

/* The length of the l' of l'homme, or the qu' of qu'il; otherwise 0. */
static size_t elision(const char *word, const char *end)
{
    size_t letters = g_ascii_strncasecmp(word, "qu", 2) == 0      ? 2
                     : strchr("cdjlmnst", g_ascii_tolower(*word)) ? 1
                                                                  : 0;
    return letters && word + letters < end && word[letters] == '\'' ? letters + 1 : 0;
}

/* The length of the n't of isn't, or the 's of Tom's; otherwise 0. */
static size_t clitic(const char *word, const char *end)
{
    static const char *const CLITICS[] = {"n't", "'s", "'m", "'d", "'ll", "'re", "'ve"};
    for (size_t i = 0; i < G_N_ELEMENTS(CLITICS); i++) {
        ptrdiff_t length = strlen(CLITICS[i]);
        if (end - word >= length && g_ascii_strncasecmp(end - length, CLITICS[i], length) == 0)
            return length;
    }
    return 0;
}

static void add(GPtrArray *tokens, const char *start, const char *end)
{
    if (start < end)
        g_ptr_array_add(tokens, g_strndup(start, end - start));
}

/* A token for each mark, but one for a row of dots. A straight quote curls, to show its side. */
static void add_marks(GPtrArray *tokens, const char *at, const char *end, bool opening)
{
    for (const char *next; at < end; at = next) {
        next = *at == '.' ? at + strspn(at, ".") : g_utf8_next_char(at);
        if (is_quote(at))
            g_ptr_array_add(tokens,
                            g_strdup(*at == '"' ? (opening ? "“" : "”") : (opening ? "‘" : "’")));
        else
            add(tokens, at, next);
    }
}

static void add_chunk(GPtrArray *tokens, const char *chunk)
{
    const char *end = chunk + strlen(chunk), *word = chunk, *word_end = end;
    while (is_in(OPENING, word) || is_quote(word))
        word = g_utf8_next_char(word);
    while (word_end > word &&
           (is_in(CLOSING, g_utf8_prev_char(word_end)) || is_quote(word_end - 1)))
        word_end = g_utf8_prev_char(word_end);
    if (word == word_end) {
        g_ptr_array_add(tokens, g_strconcat(APART, chunk, NULL));
        return;
    }
    const char *stem_end = word_end - clitic(word, word_end);
    const char *stem = word + elision(word, stem_end);
    add_marks(tokens, chunk, word, true);
    add(tokens, word, stem);
    add(tokens, stem, stem_end);
    add(tokens, stem_end, word_end);
    add_marks(tokens, word_end, end, false);
}

static char **split([[maybe_unused]] const nn_tokenizer *tokenizer, const char *text)
{
    g_auto(GStrv) chunks = nn_split_on_spaces(text);
    GPtrArray *tokens = g_ptr_array_new();
    for (char **chunk = chunks; *chunk; chunk++)
        add_chunk(tokens, *chunk);
    g_ptr_array_add(tokens, NULL);
    return (char **)g_ptr_array_free(tokens, FALSE);
}

static bool is_mark(const char *token, const char *marks)
{
    return is_in(marks, token) && !*g_utf8_next_char(token);
}

static bool needs_space(const char *left, const char *right)
{
    size_t left_length = strlen(left), right_length = strlen(right);
    bool leans_right = is_mark(left, OPENING) || elision(left, left + left_length) == left_length;
    bool leans_left = is_mark(right, CLOSING) || strspn(right, ".") == right_length ||
                      clitic(right, right + right_length) == right_length;
    return !leans_right && !leans_left;
}

static char *join([[maybe_unused]] const nn_tokenizer *tokenizer, const char *const *tokens)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; tokens[i]; i++) {
        const char *token = tokens[i];
        if (i > 0 && needs_space(tokens[i - 1], token))
            g_string_append_c(text, ' ');
        if (g_str_has_prefix(token, APART) && token[strlen(APART)])
            g_string_append(text, token + strlen(APART));
        else
            g_string_append(text, is_mark(token, "“”") ? "\"" : is_mark(token, "‘’") ? "'" : token);
    }
    return g_string_free(text, FALSE);
}

/* Normalizing takes "Hi, 王芳!" for Chinese, and widens its punctuation. Here it narrows again. */
static char *narrow_punctuation(const char *text)
{
    GString *narrow = g_string_new(text);
    static const char *const PAIRS[][2] = {{"，", ","}, {"。", "."}, {"？", "?"}, {"！", "!"},
                                           {"：", ":"}, {"；", ";"}, {"（", "("}, {"）", ")"}};
    for (size_t i = 0; i < G_N_ELEMENTS(PAIRS) && !g_str_is_ascii(narrow->str); i++)
        g_string_replace(narrow, PAIRS[i][0], PAIRS[i][1], 0);
    return g_string_free(narrow, FALSE);
}

const nn_tokenizer nn_words_tokenizer = {"words", narrow_punctuation, split, join};
