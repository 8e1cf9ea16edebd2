/* From the ids that a model wrote to the text that a person reads.
 *
 * A placeholder or an <unk> is a gap. Attention shows which source word each gap stands for (Jean
 * and others 2015), and the gap gets that word as it was typed, or the word table's rare word for
 * it. A number or a name that the model left out is put in where the model looked at it most. */
#ifndef NN_TRANSLATOR_WRITING_H
#define NN_TRANSLATOR_WRITING_H

#include "nn/translator/pieces.h"

bool nn_is_gap(const nn_translator *translator, int id);

/* Whether the model cannot read that source token, which must therefore be carried over. */
bool nn_is_carried(const nn_translator *translator, const nn_piece *source, int position);

/* Whether there is anything to fill or to put in. If not, nn_write needs no attention. */
bool nn_has_gaps(const nn_translator *translator, const nn_piece *source, nn_sentence target);

/* The text of one piece's translation, for g_free. `attention` is [target, source], or NULL for a
 * model without. Unless `words` is NULL it gets what each id became, for g_strfreev. */
char *nn_write(const nn_translator *translator, const nn_piece *source, nn_sentence target,
               const float *attention, char ***words);

/* Adds a piece's text to a line, after a space if the language has them. */
void nn_append_piece(GString *line, const char *text);

#endif
