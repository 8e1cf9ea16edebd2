/* What a translator does differently for different languages and tasks. */
#ifndef NN_TRANSLATOR_LANGUAGES_H
#define NN_TRANSLATOR_LANGUAGES_H

#include "nn/text/corpus.h"
#include "nn/translator/settings.h"

/* Turns off the steps for Chinese where they would change other text, and gives a target that is
 * written letter by letter enough room. */
void nn_settings_fit_languages(nn_settings *settings, const nn_corpus *corpus);

/* One side's text as its tokenizer gets it. Free it with g_free. */
char *nn_normalize_for_model(const nn_settings *settings, nn_side side, const char *text);

#endif
