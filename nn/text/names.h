/* What a column's name says, in a header or as a JSON key: "English", "source_text", "zh-CN". */
#ifndef NN_TEXT_NAMES_H
#define NN_TEXT_NAMES_H

#include <stdbool.h>

/* Each language has a meaning of its own, from NN_NAMES_LANGUAGE on. */
enum { NN_NAMES_NOTHING = -1, NN_NAMES_SOURCE, NN_NAMES_TARGET, NN_NAMES_LANGUAGE };

int nn_name_meaning(const char *name);

/* 2 if they are the same but for case, 1 if they mean the same, as "de" and "German", or 0. */
int nn_names_agree(const char *first, const char *second);

#endif
