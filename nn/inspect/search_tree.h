/* What a beam search considered, and why the winner won. Used only inside nn/inspect. */
#ifndef NN_INSPECT_SEARCH_TREE_H
#define NN_INSPECT_SEARCH_TREE_H

#include "nn/inspect/reading_fields.h"

/* Adds one piece's tree and ranking to the reading. `result` has been through nn_review, and
 * `unreviewed` holds its hypotheses as they were before. */
void nn_reading_add_tree(nn_reading *reading, const nn_translator *translator,
                         const nn_piece *piece, const nn_search_result *result,
                         const nn_hypothesis unreviewed[]);

#endif
