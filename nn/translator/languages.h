/* What a translator does differently for different languages and tasks. */
#ifndef NN_TRANSLATOR_LANGUAGES_H
#define NN_TRANSLATOR_LANGUAGES_H

#include "nn/translator/origin.h"
#include "nn/translator/settings.h"

/* Turns off the steps for Chinese where they would change other text, and typos where the task is
 * not spelling. Gives a target that is written letter by letter enough room. */
void nn_settings_fit_languages(nn_settings *settings, const nn_corpus *corpus);

/* That side's script in training, or G_UNICODE_SCRIPT_UNKNOWN for a model of version 0.1. */
GUnicodeScript nn_script_in_training(const nn_settings *settings, const nn_origin *origin,
                                     nn_side side);

/* One side's text as its tokenizer gets it; without `fold`, in its own kind of Chinese characters.
 * Free it with g_free. */
char *nn_normalize_for_model(const nn_settings *settings, const nn_origin *origin, nn_side side,
                             const char *text, bool fold);

#endif
