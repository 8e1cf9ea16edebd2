/* A token for each character: the usual choice for Chinese, which has no spaces between words. */
#include "nn/text/normalize.h"
#include "nn/text/tokenizer.h"

/* Splitting drops spaces, so one that matters, as in "New York", is first made visible. */
static const gunichar VISIBLE_SPACE = U'▁';

/* Chinese and Japanese characters and their punctuation are wide. Korean is too, but has spaces. */
static bool needs_no_spaces(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_iswide(character) &&
           g_unichar_get_script(character) != G_UNICODE_SCRIPT_HANGUL;
}

static bool is_word_edge(const char *at, bool chinese)
{
    return !needs_no_spaces(at) && (!chinese || g_unichar_isalnum(g_utf8_get_char(at)));
}

static char *mark_spaces(const char *text)
{
    bool chinese = nn_is_chinese(text);
    GString *marked = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (*at == ' ' && at > text && is_word_edge(g_utf8_prev_char(at), chinese) &&
            is_word_edge(at + 1, chinese))
            g_string_append_unichar(marked, VISIBLE_SPACE);
        else
            g_string_append_c(marked, *at);
    }
    return g_string_free(marked, FALSE);
}

static char **split([[maybe_unused]] const nn_tokenizer *tokenizer, const char *text)
{
    char **tokens = g_new0(char *, g_utf8_strlen(text, -1) + 1), **next = tokens;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!nn_is_space(g_utf8_get_char(at)))
            *next++ = g_strndup(at, g_utf8_next_char(at) - at);
    return tokens;
}

/* Normalizing straightened the quotes. In Chinese they curl again, opening and closing in turn. */
static char *join([[maybe_unused]] const nn_tokenizer *tokenizer, const char *const *tokens)
{
    g_autofree char *joined = g_strjoinv("", (char **)tokens);
    bool chinese = nn_is_chinese(joined) && !nn_is_japanese(joined);
    int double_quotes = 0, single_quotes = 0;
    GString *text = g_string_new(NULL);
    for (const char *at = joined; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool inside_word = at > joined && g_ascii_isalpha(at[-1]) && g_ascii_isalpha(at[1]);
        if (character == VISIBLE_SPACE)
            character = ' ';
        else if (chinese && character == '"')
            character = double_quotes++ % 2 ? U'”' : U'“';
        else if (chinese && character == '\'' && !inside_word)
            character = single_quotes++ % 2 ? U'’' : U'‘';
        g_string_append_unichar(text, character);
    }
    return g_string_free(text, FALSE);
}

const nn_tokenizer nn_chars_tokenizer = {"chars", mark_spaces, split, join};
