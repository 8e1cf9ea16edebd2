#include "nn/text/chinese.h"

#include <opencc.h>
#include <stdint.h>
#include <string.h>

#include "nn/text/normalize.h"

/* A copy of OpenCC that was unpacked in another place must be told where its tables are. */
#ifndef OPENCC_TABLES
#define OPENCC_TABLES ""
#endif

/* Not tw2s, which also rewrites text that is already simplified. */
static gpointer open_converter([[maybe_unused]] gpointer unused)
{
    opencc_t converter = opencc_open(OPENCC_TABLES "t2s.json");
    return (intptr_t)converter == -1 ? NULL : converter;
}

static opencc_t converter(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, open_converter, NULL);
}

bool nn_simplify_load(GError **error)
{
    return converter() ||
           nn_fail(error, NN_ERROR_FILE, "simplify needs OpenCC's tables (libopencc-data): %s",
                   opencc_error());
}

char *nn_simplify(const char *text)
{
    g_assert(converter());
    char *converted = opencc_convert_utf8(converter(), text, strlen(text));
    char *simplified = g_strdup(converted ? converted : text);
    opencc_convert_utf8_free(converted);
    return simplified;
}

static bool is_latin(const char *token)
{
    gunichar character = token ? g_utf8_get_char(token) : 0;
    return (token && g_ascii_isdigit(*token)) ||
           g_unichar_get_script(character) == G_UNICODE_SCRIPT_LATIN;
}

/* Whether tokens[0] goes on with a word that so far ends in the byte `last`. */
static bool continues_word(char last, char *const *tokens)
{
    return is_latin(tokens[0]) ||
           (tokens[0] && g_ascii_isdigit(last) && strchr(".,:", *tokens[0]) && tokens[1] &&
            g_ascii_isdigit(*tokens[1]));
}

void nn_join_latin_words(char **tokens)
{
    bool chinese = false;
    for (char **token = tokens; *token && !chinese; token++)
        chinese = nn_is_chinese(*token);
    if (!chinese)
        return;

    char **kept = tokens;
    while (*tokens) {
        char *token = *tokens++;
        if (is_latin(token)) {
            GString *word = g_string_new(token);
            g_free(token);
            while (continues_word(word->str[word->len - 1], tokens)) {
                g_string_append(word, *tokens);
                g_free(*tokens++);
            }
            token = g_string_free(word, FALSE);
        }
        *kept++ = token;
    }
    *kept = NULL;
}
