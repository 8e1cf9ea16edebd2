/* A model that learned from single short sentences loses its way in a longer line. So a line is cut
 * into sentences, and an unusually long sentence into clauses, and each piece is translated alone.
 */
#ifndef NN_TRANSLATOR_PIECES_H
#define NN_TRANSLATOR_PIECES_H

#include "nn/translator/translator.h"

typedef struct {
    char *text;
    char **tokens;        /* without <eos>, then NULL */
    nn_sentence sentence; /* their ids */
    bool opens, closes;   /* whether its sentence begins with it, and ends with it */
} nn_piece;

/* An array of nn_piece, for g_array_unref. Unless `cut` is true and the translator is for prose,
 * the whole line is one piece. An empty line has none, and so has one that is refused with an
 * error. */
GArray *nn_pieces_new(const nn_translator *translator, const char *line, bool cut, GError **error);

/* The tokens that the model never saw, each once, for g_strfreev. Numbers and the like, which have
 * placeholders, are not among them. */
char **nn_unknown_tokens(const nn_translator *translator, const GArray *pieces);

#endif
