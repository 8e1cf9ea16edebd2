/* Bytes flow from the file through `raw` into `text`, which holds UTF-8 and is cut into lines. */
#include "nn/text/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "nn/text/bytes.h"
#include "nn/text/normalize.h"

enum { LONGEST_WITH_END = NN_MAX_LINE_BYTES + 1 }; /* the CR of a CRLF */

/* Stands in `text` for bytes that did not decode. Valid UTF-8 never holds it. */
static const char UNDECODABLE = '\xff';

struct nn_line_reader {
    char *name, *encoding;
    int file;
    nn_bytes *bytes;
    GError *failure; /* why reading stopped */
    bool owns_file, file_ended;
    GIConv decoder; /* NULL for UTF-8 */
    GString *raw, *text, *line;
    size_t start; /* where the next line begins in `text` */
    int number;
    bool after_return; /* a CR ended the last line, and an LF may still follow */
    bool discarding;   /* the rest of a line that is too long */
    bool saw_line_feed, stray_return;
};

static bool is_standard_input(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

const char *nn_input_name(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

nn_line_reader *nn_line_reader_open(const char *path, const char *encoding, GError **error)
{
    GIConv decoder = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    if ((gintptr)decoder == -1) {
        nn_fail(error, NN_ERROR_USAGE, "unknown encoding \"%s\"; `iconv -l` lists the names",
                encoding);
        return NULL;
    }
    int file = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        nn_fail(error, NN_ERROR_FILE, "%s: %s", path, g_strerror(errno));
        g_clear_pointer(&decoder, g_iconv_close);
        return NULL;
    }
    nn_line_reader *reader = g_new(nn_line_reader, 1);
    *reader = (nn_line_reader){
        .name = g_strdup(nn_input_name(path)),
        .encoding = g_strdup(encoding ? encoding : "UTF-8"),
        .file = file,
        .owns_file = !is_standard_input(path),
        .decoder = decoder,
        .raw = g_string_new(NULL),
        .text = g_string_new(NULL),
        .line = g_string_new(NULL),
    };
    reader->bytes = nn_bytes_new(file, reader->name);
    return reader;
}

void nn_line_reader_free(nn_line_reader *reader)
{
    if (!reader)
        return;
    if (reader->owns_file)
        close(reader->file);
    nn_bytes_free(reader->bytes);
    g_clear_error(&reader->failure);
    if (reader->decoder)
        g_iconv_close(reader->decoder);
    g_string_free(reader->raw, TRUE);
    g_string_free(reader->text, TRUE);
    g_string_free(reader->line, TRUE);
    g_free(reader->name);
    g_free(reader->encoding);
    g_free(reader);
}

/* The bytes in one code unit: 2 for UTF-16. Skipping fewer would garble all later lines. */
static size_t code_unit_bytes(const char *encoding)
{
    gsize one = 0, two = 0; /* each includes any byte-order mark, so their difference does not */
    g_free(g_convert("a", -1, encoding, "UTF-8", NULL, &one, NULL));
    g_free(g_convert("aa", -1, encoding, "UTF-8", NULL, &two, NULL));
    return two > one ? two - one : 1;
}

/* Moves `raw` to `text`, but for a character whose last bytes are still to come. */
static void decode(nn_line_reader *reader)
{
    char *input = reader->raw->str;
    gsize input_left = reader->raw->len;
    while (input_left > 0) {
        char block[4096], *output = block;
        gsize room = sizeof block;
        gsize result = g_iconv(reader->decoder, &input, &input_left, &output, &room);
        int problem = result == (gsize)-1 ? errno : 0;
        g_string_append_len(reader->text, block, output - block);
        if (problem == EINVAL && !reader->file_ended)
            break;
        if (problem && problem != E2BIG) {
            size_t unit = code_unit_bytes(reader->encoding), skipped = MIN(unit, input_left);
            g_string_append_c(reader->text, UNDECODABLE);
            input += skipped;
            input_left -= skipped;
        }
    }
    g_string_erase(reader->raw, 0, input - reader->raw->str);
}

static bool read_more(nn_line_reader *reader)
{
    g_string_erase(reader->text, 0, reader->start);
    reader->start = 0;
    size_t before = reader->text->len;
    if (reader->failure ||
        !nn_bytes_read(reader->bytes, reader->decoder ? reader->raw : reader->text,
                       &reader->file_ended, &reader->failure))
        return false;
    if (reader->decoder)
        decode(reader);
    if (memchr(reader->text->str + before, '\n', reader->text->len - before))
        reader->saw_line_feed = true;
    return true;
}

/* Measures the next line so far, and returns whether its end has arrived. Until an LF is seen, a
 * line is returned at its CR without waiting, so the LF of a CRLF is passed over here. */
static bool find_line(nn_line_reader *reader, size_t *length)
{
    const char *start = reader->text->str + reader->start;
    size_t returns = reader->after_return ? strspn(start, "\r") : 0;
    if (reader->after_return && start[returns] == '\n') {
        reader->after_return = false;
        reader->start += returns + 1;
        start += returns + 1;
    }
    size_t left = reader->text->len - reader->start;
    const char *end = memchr(start, reader->saw_line_feed ? '\n' : '\r', left);
    *length = end ? (size_t)(end - start) : left;
    return end;
}

static const char *take_line(nn_line_reader *reader, size_t *length, bool has_end)
{
    const char *line = reader->text->str + reader->start;
    reader->after_return = line[*length] == '\r';
    reader->start += *length + has_end;
    while (*length > 0 && line[*length - 1] == '\r')
        --*length;
    reader->stray_return |= memchr(line, '\r', *length) != NULL;
    return g_string_append_len(g_string_truncate(reader->line, 0), line, *length)->str;
}

static bool check_line(const nn_line_reader *reader, const char *line, size_t length,
                       GError **error)
{
    if (length > NN_MAX_LINE_BYTES)
        return nn_fail(error, NN_ERROR_DATA, "%s: line %d is longer than the limit of %d bytes",
                       reader->name, reader->number, NN_MAX_LINE_BYTES);
    if (memchr(line, '\0', length))
        return nn_fail(error, NN_ERROR_DATA,
                       "%s: line %d holds a NUL byte: the file is not plain text, or it needs "
                       "--encoding UTF-16",
                       reader->name, reader->number);
    if (!g_utf8_validate_len(line, length, NULL))
        return nn_fail(error, NN_ERROR_DATA,
                       "%s: line %d is not valid %s; name the file's encoding with --encoding, "
                       "such as GB18030, BIG5, UTF-16 or CP1252",
                       reader->name, reader->number, reader->encoding);
    return true;
}

nn_line_status nn_line_reader_next(nn_line_reader *reader, const char **line, GError **error)
{
    for (;;) {
        size_t length = 0;
        bool has_end = find_line(reader, &length);
        if (!has_end && !reader->file_ended && length <= LONGEST_WITH_END) {
            if (read_more(reader))
                continue;
            g_propagate_error(error, g_error_copy(reader->failure));
            return NN_LINE_END;
        }
        if (!has_end && length == 0)
            return NN_LINE_END;
        const char *text = take_line(reader, &length, has_end);
        bool is_rest_of_long_line = reader->discarding;
        reader->discarding = !has_end;
        if (is_rest_of_long_line)
            continue;
        reader->number++;
        if (!check_line(reader, text, length, error))
            return NN_LINE_BAD;
        *line = reader->number == 1 && g_str_has_prefix(text, "\uFEFF") ? text + 3 : text;
        return NN_LINE_OK;
    }
}

int nn_line_reader_number(const nn_line_reader *reader)
{
    return reader->number;
}

bool nn_line_reader_ready(nn_line_reader *reader)
{
    /* Waiting bytes may be only part of a line, so read them and look again. */
    size_t length = 0;
    while (!find_line(reader, &length) && !reader->file_ended && length <= LONGEST_WITH_END)
        if (!nn_bytes_ready(reader->bytes) || !read_more(reader))
            return false;
    return true;
}

nn_lines *nn_lines_read(const char *path, const char *encoding, GError **error)
{
    nn_line_reader *reader = nn_line_reader_open(path, encoding, error);
    if (!reader)
        return NULL;
    g_autoptr(GStrvBuilder) text = g_strv_builder_new();
    GError *failure = NULL;
    const char *line = NULL;
    while (nn_line_reader_next(reader, &line, &failure) == NN_LINE_OK)
        g_strv_builder_add(text, line);
    nn_lines *lines = g_new(nn_lines, 1);
    *lines = (nn_lines){.text = g_strv_builder_end(text),
                        .count = reader->number,
                        .stray_return = reader->stray_return};
    nn_line_reader_free(reader);
    if (!failure)
        return lines;
    g_propagate_error(error, failure);
    nn_lines_free(lines);
    return NULL;
}

int nn_lines_count_to_last_text(const nn_lines *lines)
{
    int count = lines->count;
    while (count > 0 && nn_is_blank(lines->text[count - 1]))
        count--;
    return count;
}

void nn_lines_free(nn_lines *lines)
{
    if (!lines)
        return;
    g_strfreev(lines->text);
    g_free(lines);
}
