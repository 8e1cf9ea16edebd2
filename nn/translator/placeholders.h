/* No model can learn every number and name. So it reads a placeholder in their stead, and writes
 * one where they belong (after Luong and others 2015):
 *
 *     我 有 <number> 本 书 。        I have <number> books .
 *
 * This file puts placeholders in, variations.c teaches them, and writing.c fills them again. */
#ifndef NN_TRANSLATOR_PLACEHOLDERS_H
#define NN_TRANSLATOR_PLACEHOLDERS_H

#include "nn/translator/translator.h"

int nn_placeholder(const nn_translator *translator, nn_side side, bool number); /* its id */
bool nn_is_placeholder(const nn_translator *translator, nn_side side, int id);

/* Whether a source token is the same in any language: a number, or a Latin word in Chinese. */
bool nn_is_literal(const nn_translator *translator, const char *token);

/* The id that the model reads for a source token: a placeholder's for a literal, and for a word
 * that the vocabulary lacks. */
int nn_source_id(const nn_translator *translator, const char *token);

/* A target, which becomes shorter where several tokens give way to one placeholder. */
typedef struct {
    char **tokens; /* [length - 1], then NULL */
    int *ids;      /* [length], with <eos> */
    int length;
} nn_tokens;

/* Puts a placeholder in the target for each of the source's that it can find there: spelled the
 * same, or as the word table translates it. If `source_ids` is not NULL, an unknown word that it
 * cannot find becomes <unk> there, so that training never shows a placeholder being dropped. */
void nn_match_placeholders(const nn_translator *translator, char *const source[], int source_ids[],
                           nn_tokens *target);

#endif
