#include "nn/plot/pen.h"

#include "nn/plot/colour.h"
#include "nn/plot/error.h"

#include <math.h>

/* No label has room for more, and Pango is slow on very long text. */
enum { MAX_CHARACTERS = 600 };

/* Fontconfig's caches point to their parts by offset, which LeakSanitizer takes for leaks. It calls
 * these two functions, if it is there, to learn what to leave out of its report. */
// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
// NOLINTEND(bugprone-reserved-identifier)

nn_pen nn_pen_open(void)
{
    PangoContext *fonts = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* Many characters have other shapes in Japanese and Korean fonts. */
    pango_context_set_language(fonts, pango_language_from_string("zh-cn"));
    /* Smoothing for one screen's subpixels leaves coloured fringes on any other. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(fonts, options);
    cairo_font_options_destroy(options);
    return (nn_pen){.fonts = fonts};
}

bool nn_pen_close(nn_pen *pen, GError **error)
{
    g_object_unref(pen->fonts);
    if (pen->lacks_chinese)
        nn_plot_fail_for_package(error, "a Chinese font to draw its labels", "fonts-noto-cjk",
                                 "font-noto-sans-cjk-sc");
    return !pen->lacks_chinese;
}

void nn_pen_colour(const nn_pen *pen, cairo_t *cairo, unsigned colour)
{
    colour = pen->grey ? nn_colour_greyed(colour) : colour;
    cairo_set_source_rgb(cairo, (colour >> 16) / 255.0, ((colour >> 8) & 0xff) / 255.0,
                         (colour & 0xff) / 255.0);
}

static PangoLayout *lay_out(nn_pen *pen, const char *text, nn_text_style style)
{
    PangoFontDescription *font = pango_font_description_from_string(NN_PLOT_FONT);
    pango_font_description_set_absolute_size(font, style.size * PANGO_SCALE);
    pango_font_description_set_weight(font, style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    PangoLayout *layout = pango_layout_new(pen->fonts);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_width(layout, (style.width ? style.width : 14 * style.size) * PANGO_SCALE);
    pango_layout_set_height(layout, -MAX(style.lines, 1)); /* negative heights count lines */
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

static bool has_glyph(nn_pen *pen, gunichar character)
{
    char text[8] = "";
    g_unichar_to_utf8(character, text);
    g_autoptr(PangoLayout) layout = lay_out(pen, text, (nn_text_style){.size = 16});
    return pango_layout_get_unknown_glyphs_count(layout) == 0;
}

static bool is_printable(nn_pen *pen, gunichar character)
{
    if (character < 0x80)
        return g_ascii_isprint(character);
    if (g_unichar_iscntrl(character) || character == 0x2028 || character == 0x2029)
        return false; /* the last two would start a new line */
    if (has_glyph(pen, character))
        return true;
    /* A font may lack a rare character, but no Chinese font lacks 们. */
    if (g_unichar_get_script(character) == G_UNICODE_SCRIPT_HAN &&
        !has_glyph(pen, g_utf8_get_char("们")))
        pen->lacks_chinese = true;
    return false;
}

char *nn_pen_printable(nn_pen *pen, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new("");
    const char *next = valid;
    for (int i = 0; *next && i < MAX_CHARACTERS; i++, next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (is_printable(pen, character))
            g_string_append_unichar(printable, character);
        else
            g_string_append_printf(printable, "<U+%04X>", character);
    }
    if (*next)
        g_string_append(printable, "…");
    return g_string_free(printable, FALSE);
}

nn_text_size nn_pen_measure(nn_pen *pen, const char *text, nn_text_style style)
{
    return nn_pen_draw(pen, NULL, 0, 0, text, style);
}

nn_text_size nn_pen_draw(nn_pen *pen, cairo_t *cairo, double x, double y, const char *text,
                         nn_text_style style)
{
    if (!text)
        return (nn_text_size){0};
    g_autofree char *printable = nn_pen_printable(pen, text);
    g_autoptr(PangoLayout) layout = lay_out(pen, printable, style);
    int width = 0, height = 0;
    pango_layout_get_pixel_size(layout, &width, &height);
    if (cairo) {
        cairo_save(cairo);
        cairo_translate(cairo, round(x), round(y)); /* whole pixels keep small text sharp */
        cairo_rotate(cairo, -style.degrees * G_PI / 180);
        cairo_move_to(cairo, -round(style.anchor_x * width), -round(style.anchor_y * height));
        nn_pen_colour(pen, cairo, style.colour);
        pango_cairo_show_layout(cairo, layout);
        if (style.struck) { /* aslant, since a level line could be a stroke of the character */
            cairo_rel_move_to(cairo, -1, 0.85 * height);
            cairo_rel_line_to(cairo, width + 2, -0.65 * height);
            cairo_set_line_width(cairo, style.size / 8);
            cairo_stroke(cairo);
        }
        cairo_restore(cairo);
        cairo_new_path(cairo);
    }
    return (nn_text_size){width, height};
}
