/* Text files, plain or gzipped, as UTF-8 lines. A line ends at LF, with any CRs before it, as for
 * `wc -l`. Only in text without an LF does a CR end it. A byte-order mark is dropped. Everywhere, a
 * `path` of NULL or "-" is standard input, and an `encoding` is a name that iconv knows, or NULL
 * for UTF-8. */
#ifndef NN_TEXT_LINES_H
#define NN_TEXT_LINES_H

#include "nn/base/error.h"

enum { NN_MAX_LINE_BYTES = 1 << 20 };

/* What messages call `path`. */
const char *nn_input_name(const char *path);

/* One line at a time, each as soon as it arrives on a pipe or a terminal. */
typedef struct nn_line_reader nn_line_reader;

nn_line_reader *nn_line_reader_open(const char *path, const char *encoding, GError **error);
void nn_line_reader_free(nn_line_reader *reader);

typedef enum {
    NN_LINE_OK,  /* `line` is set, and lasts until the next call */
    NN_LINE_BAD, /* `error` says why: not decodable, a NUL or too long. The next call reads on. */
    NN_LINE_END, /* no more lines; `error` is set if that is because reading failed */
} nn_line_status;

nn_line_status nn_line_reader_next(nn_line_reader *reader, const char **line, GError **error);

/* The number of the line last returned, from 1. */
int nn_line_reader_number(const nn_line_reader *reader);

/* Whether the next line is there already. If not, answer the lines so far before asking for more.
 */
bool nn_line_reader_ready(nn_line_reader *reader);

/* A whole file. */
typedef struct {
    char **text; /* [count], then NULL */
    int count;
    bool stray_return; /* whether a CR stands inside a line */
} nn_lines;

/* For the end of a message about the number of lines. */
#define NN_STRAY_RETURN " (a stray carriage return stands inside a line, and does not end it)"

/* Fails at the first bad line. */
nn_lines *nn_lines_read(const char *path, const char *encoding, GError **error);
void nn_lines_free(nn_lines *lines);

/* The count without any blank lines at the end. */
int nn_lines_count_to_last_text(const nn_lines *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_line_reader, nn_line_reader_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_lines, nn_lines_free)

#endif
