#include "nn/text/bytes.h"

#include <errno.h>
#include <gio/gio.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

struct nn_bytes {
    int file;
    const char *name;
    GString *waiting; /* read from the file, and not yet given out */
    GConverter *gzip; /* or NULL */
    bool begun, given_any;
    bool unfinished, more_to_unpack; /* gzip is within a stream; it filled the last block */
};

nn_bytes *nn_bytes_new(int file, const char *name)
{
    nn_bytes bytes = {.file = file, .name = name, .waiting = g_string_new(NULL)};
    return g_memdup2(&bytes, sizeof bytes);
}

void nn_bytes_free(nn_bytes *bytes)
{
    g_clear_object(&bytes->gzip);
    g_string_free(bytes->waiting, TRUE);
    g_free(bytes);
}

/* Such files begin with a mark of their own. Without this, they would seem a wrong encoding. */
static bool check_is_text(const nn_bytes *bytes, const char *start, size_t size, GError **error)
{
    static const struct {
        size_t offset;
        const char *mark, *what;
    } formats[] = {
        {0, "PK\3\4",
         "a zip file, such as an archive or an xlsx workbook. Unzip an archive, and give the text "
         "file inside; save a workbook as CSV UTF-8"},
        {0, "\xD0\xCF\x11\xE0", "an xls workbook or another Office file. Save it as CSV UTF-8"},
        {0, "PAR1\x15", "a Parquet file. Save it as JSON Lines, as pandas' to_json does"},
        {4, "1AY&SY", "a bzip2 file. Unpack it with bunzip2"},
        {0, "\xFD\x37zXZ", "an xz file. Unpack it with unxz"},
        {0, "\x28\xB5\x2F\xFD", "a Zstandard file. Unpack it with unzstd"},
        {0, "7z\xBC\xAF", "a 7z archive. Unpack it, and give the text file inside"},
        {257, "ustar", "a tar archive. Unpack it with tar -xf, and give the text file inside"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        size_t offset = formats[i].offset, length = strlen(formats[i].mark);
        if (size >= offset + length && memcmp(start + offset, formats[i].mark, length) == 0 &&
            (offset < 257 || start[99] == 0)) /* tar pads its first name with zeros */
            return nn_fail(error, NN_ERROR_DATA, "%s is not text, but %s", bytes->name,
                           formats[i].what);
    }
    return true;
}

/* At most a block at a time, so that a small file cannot unpack into a huge line unnoticed. */
static bool unpack(nn_bytes *bytes, GString *text, GError **error)
{
    char block[BLOCK_BYTES];
    gsize used = 0, made = 0;
    g_autoptr(GError) problem = NULL;
    GConverterResult result =
        g_converter_convert(bytes->gzip, bytes->waiting->str, bytes->waiting->len, block,
                            sizeof block, G_CONVERTER_NO_FLAGS, &used, &made, &problem);
    if (problem && !g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        return nn_fail(error, NN_ERROR_DATA, "%s: the gzip file is damaged: %s", bytes->name,
                       problem->message);
    g_string_erase(bytes->waiting, 0, used);
    g_string_append_len(text, block, made);
    bytes->unfinished = result != G_CONVERTER_FINISHED;
    bytes->more_to_unpack = bytes->waiting->len > 0 || (bytes->unfinished && made == sizeof block);
    if (!bytes->unfinished) /* another stream may follow, as after `cat a.gz b.gz` */
        g_converter_reset(bytes->gzip);
    return true;
}

bool nn_bytes_read(nn_bytes *bytes, GString *text, bool *ended, GError **error)
{
    if (!bytes->more_to_unpack) {
        char block[BLOCK_BYTES];
        ssize_t size = 0;
        do
            size = read(bytes->file, block, sizeof block);
        while (size < 0 && errno == EINTR);
        if (size < 0)
            return nn_fail(error, NN_ERROR_FILE, "%s: %s", bytes->name, g_strerror(errno));
        if (size == 0 && bytes->unfinished)
            return nn_fail(error, NN_ERROR_DATA, "%s: the gzip file is cut short", bytes->name);
        *ended = size == 0;
        g_string_append_len(bytes->waiting, block, size);
    }
    if (!bytes->begun && g_str_has_prefix(bytes->waiting->str, "\x1F\x8B"))
        bytes->gzip = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
    bytes->begun = true;

    size_t before = text->len;
    if (!bytes->gzip) {
        g_string_append_len(text, bytes->waiting->str, bytes->waiting->len);
        g_string_truncate(bytes->waiting, 0);
    } else if (!*ended && !unpack(bytes, text, error)) {
        return false;
    }
    bool first = !bytes->given_any;
    bytes->given_any |= text->len > before;
    return !first || check_is_text(bytes, text->str + before, text->len - before, error);
}

bool nn_bytes_ready(const nn_bytes *bytes)
{
    struct pollfd waiting = {.fd = bytes->file, .events = POLLIN};
    return bytes->more_to_unpack || poll(&waiting, 1, 0) > 0;
}
