/* Heatmaps and charts as figures: the format, the width, the title and grey. */
#include "nn/plot/chart.h"
#include "nn/plot/heatmap.h"
#include "nn/plot/seal.h"
#include "tests/nn/plot/pictures.h"

#include <math.h>

static const char *const tokens[] = {"我", "看", "<b>&"};
static const bool marked[] = {true, false, true, false, false, false};

static void draw_heatmap(nn_figure figure)
{
    nn_heatmap_panel panel = {.pair = {tokens, 3, tokens, 2, marked, .links = marked,
                                       .glosses = &(nn_plot_gloss){0, 1, "I"}, .gloss_count = 1,
                                       .hidden = marked, .forced_count = 1},
                              .values = (float[]){0, 1, NAN, 0.25F, 0, 0}};
    nn_heatmap heatmap = {.title = "Own", .panels = &panel, .panel_count = 1};
    g_autoptr(GError) error = NULL;
    ck_assert_msg(nn_heatmap_draw(&heatmap, figure, &error), "%s", error->message);
}

static void draw_charts(nn_figure figure)
{
    nn_chart_series series[] = {{"<b>&", (float[]){3, 1}, NULL, 2},
                                {"b", (float[]){1, 2}, NULL, 2}};
    nn_chart charts[] = {{.title = "Own", .series = series, .series_count = 2},
                         {.series = series, .series_count = 2, .bar_labels = tokens}};
    g_autoptr(GError) error = NULL;
    ck_assert_msg(nn_charts_draw(charts, 2, figure, &error), "%s", error->message);
}

static void (*const drawers[])(nn_figure figure) = {draw_heatmap, draw_charts};

static int coloured_pixels(const char *name)
{
    g_autoptr(cairo_surface_t) picture = read_picture(name);
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(picture);
    int count = 0;
    for (int i = 0;
         i < cairo_image_surface_get_width(picture) * cairo_image_surface_get_height(picture); i++)
        count += (pixels[i] & 0xffffff) != (pixels[i] & 0xff) * 0x010101;
    return count;
}

TEST(a_png_has_the_width_that_was_asked_for_and_grey_has_no_colour)
{
    for (size_t i = 0; i < G_N_ELEMENTS(drawers); i++) {
        drawers[i]((nn_figure){in_folder("colour.png"), .width = 500});
        drawers[i](
            (nn_figure){in_folder("grey.png"), .width = 192, .dots_per_inch = 300, .grey = true});
        g_autoptr(cairo_surface_t) colour = read_picture("colour.png");
        g_autoptr(cairo_surface_t) grey = read_picture("grey.png");
        ck_assert_int_eq(cairo_image_surface_get_width(colour), 500);
        ck_assert_int_eq(cairo_image_surface_get_width(grey), 600);
        ck_assert_int_gt(coloured_pixels("colour.png"), 1000);
        ck_assert_int_eq(coloured_pixels("grey.png"), 0);
    }
}

TEST(in_grey_a_larger_value_has_more_ink)
{
    draw_heatmap((nn_figure){in_folder("grey.png"), .grey = true});
    g_autoptr(cairo_surface_t) picture = read_picture("grey.png");
    ck_assert_int_gt(find_colour(picture, 0x000000).count, 45 * 45); /* the cell of 1 */
    ck_assert_int_gt(find_colour(picture, 0xbfbfbf).count, 45 * 45); /* and that of 0.25 */
}

TEST(an_svg_is_well_formed_vectors_in_which_labels_stay_text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(drawers); i++) {
        drawers[i]((nn_figure){in_folder("a.SVG"), "</svg><b>", .width = 500});
        g_autofree char *svg = read_text("a.SVG");
        ck_assert(g_regex_match_simple("<svg[^>]*width=\"500(px)?\"", svg, 0, 0));
        ck_assert(!strstr(svg, "<image") && !strstr(svg, "<b>"));
        g_autoptr(GMarkupParseContext) parser =
            g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
        ck_assert(g_markup_parse_context_parse(parser, svg, -1, NULL) &&
                  g_markup_parse_context_end_parse(parser, NULL));
    }
}

TEST(vector_figures_are_sealed_until_they_are_changed)
{
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(drawers); i++) {
        const char *path = in_folder(i % 2 ? "a.pdf" : "a.svg");
        drawers[i / 2]((nn_figure){.path = path});
        ck_assert(nn_plot_is_sealed(path));
        g_autofree char *bytes = NULL;
        size_t size = 0;
        ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
        ck_assert(g_str_has_prefix(bytes, i % 2 ? "%PDF-" : "<?xml"));
        ck_assert(strstr(bytes + size - 60, i % 2 ? "%%EOF\n% Drawn by" : "\n<!-- Drawn by"));
        bytes[size / 2] ^= 1;
        ck_assert(g_file_set_contents(path, bytes, size, NULL) && !nn_plot_is_sealed(path));
    }
}

TEST(a_title_replaces_the_pictures_own_or_stands_over_several_charts)
{
    const char *const titles[] = {NULL, "Own", "Other", ""};
    cairo_surface_t *pictures[4];
    for (int i = 0; i < 4; i++) {
        draw_heatmap((nn_figure){in_folder("a.png"), .title = titles[i]});
        pictures[i] = read_picture("a.png");
    }
    ck_assert(same_pixels(pictures[0], pictures[1]) && !same_pixels(pictures[0], pictures[2]));
    ck_assert_int_lt(cairo_image_surface_get_height(pictures[3]),
                     cairo_image_surface_get_height(pictures[0]) - 20);
    for (int i = 0; i < 4; i++)
        cairo_surface_destroy(pictures[i]);

    draw_charts((nn_figure){in_folder("a.svg"), .title = "Other"});
    g_autofree char *svg = read_text("a.svg");
    ck_assert(strstr(svg, ">Other<") && strstr(svg, ">Own<"));
}
