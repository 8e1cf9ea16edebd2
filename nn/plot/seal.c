#include "nn/plot/seal.h"

#include <png.h>
#include <string.h>
#include <xxhash.h>

#include "nn/base/file.h"

[[gnu::nonstring]] static const char PNG_END[12] = "\0\0\0\0IEND\xAE\x42\x60\x82";

static bool is_png(const char *bytes, size_t size)
{
    return size > sizeof PNG_END && memcmp(bytes, "\x89PNG", 4) == 0;
}

static void append_bytes(png_structp png, png_bytep bytes, size_t size)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, size);
}

/* What follows `bytes` in a sealed file. Its length depends only on the kind of file. */
static GString *seal_for(const char *bytes, size_t size)
{
    g_autofree char *text = g_strdup_printf("Drawn by Gradus %016" G_GINT64_MODIFIER "x",
                                            (guint64)XXH3_64bits(bytes, size));
    GString *seal = g_string_new(NULL);
    if (!is_png(bytes, size)) {
        const char first = size > 0 ? *bytes : '\0'; /* of SVG and HTML, of PDF, or else of DOT */
        g_string_printf(seal,
                        first == '<'   ? "\n<!-- %s -->\n"
                        : first == '%' ? "%% %s\n"
                                       : "\n/* %s */\n",
                        text);
        return seal;
    }
    g_autoptr(GString) comment =
        g_string_append(g_string_new_len("Comment", sizeof "Comment"), text);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_set_write_fn(png, seal, append_bytes, NULL);
    png_write_chunk(png, (png_const_bytep) "tEXt", (png_const_bytep)comment->str, comment->len);
    png_destroy_write_struct(&png, NULL);
    return g_string_append_len(seal, PNG_END, sizeof PNG_END);
}

bool nn_plot_write_sealed(const char *path, const void *bytes, size_t size, GError **error)
{
    size -= is_png(bytes, size) ? sizeof PNG_END : 0; /* the seal brings a new one */
    g_autoptr(GString) file = seal_for(bytes, size);
    g_string_prepend_len(file, bytes, size);
    return nn_file_write(path, file->str, file->len, error);
}

bool nn_plot_is_sealed(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size == 0)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    g_autoptr(GString) of_its_kind = seal_for(bytes, MIN(size, 16));
    size_t rest = size - MIN(size, of_its_kind->len);
    g_autoptr(GString) seal = seal_for(bytes, rest);
    return rest + seal->len == size && memcmp(bytes + rest, seal->str, seal->len) == 0;
}
