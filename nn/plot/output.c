#include "nn/plot/output.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <gio/gio.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <unistd.h>

static void append_bytes(png_structp png, png_bytep bytes, size_t size)
{
    g_byte_array_append(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool encode_png(cairo_surface_t *image, GByteArray *file)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    int width = cairo_image_surface_get_width(image),
        height = cairo_image_surface_get_height(image);
    png_set_write_fn(png, file, append_bytes, flush_nothing);
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_FILTER_NONE); /* flat colours and text compress best as they are */
    png_write_info(png, info);
    /* Cairo's pixel is the integer 0x00RRGGBB, in the processor's byte order. */
    png_set_filler(png, 0, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_bgr(png);
    for (int y = 0; y < height; y++)
        png_write_row(png, cairo_image_surface_get_data(image) +
                               y * cairo_image_surface_get_stride(image));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return true;
}

static cairo_status_t append_output(void *file, const unsigned char *bytes, unsigned size)
{
    g_byte_array_append(file, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

/* An SVG or a PDF goes to `file` as it is drawn. */
/* Cairo 1.16 never frees the copy of a recording that it makes for an SVG or a PDF. */
#ifdef AG_DEBUG
#include <sanitizer/lsan_interface.h>
#define UNCHECKED_FOR_LEAKS(call) (__lsan_disable(), (call), __lsan_enable())
#else
#define UNCHECKED_FOR_LEAKS(call) (call)
#endif

static cairo_surface_t *new_surface(nn_figure_format format, double width, double height,
                                    GByteArray *file)
{
    if (format == NN_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, lround(width), lround(height));
    if (format == NN_PDF)
        return cairo_pdf_surface_create_for_stream(append_output, file, width, height);
    cairo_surface_t *svg = cairo_svg_surface_create_for_stream(append_output, file, width, height);
    cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
    return svg;
}

bool nn_plot_save_recording(nn_figure figure, cairo_surface_t *recording, cairo_rectangle_t paper,
                            GError **error)
{
    const nn_figure_format format = nn_figure_format_of(figure);
    double scale = nn_figure_scale(figure, paper.width);
    if (!nn_plot_check_size(scale * paper.width, scale * paper.height, "pixels across", error))
        return false;
    scale *= format == NN_PDF ? (double)NN_POINTS_PER_INCH / NN_PIXELS_PER_INCH : 1;

    g_autoptr(GByteArray) file = g_byte_array_new();
    cairo_surface_t *surface = new_surface(format, scale * paper.width, scale * paper.height, file);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_scale(cairo, scale, scale);
    cairo_set_source_surface(cairo, recording, -paper.x, -paper.y);
    UNCHECKED_FOR_LEAKS(cairo_paint(cairo));
    cairo_surface_flush(surface);
    bool drawn = cairo_status(cairo) == CAIRO_STATUS_SUCCESS &&
                 (format != NN_PNG || encode_png(surface, file));
    cairo_destroy(cairo);
    UNCHECKED_FOR_LEAKS(cairo_surface_finish(surface));
    drawn &= cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return drawn ? nn_plot_write_sealed(figure.path, file->data, file->len, error)
                 : nn_fail(error, NN_ERROR_FILE, "cannot write %s: out of memory", figure.path);
}

/* The descriptor of a nameless file that holds `text`, or -1. With a pipe, a program that stopped
 * before it had read everything would end this one too, by SIGPIPE. */
static int open_as_file(const char *text)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    bool written = fputs(text, file) >= 0 && fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0;
    int descriptor = written ? dup(fileno(file)) : -1;
    fclose(file);
    return descriptor;
}

bool nn_plot_save_from_program(const char *path, const char *package, const char *program,
                               const char *option, const char *input, GError **error)
{
    g_autofree char *executable = g_find_program_in_path(program);
    if (!executable) {
        g_autofree char *needed = g_strdup_printf("%s to draw %s", program, path);
        return nn_plot_fail_for_package(error, needed, package, package);
    }
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    int descriptor = open_as_file(input);
    if (descriptor < 0)
        return nn_fail(error, NN_ERROR_FILE, "cannot draw %s: no temporary file: %s", path,
                       g_strerror(errno));
    g_subprocess_launcher_take_stdin_fd(launcher, descriptor);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawn(launcher, error, executable, option, NULL);
    g_autoptr(GBytes) picture = NULL;
    g_autoptr(GBytes) complaints = NULL;
    if (!process || !g_subprocess_communicate(process, NULL, NULL, &picture, &complaints, error))
        return false;
    if (!g_subprocess_get_successful(process) || g_bytes_get_size(picture) == 0) {
        size_t size = g_bytes_get_size(complaints);
        g_autofree char *reason = size ? g_utf8_make_valid(g_bytes_get_data(complaints, NULL), size)
                                       : g_strdup("it gave no picture and no reason");
        return nn_fail(error, NN_ERROR_DATA, "%s cannot draw %s: %s", program, path,
                       g_strstrip(reason));
    }
    return nn_plot_write_sealed(path, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture),
                                error);
}
