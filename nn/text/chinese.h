/* Two steps that make Chinese text easier to learn from. Threads may share them. */
#ifndef NN_TEXT_CHINESE_H
#define NN_TEXT_CHINESE_H

#include "nn/base/error.h"

/* Loads OpenCC's tables, once. Fails if they are not installed. */
bool nn_simplify_load(GError **error);

/* Traditional characters as simplified ones: 我們 becomes 我们. Free the result with g_free. */
char *nn_simplify(const char *text);

/* Takes the tokens of nn_chars_tokenizer and, if one of them is Chinese, joins each run of Latin
 * letters or digits in place: Tom, 2019, MP3. As in English tokens, 3.5, 3,000 and 10:30 are whole.
 */
void nn_join_latin_words(char **tokens);

#endif
