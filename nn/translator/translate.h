/* Text in, text out. */
#ifndef NN_TRANSLATOR_TRANSLATE_H
#define NN_TRANSLATOR_TRANSLATE_H

#include "nn/models/search.h"
#include "nn/translator/translator.h"

enum { NN_DEFAULT_BEAM = 5, NN_MAX_BEAM = 256 };
#define NN_DEFAULT_LENGTH_PENALTY 1.0

/* The default settings, with that beam; 1 is greedy search. The command uses NN_DEFAULT_BEAM. */
nn_search_settings nn_search_with_beam(int beam);

/* What outputs call the search: "greedy", "beam 5", "beam 5, length penalty 0.6". For g_free. */
char *nn_search_describe(nn_search_settings settings);

typedef struct {
    char **texts;   /* [count], then NULL; best first. An empty or refused source gives one "". */
    double *scores; /* [count] */
    int count;
    char **unknown; /* the source's tokens that the model never saw, each once, then NULL */
    GError *error;  /* why the source was refused, or NULL */
} nn_translation;

/* Translates many lines, in batches, and fills translations[count]. A line of prose may hold
 * several sentences. Its score is then their sum, and each runner-up differs from the best in one.
 */
void nn_translate_all(const nn_translator *translator, int count, const char *const sources[],
                      nn_search_settings settings, nn_translation translations[]);
void nn_translation_clear(nn_translation *translation);

/* The best translation of one line, for g_free. A beam of 0 is NN_DEFAULT_BEAM. */
char *nn_translate(const nn_translator *translator, const char *source, int beam, GError **error);

#endif
