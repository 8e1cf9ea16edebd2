/* A heatmap suggests a guess, and a change tests it: hide a part of the source from the model, or
 * make it begin its translation in another way. nn_read_what_if takes these changes. */
#ifndef NN_INSPECT_WHAT_IF_H
#define NN_INSPECT_WHAT_IF_H

#include "nn/models/search.h"
#include "nn/translator/pieces.h"

/* Either may be NULL. */
typedef struct {
    /* Texts, then NULL. The model reads <unk> for their tokens, wherever those stand in the source.
     * "画#2" is only the second place. */
    const char *const *hide;
    const char *start; /* the words that the translation must begin with */
} nn_what_if;

/* ---- For the engine ---- */

/* Flags the text in an array of nn_piece. `hidden` has a flag for each of their ids. */
bool nn_flag_hidden(const nn_translator *translator, const GArray *pieces, const char *text,
                    bool hidden[], GError **error);

/* Takes the flagged tokens away from the model, and from all that writes its translation. */
void nn_blank_hidden(nn_piece *piece, const bool hidden[]);

/* Shares the text among the pieces, a sentence for each, and sets starts[pieces], which the caller
 * frees with nn_sentence_free. All but the last of the sentences end in <eos>. */
bool nn_encode_start(const nn_translator *translator, const GArray *pieces, const char *text,
                     nn_sentence starts[], GError **error);

/* nn_search for one sentence, in which every translation begins with `start`. */
void nn_search_from(const nn_model *model, nn_sentence source, nn_sentence start,
                    nn_search_settings settings, nn_search_result *result);

#endif
