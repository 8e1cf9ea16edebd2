/* Going on from a trained translator, the parent: to train it further, or on another corpus. */
#ifndef NN_TRANSLATOR_INHERIT_H
#define NN_TRANSLATOR_INHERIT_H

#include "nn/translator/translator.h"

/* The parent's settings for text and model, and the preset's for training, at a gentler rate. The
 * seed stays, so that the same corpus is split in the same way. */
nn_settings nn_settings_to_go_on(const nn_translator *parent, nn_settings preset);

/* As nn_translator_new, but with the parent's tokenizers, words and weights. The corpus's new words
 * join the vocabularies. A side in another script than the parent's gets tokens of its own. */
nn_translator *nn_translator_new_from(const nn_translator *parent, const nn_corpus *corpus,
                                      nn_settings settings, GError **error);

#endif
