/* The shapes of running text: where a sentence or a clause ends, and what is the same in any
 * language. All text here is valid UTF-8. Free the results with g_strfreev or g_free. */
#ifndef NN_TEXT_PROSE_H
#define NN_TEXT_PROSE_H

#include <glib.h>
#include <stdbool.h>

/* The sentences of a line, each with its stop. "Mr. Li" and "3.5" end none. */
char **nn_split_sentences(const char *line);

/* The clauses of a sentence, each with the comma, colon or semicolon that ends it. */
char **nn_split_clauses(const char *sentence);

/* Whether a Chinese or English sentence without its stop has the words of a question. */
bool nn_looks_like_question(const char *sentence);

/* In text without spaces, a literal is a run of digits or of another script: 37, 3:30, AT&T,
 * New York, an address. Returns the text with NN_LITERAL_MARK for each, and lists them. */
#define NN_LITERAL_MARK "\uFFFC"
char *nn_take_literals(const char *text, char ***literals);

/* Chinese names a month by its number, which is therefore no literal: 3月 becomes 三月. */
char *nn_spell_months(const char *text);

/* A long numeral is a Chinese number of three characters or more: 三百五十 becomes 350. */
char *nn_long_numerals_to_digits(const char *text);
bool nn_has_long_numeral(const char *text);

/* Whether the token begins in a script that puts no spaces between words, such as Chinese. Korean
 * counts too, since its tokens are also characters. */
bool nn_is_unspaced(const char *token);

/* Whether the token has a letter, a digit or a picture, and so is more than punctuation. */
bool nn_is_word(const char *token);

/* Whether the token has a digit and no letter. */
bool nn_is_number(const char *token);

/* Whether the token is a full stop, a question mark or an exclamation mark. */
bool nn_is_stop(const char *token);

/* The regular expressions behind these, which an export hands on. PCRE and Python read them alike.
 * The list ends with a NULL name. */
typedef struct {
    const char *name, *expression;
} nn_pattern;
extern const nn_pattern nn_prose_patterns[];

#endif
