/* One spelling for text that can be typed in several ways. All text here is valid UTF-8. */
#ifndef NN_TEXT_NORMALIZE_H
#define NN_TEXT_NORMALIZE_H

#include <glib.h>
#include <stdbool.h>

/* Composes accents, narrows full-width letters and digits, straightens quotes, drops invisible
 * characters and leaves single spaces. Punctuation becomes full-width in a Chinese sentence and
 * ASCII in any other, but a Japanese sentence keeps its quotes, widths and punctuation. Free the
 * result with g_free. */
char *nn_normalize(const char *text);

/* The same where the language is known, as for one side of a corpus: "Hi, 王芳!" is English among
 * English sentences, and "東京？" is Japanese among Japanese. `script` is as in language.h. */
char *nn_normalize_in(GUnicodeScript script, const char *text);

/* Only composes accents, drops invisible characters and leaves single spaces. */
char *nn_tidy(const char *text);

/* nn_normalize without its exception for Japanese. Models of format 1 were trained on this. */
char *nn_normalize_any_script(const char *text);

/* Lowercases the same way in any locale. Free the result with g_free. */
char *nn_lowercase(const char *text);

/* Whether `text` has Chinese characters, and no fewer of them than words in other scripts. */
bool nn_is_chinese(const char *text);

/* Whether `text` has kana, and no fewer kana and Chinese characters than words in other scripts.
 * Ask this first: nn_is_chinese is true of much Japanese too. */
bool nn_is_japanese(const char *text);

/* White space as Python's str.split() knows it, which NLTK and sacreBLEU rely on. */
bool nn_is_space(gunichar character);

/* Whether `text` has nothing to see: only spaces and invisible characters. */
bool nn_is_blank(const char *text);

/* The parts of `text` between white space. Free them with g_strfreev. */
char **nn_split_on_spaces(const char *text);

#endif
