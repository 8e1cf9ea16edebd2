/* A small dictionary, counted from training pairs: 图 书 馆 is "library". It gives heatmaps their
 * glosses, supplies words that are too rare for a model, and shows training which words to swap
 * for placeholders. A phrase is its tokens with a space between them. */
#ifndef NN_TEXT_WORD_TABLE_H
#define NN_TEXT_WORD_TABLE_H

#include <jansson.h>

#include "nn/base/error.h"

enum { NN_LONGEST_PHRASE = 4 };

/* A JSON object from a source phrase to its usual translation, so it is stored as it is. */
typedef json_t nn_word_table;

/* Each sentence is a NULL-terminated array of tokens. `cues` gets a looser table, from each target
 * token to all the source tokens that it may account for. Free both with json_decref. */
nn_word_table *nn_word_table_count(char **const *sources, char **const *targets, int pairs,
                                   json_t **cues);

/* Whether a target token's cues, which may be NULL, have that source token. */
bool nn_cues_include(const char *cues, const char *token);

/* The translation of exactly these `count` tokens, or NULL. A NULL table is empty. */
const char *nn_word_table_get(const nn_word_table *table, char *const tokens[], int count);

/* The translation of the longest phrase that `tokens` begins with, and its length in `count`.
 * If there is none, NULL and 1. The tokens end with NULL. */
const char *nn_word_table_match(const nn_word_table *table, char *const tokens[], int *count);

#endif
