#include "nn/plot/colour.h"
#include "nn/plot/heatmap.h"
#include "nn/plot/pen.h"
#include "tests/nn/plot/pictures.h"

#include <math.h>

static const char *const source[] = {"我", "看", "书"};
static const char *const target[] = {"i", "read"};
static const float zeros[6];

static nn_heatmap_panel small_panel(const float *values)
{
    return (nn_heatmap_panel){
        .pair = {.source = source, .source_count = 3, .target = target, .target_count = 2},
        .values = values};
}

static bool write_panels(const nn_heatmap_panel *panels, int count, GError **error)
{
    nn_heatmap heatmap = {.panels = panels, .panel_count = count};
    return nn_heatmap_write(&heatmap, in_folder("map.png"), error);
}

static cairo_surface_t *draw(nn_heatmap_panel panel)
{
    g_autoptr(GError) error = NULL;
    ck_assert_msg(write_panels(&panel, 1, &error), "%s", error->message);
    return read_picture("map.png");
}

static nn_heatmap_panel one_cell(const char *const *label)
{
    return (nn_heatmap_panel){
        .pair = {.source = label, .source_count = 1, .target = target, .target_count = 1},
        .values = zeros};
}

TEST(the_colour_map_is_viridis_and_grows_lighter)
{
    ck_assert_uint_eq(nn_colour_of(0), 0x440154);
    ck_assert_uint_eq(nn_colour_of(0.5F), 0x21918c);
    ck_assert_uint_eq(nn_colour_of(1), 0xfde725);
    ck_assert_uint_eq(nn_colour_of(-3), nn_colour_of(0));
    ck_assert_uint_eq(nn_colour_of(INFINITY), nn_colour_of(1));
    double before = 0;
    for (int i = 0; i <= 40; i++) {
        unsigned colour = nn_colour_of(i / 40.0F);
        double luma = 0.21 * (colour >> 16) + 0.72 * ((colour >> 8) & 255) + 0.07 * (colour & 255);
        ck_assert_double_gt(luma, before);
        before = luma;
    }
}

TEST(source_tokens_are_columns_and_target_tokens_rows)
{
    g_autoptr(cairo_surface_t) picture = draw(small_panel((float[]){0, 0, 0, 0, 0, 0.5F}));
    patch cells = find_colour(picture, nn_colour_of(0));
    patch bright = find_colour(picture, nn_colour_of(0.5F));
    ck_assert_int_eq(bright.left, cells.left + 2 * 48 + 1); /* past the line between cells */
    ck_assert_int_eq(bright.top, cells.top + 48 + 1);
}

TEST(chinese_labels_are_different_glyphs_and_not_boxes)
{
    const char *const labels[] = {"我", "你", "們"};
    cairo_surface_t *pictures[3];
    nn_pen pen = nn_pen_open();
    for (int i = 0; i < 3; i++) {
        pictures[i] = draw(one_cell(&labels[i]));
        g_autofree char *drawn = nn_pen_printable(&pen, labels[i]);
        ck_assert_str_eq(drawn, labels[i]);
    }
    ck_assert(nn_pen_close(&pen, NULL));
    for (int i = 0; i < 3; i++)
        ck_assert(!same_pixels(pictures[i], pictures[(i + 1) % 3]));
    for (int i = 0; i < 3; i++)
        cairo_surface_destroy(pictures[i]);
}

TEST(without_a_chinese_font_the_error_names_the_package)
{
    const char *settings =
        "<fontconfig><include>fonts.conf</include><selectfont><rejectfont><pattern>"
        "<patelt name='charset'><charset><int>0x4EEC</int></charset></patelt>" /* 们 */
        "</pattern></rejectfont></selectfont></fontconfig>";
    ck_assert(g_file_set_contents(in_folder("latin.conf"), settings, -1, NULL));
    g_setenv("FONTCONFIG_FILE", in_folder("latin.conf"), TRUE);
    g_setenv("PANGOCAIRO_BACKEND", "fc", TRUE); /* on macOS, Pango would ask Core Text instead */
    GError *error = NULL;
    nn_heatmap_panel panel = small_panel(zeros);
    ck_assert(!write_panels(&panel, 1, &error));
    ck_assert(nn_plot_lacks_package(error));
    assert_error_says(&error, "fonts-noto-cjk");
    ck_assert(!exists("map.png"));

    panel = one_cell(target);
    ck_assert_msg(write_panels(&panel, 1, NULL), "English needs no Chinese font");
}

