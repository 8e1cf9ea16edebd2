/* Writing a file so that a crash, a full disk or a second writer never leaves half of it. */
#ifndef NN_BASE_FILE_H
#define NN_BASE_FILE_H

#include <stdio.h>

#include "nn/base/error.h"

/* The bytes go to PATH.gradus-partial, which then takes the place of PATH in one step. If a killed
 * program leaves that file behind, the next write of PATH takes it over. */
typedef struct {
    FILE *stream; /* write to this; nn_draft_file_finish notices any failure */
    char *path, *partial_path;
} nn_draft_file;

nn_draft_file *nn_draft_file_open(const char *path, GError **error);

/* Puts the file in its place, or fails and leaves the earlier one. Either way it frees `draft`. */
bool nn_draft_file_finish(nn_draft_file *draft, GError **error);
void nn_draft_file_discard(nn_draft_file *draft);

/* The same, for bytes that are all at hand. */
bool nn_file_write(const char *path, const void *bytes, size_t size, GError **error);

/* Whether `path` could be written. It stays as it is, and any partial file of it is removed. */
bool nn_file_check_writable(const char *path, GError **error);

/* Opens or creates a file that no other caller holds, and returns its descriptor, or -1 with errno
 * set: to EWOULDBLOCK if it is held and `wait` is false. Remove or rename it before closing it.
 * The system lets go of it however the program ends. */
int nn_file_hold(const char *path, bool wait);

#endif
