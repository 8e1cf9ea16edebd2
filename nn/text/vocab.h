/* A vocabulary numbers the tokens of one language. Once it is built, threads can share it. */
#ifndef NN_TEXT_VOCAB_H
#define NN_TEXT_VOCAB_H

#include "nn/base/error.h"
#include "nn/special_tokens.h"

typedef struct nn_vocab nn_vocab;

/* The special tokens, then each token that occurs at least `min_count` times in `sentences`, the
 * most frequent first and ties in byte order. Each sentence is a NULL-terminated array. */
nn_vocab *nn_vocab_build(char **const *sentences, int sentence_count, int min_count);

/* Gives the next ids to those of `tokens` that are new. The list ends with NULL. */
void nn_vocab_extend(nn_vocab *vocab, char *const *tokens);

/* A new vocabulary: `first` with its own ids, and then the tokens that only `second` has. */
nn_vocab *nn_vocab_join(const nn_vocab *first, const nn_vocab *second);

/* A stored vocabulary: its tokens in order of id, the special ones included. They are copied. */
nn_vocab *nn_vocab_from_list(const char *const *tokens, int count, GError **error);

void nn_vocab_free(nn_vocab *vocab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_vocab, nn_vocab_free)

/* The number of ids, the special ones included. */
int nn_vocab_size(const nn_vocab *vocab);

/* The token's id, or NN_UNK. A token that only looks special, such as "<eos>", is ordinary text. */
int nn_vocab_id(const nn_vocab *vocab, const char *token);

/* The token with that id. */
const char *nn_vocab_token(const nn_vocab *vocab, int id);

#endif