TEST(labels_are_text)
{
    nn_pen pen = nn_pen_open();
    g_autofree char *drawn = nn_pen_printable(&pen, "a\n\u2028\U0010fffd&");
    ck_assert_str_eq(drawn, "a<U+000A><U+2028><U+10FFFD>&");
    nn_text_style style = {.size = 16};
    ck_assert_double_gt(nn_pen_measure(&pen, "<i>x</i>", style).width,
                        4 * nn_pen_measure(&pen, "x", style).width);
    ck_assert(nn_pen_close(&pen, NULL));

    g_autofree char *long_label = g_strnfill(100000, 'w');
    const char *const labels[] = {"", "\xff\xfe", long_label};
    for (int i = 0; i < 3; i++) {
        g_autoptr(cairo_surface_t) picture = draw(one_cell(&labels[i]));
        ck_assert_int_lt(cairo_image_surface_get_height(picture), 600);
    }
}

TEST(marks_stand_where_they_belong_and_bring_their_legend)
{
    nn_heatmap_panel panel = small_panel(zeros);
    g_autoptr(cairo_surface_t) plain = draw(panel);
    ck_assert_int_eq(find_colour(plain, NN_COLOUR_LINK).count, 0);
    ck_assert_int_eq(find_colour(plain, NN_COLOUR_UNKNOWN).count, 0);

    panel.pair.links = (bool[]){0, 0, 0, 0, 0, 1};
    panel.pair.source_unknown = (bool[]){0, 0, 1};
    panel.pair.glosses = &(nn_plot_gloss){1, 2, "read"};
    panel.pair.gloss_count = 1;
    g_autoptr(cairo_surface_t) marked = draw(panel);
    patch cells = find_colour(marked, nn_colour_of(0));
    patch link = find_colour(marked, NN_COLOUR_LINK);
    patch unknown = find_colour(marked, NN_COLOUR_UNKNOWN);
    patch gloss = find_colour(marked, NN_COLOUR_GLOSS);
    ck_assert_int_eq((link.right - cells.left) / 48, 2);
    ck_assert_int_eq((link.top - cells.top) / 48, 1);
    ck_assert_int_lt(unknown.top, cells.top);
    ck_assert_int_eq((gloss.left - cells.left) / 48, 1);
    ck_assert_int_eq((gloss.right - cells.left) / 48, 2);
    ck_assert_int_gt(link.bottom, cells.bottom);
    ck_assert_int_gt(unknown.bottom, cells.bottom);
}

TEST(panels_with_different_tokens_share_a_picture)
{
    nn_heatmap_panel panels[] = {small_panel(zeros), one_cell(target), one_cell(source),
                                 one_cell(source)};
    panels[1].values = (float[]){0.5F};
    panels[2].values = (float[]){NAN};
    ck_assert(write_panels(panels, 4, NULL));
    g_autoptr(cairo_surface_t) picture = read_picture("map.png");
    patch first = find_colour(picture, nn_colour_of(0));
    patch second = find_colour(picture, nn_colour_of(0.5F));
    patch third = find_colour(picture, nn_colour_of(NAN));
    ck_assert_int_eq(second.top, first.top);
    ck_assert_int_gt(second.left, first.left + 3 * 48);
    ck_assert_int_gt(third.count, 48 * 48);
    ck_assert_int_gt(third.bottom, first.top + 3 * 48);
}

TEST(long_sentences_keep_legible_cells_up_to_the_limit)
{
    enum { MOST = 600 };
    static const char *tokens[MOST];
    static const float values[MOST * MOST];
    for (int i = 0; i < MOST; i++)
        tokens[i] = source[i % 3];
    nn_heatmap_panel panel = {
        .pair = {.source = tokens, .source_count = 128, .target = tokens, .target_count = 5},
        .values = values};
    g_autoptr(cairo_surface_t) picture = draw(panel);
    ck_assert_int_ge(find_colour(picture, nn_colour_of(0)).count, 128 * 5 * 15 * 15);

    GError *error = NULL;
    panel.pair.target_count = MOST;
    ck_assert(!write_panels(&panel, 1, &error));
    assert_error_says(&error, "limit is 8192");
    g_autoptr(cairo_surface_t) kept = read_picture("map.png");
    ck_assert(same_pixels(picture, kept));
}

TEST(bad_heatmaps_are_refused)
{
    GError *error = NULL;
    nn_heatmap_panel panel = small_panel(zeros);
    nn_heatmap heatmap = {.panels = &panel, .panel_count = 1};
    ck_assert(!nn_heatmap_write(&heatmap, in_folder("absent/map.png"), &error));
    ck_assert(!nn_plot_lacks_package(error));
    assert_error_says(&error, "absent/map.png");
    ck_assert(!write_panels(&panel, 0, &error));
    assert_error_says(&error, "at least one panel");
    panel.pair.glosses = &(nn_plot_gloss){2, 2, "book"};
    panel.pair.gloss_count = 1;
    ck_assert(!write_panels(&panel, 1, &error));
    assert_error_says(&error, "the source has 3");
    panel.pair.target_count = 0;
    ck_assert(!write_panels(&panel, 1, &error));
    assert_error_says(&error, "0 target tokens");
}
