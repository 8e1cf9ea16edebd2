/* Input files for the suites that read them. */
#ifndef TESTS_NN_TEXT_FILES_H
#define TESTS_NN_TEXT_FILES_H

#include "tests/support/test.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

/* Writes `length` bytes, or all of a string if it is -1. The path lasts as long as the test. */
static inline const char *test_file(const char *name, const char *bytes, gssize length)
{
    g_autofree char *path = g_build_filename(test_folder(), name, NULL);
    remove(path); /* spares the flush to disk that replacing a file brings */
    ck_assert(g_file_set_contents(path, bytes, length, NULL));
    return g_intern_string(path);
}

/* The same, for text saved in another encoding. */
static inline const char *test_encoded_file(const char *name, const char *text,
                                            const char *encoding)
{
    gsize length = 0;
    g_autofree char *bytes = g_convert(text, -1, encoding, "UTF-8", NULL, &length, NULL);
    ck_assert_ptr_nonnull(bytes);
    return test_file(name, bytes, length);
}

#endif
