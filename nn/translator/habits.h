/* What a translator learns of its corpus by counting, apart from its vocabularies. */
#ifndef NN_TRANSLATOR_HABITS_H
#define NN_TRANSLATOR_HABITS_H

#include "nn/text/corpus.h"
#include "nn/text/vocab.h"
#include "nn/text/word_table.h"

typedef struct {
    bool capitals;     /* targets begin with a capital letter, which the model's tokens leave off */
    int long_sentence; /* hardly any source has more tokens than this */
    nn_word_table *table; /* or NULL */
    json_t *cues;         /* see word_table.h; or NULL */
    bool long_numerals;   /* the corpus has enough numerals like 二十三 to teach them */
} nn_habits;

/* Sentences are NULL-terminated arrays of tokens. */

/* If nearly all the sentences begin with a capital, applies nn_uncapitalize to each, so that "The"
 * and "the" are one word to the model. Returns whether it did. */
bool nn_take_capitals_off(char **const *sentences, int count);

/* Lowercases the first word, unless the vocabulary has it more often with its capital: "Tom". */
void nn_uncapitalize(char *tokens[], const nn_vocab *vocab);

/* The word with a capital letter, unless it has one somewhere, as in "iPhone". For g_free. */
char *nn_capitalize(const char *word);

/* The length that 39 sentences in 40 do not exceed. */
int nn_long_sentence(char **const *sentences, int count);

/* Whether at least one source in a hundred has a long numeral. */
bool nn_teaches_long_numerals(const nn_corpus *corpus);

/* Whether the commonest tokens are mostly words, and not digits or the letters of an alphabet. */
bool nn_vocab_is_of_words(const nn_vocab *vocab);

/* Whether they are mostly in a script without spaces. */
bool nn_vocab_is_unspaced(const nn_vocab *vocab);

/* For the model file. Whatever the object lacks gets a harmless value. */
json_t *nn_habits_to_json(nn_habits habits);
nn_habits nn_habits_from_json(const json_t *object);

#endif
