/* What a translator takes over from the one that it goes on from, its parent: see
 * nn_translator_new_from. The weights are in word_weights.h. */
#ifndef NN_TRANSLATOR_INHERIT_H
#define NN_TRANSLATOR_INHERIT_H

#include "nn/translator/translator.h"

/* The parent's settings for text and model, and the preset's for training, at a gentler rate. The
 * seed stays, so that the same corpus is split in the same way. */
nn_settings nn_settings_to_go_on(const nn_translator *parent, nn_settings preset);

/* ---- For the engine ---- */

/* The parent, unless that side of the corpus is in another script; then, or for none, NULL. Such a
 * side gets tokens and a vocabulary of its own. */
const nn_translator *nn_parent_for(const nn_translator *parent, const nn_corpus *corpus,
                                   nn_side side);

/* Before the corpus is tokenized: the tokenizers, and the memory of earlier corpora. */
bool nn_inherit_text(nn_translator *translator, const nn_translator *parent,
                     const nn_corpus *corpus, GError **error);

/* After it is counted: the word table and the other habits. */
void nn_inherit_words(nn_translator *translator, const nn_translator *parent,
                      const nn_corpus *corpus);

#endif
