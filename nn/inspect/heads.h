/* A Transformer attends to the source in each layer and head. A reading has the top layer's mean.
 */
#ifndef NN_INSPECT_HEADS_H
#define NN_INSPECT_HEADS_H

#include "nn/inspect/reading.h"

enum { NN_MEAN_OF_HEADS = -1 };

/* How many there are, as the tape shows them. An NN_ERROR_USAGE for a model that has none. */
bool nn_count_heads(const nn_reading *reading, const nn_model *model, int *layers, int *heads,
                    GError **error);

/* A new reading with the attention of one layer and head, which count from 0. Its name says which,
 * after `prefix`. The two readings can be freed in either order. */
nn_reading *nn_reading_of_head(const nn_reading *reading, const nn_translator *translator,
                               const char *prefix, int layer, int head, GError **error);

/* As nn_readings_draw, with that many panels in a row; 0 chooses. */
bool nn_readings_draw_in_rows(nn_reading *const readings[], int count, int columns,
                              const char *path, GError **error);

#endif
