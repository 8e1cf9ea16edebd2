/* What a set of sentences is written in. It decides their tokens, and how they are scored. */
#ifndef NN_TEXT_LANGUAGE_H
#define NN_TEXT_LANGUAGE_H

#include <glib.h>
#include <stdbool.h>

/* Here `sentences` always ends with NULL, and blank ones do not count. */

/* The script of most sentences, or G_UNICODE_SCRIPT_UNKNOWN if they are mixed. Chinese is HAN,
 * Japanese is HIRAGANA, and text without letters is COMMON. */
GUnicodeScript nn_script_of(const char *const sentences[]);

/* False for Chinese, Japanese, Thai and the others that put no spaces between words. */
bool nn_script_has_spaces(GUnicodeScript script);

/* Whether nearly all are a single word or number, such as London or 1998-05-09. */
bool nn_are_single_words(const char *const sentences[]);

#endif
