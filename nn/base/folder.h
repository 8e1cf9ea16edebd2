/* Writing several files that belong together, so that a full disk or a crash never leaves some that
 * are new beside some that are old. */
#ifndef NN_BASE_FOLDER_H
#define NN_BASE_FOLDER_H

#include "nn/base/error.h"

typedef bool nn_folder_writer(const void *data, const char *folder, GError **error);

/* `write` gets an empty folder inside `folder`, which is made if need be. Only if it succeeds do
 * its files take their places, and do the `stale` names, which end with NULL, go. Other files stay.
 */
bool nn_folder_write(const char *folder, nn_folder_writer *write, const void *data,
                     const char *const stale[], GError **error);

#endif
