/* Which two columns of a table are the pair. docs/text.md states the rule for users. */
#ifndef NN_TEXT_COLUMNS_H
#define NN_TEXT_COLUMNS_H

#include "nn/text/corpus.h"
#include "nn/text/table.h"

/* Sets the corpus's layout, and `header` to the header's row or NULL. Where the table leaves a
 * doubt, the error shows its columns and the flag that chooses. */
bool nn_choose_columns(nn_corpus *corpus, const GArray *rows, nn_read_options options,
                       const nn_row **header, GError **error);

#endif
