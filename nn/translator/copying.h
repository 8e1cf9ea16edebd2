/* Between text and ids, for a model that may copy. If it does, a word that a vocabulary lacks gets
 * an id past that vocabulary, as nn/layers/copy.h lays out; if not, it is <unk>. */
#ifndef NN_TRANSLATOR_COPYING_H
#define NN_TRANSLATOR_COPYING_H

#include "nn/translator/translator.h"

/* Like nn_translator_encode. `source_tokens` are the tokens that nn_encode_source gave. For a
 * translator with placeholders, the target gets those of its source. */
nn_sentence nn_encode_source(const nn_translator *translator, const char *text, char ***tokens);
nn_sentence nn_encode_target(const nn_translator *translator, const char *text,
                             char *const source_tokens[], char ***tokens);

/* Whether the id stands for a word that the side's vocabulary lacks. */
bool nn_is_unknown(const nn_translator *translator, nn_side side, int id);

/* The token that a target id writes. It belongs to the vocabulary or to `source_tokens`. */
const char *nn_target_token(const nn_translator *translator, int id, char *const source_tokens[]);

/* Target ids as natural text, up to <eos>. Free it with g_free. */
char *nn_decode_target(const nn_translator *translator, nn_sentence target,
                       char *const source_tokens[]);

#endif
