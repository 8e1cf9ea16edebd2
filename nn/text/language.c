#include "nn/text/language.h"

#include <string.h>

#include "nn/text/normalize.h"

enum { SCRIPTS = 256 }; /* more than Unicode has */

static GUnicodeScript most_counted(const int counts[SCRIPTS])
{
    GUnicodeScript most = G_UNICODE_SCRIPT_COMMON;
    for (int script = 0; script < SCRIPTS; script++)
        if (counts[script] > counts[most])
            most = script;
    return most;
}

bool nn_script_has_spaces(GUnicodeScript script)
{
    return script != G_UNICODE_SCRIPT_HAN && script != G_UNICODE_SCRIPT_HIRAGANA &&
           script != G_UNICODE_SCRIPT_THAI && script != G_UNICODE_SCRIPT_LAO &&
           script != G_UNICODE_SCRIPT_KHMER && script != G_UNICODE_SCRIPT_MYANMAR &&
           script != G_UNICODE_SCRIPT_TIBETAN;
}

static GUnicodeScript script_of_sentence(const char *sentence)
{
    if (nn_is_japanese(sentence))
        return G_UNICODE_SCRIPT_HIRAGANA;
    if (nn_is_chinese(sentence))
        return G_UNICODE_SCRIPT_HAN;
    int letters[SCRIPTS] = {0};
    for (const char *at = sentence; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isalpha(character))
            letters[g_unichar_get_script(character) % SCRIPTS]++;
    }
    return most_counted(letters);
}

GUnicodeScript nn_script_of(const char *const sentences[])
{
    int votes[SCRIPTS] = {0}, voters = 0;
    for (; *sentences; sentences++) {
        if (!nn_is_blank(*sentences)) {
            votes[script_of_sentence(*sentences)]++;
            voters++;
        }
    }
    /* A Japanese phrase may have only Chinese characters, but Chinese text has next to no kana. */
    if (4 * votes[G_UNICODE_SCRIPT_HIRAGANA] > votes[G_UNICODE_SCRIPT_HAN])
        votes[G_UNICODE_SCRIPT_HIRAGANA] += votes[G_UNICODE_SCRIPT_HAN];
    GUnicodeScript script = most_counted(votes);
    return 2 * votes[script] > voters ? script : G_UNICODE_SCRIPT_UNKNOWN;
}

bool nn_are_single_words(const char *const sentences[])
{
    int single = 0, filled = 0;
    for (const char *const *sentence = sentences; *sentence; sentence++) {
        g_auto(GStrv) words = nn_split_on_spaces(*sentence);
        filled += words[0] != NULL;
        /* "Go!" is a sentence. */
        single += words[0] && !words[1] && !strchr(".?!", words[0][strlen(words[0]) - 1]);
    }
    return 3 * single > 2 * filled && nn_script_has_spaces(nn_script_of(sentences));
}
