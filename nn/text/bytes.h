/* The bytes of a file, as they arrive. A gzip file is unpacked on the way. */
#ifndef NN_TEXT_BYTES_H
#define NN_TEXT_BYTES_H

#include "nn/base/error.h"

typedef struct nn_bytes nn_bytes;

/* Reads from that descriptor, and never closes it. `name` is for messages, and must last. */
nn_bytes *nn_bytes_new(int file, const char *name);
void nn_bytes_free(nn_bytes *bytes);

/* Adds to `text` what one read gives, which may be nothing: stdio would wait for a full block.
 * Fails with the format's name if the file is an archive, a workbook or the like. */
bool nn_bytes_read(nn_bytes *bytes, GString *text, bool *ended, GError **error);

/* Whether the next read would return at once. */
bool nn_bytes_ready(const nn_bytes *bytes);

#endif
