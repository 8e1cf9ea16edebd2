#include "nn/plot/chart.h"
#include "tests/nn/plot/pictures.h"

#include <math.h>

enum { FIRST_COLOUR = 0x0072b2, SECOND_COLOUR = 0xe69f00 };

static const nn_chart_series falling = {.values = (const float[]){4, 2.5F, 1}, .count = 3};

static cairo_surface_t *draw(const nn_chart *charts, int count, const char *name)
{
    g_autoptr(GError) error = NULL;
    ck_assert_msg(nn_charts_write(charts, count, in_folder(name), &error), "%s", error->message);
    return read_picture(name);
}

TEST(curves_share_their_axes_and_only_the_picture_is_written)
{
    nn_chart_series series[] = {falling, {"valid", (float[]){3, NAN}, (float[]){0.5F, 10}, 2}};
    nn_chart chart = {.title = "Loss", .series = series, .series_count = 2};
    g_autoptr(cairo_surface_t) picture = draw(&chart, 1, "loss.png");
    patch curve = find_colour(picture, FIRST_COLOUR);
    ck_assert_int_gt(curve.bottom - curve.top, 280);
    ck_assert_int_lt(curve.right - curve.left, 480 / 4); /* x from 1 to 3, on an axis to 10 */
    ck_assert(!exists("loss.dat") && !exists("loss.gnuplot"));
}

TEST(bars_are_as_long_as_their_values_and_each_chart_reads_its_own)
{
    nn_chart_series series[] = {{.values = (float[]){1, 0}, .count = 2},
                                {.values = (float[]){NAN, 3}, .count = 2}};
    nn_chart charts[] = {{.series = &(nn_chart_series){.count = 0}, .series_count = 1},
                         {.series = series,
                          .series_count = 2,
                          .bar_labels = (const char *[]){"encoder", "decoder"}}};
    g_autoptr(cairo_surface_t) picture = draw(charts, 2, "bars.png");
    patch one = find_colour(picture, FIRST_COLOUR), three = find_colour(picture, SECOND_COLOUR);
    ck_assert_int_gt(one.left, 480);
    ck_assert_int_eq(one.left, three.left);
    ck_assert_double_eq_tol((three.right - three.left) / 3.0, one.right - one.left, 3);
    ck_assert_int_lt(one.bottom, three.top);
}

TEST(a_log_scale_gives_equal_ratios_equal_lengths)
{
    nn_chart_series series[] = {{.values = (float[]){1e-6F}, .count = 1},
                                {.values = (float[]){1e-3F}, .count = 1},
                                {.values = (float[]){1}, .count = 1}};
    nn_chart chart = {
        .log_scale = true, .series = series, .series_count = 3, .bar_labels = (const char *[]){""}};
    g_autoptr(cairo_surface_t) picture = draw(&chart, 1, "log.png");
    int least = find_colour(picture, FIRST_COLOUR).right,
        most = find_colour(picture, 0x009e73).right;
    ck_assert_int_gt(most, least + 300);
    ck_assert_double_eq_tol(find_colour(picture, SECOND_COLOUR).right, (least + most) / 2.0, 2);
}

TEST(one_point_zeros_and_nan_are_drawn_on_any_scale)
{
    const nn_chart_series awkward[] = {
        {.values = (float[]){0, 0, 0}, .count = 3},
        {.values = (float[]){NAN, INFINITY, -INFINITY}, .count = 3},
        {.values = (float[]){3e38F, -3e38F, 1e-44F}, .count = 3},
        {.values = (float[]){1, 1.0000001F, 1}, .count = 3},
    };
    const char *const labels[] = {"a", "b", "c"};
    nn_chart charts[18] = {[16] = {.bar_labels = labels}}; /* the last two have no series */
    for (int i = 0; i < 16; i++)
        charts[i] = (nn_chart){.series = &awkward[i / 4],
                               .series_count = 1,
                               .log_scale = i & 1,
                               .bar_labels = i & 2 ? labels : NULL};
    cairo_surface_destroy(draw(charts, 18, "awkward.png"));

    nn_chart_series lone = {.values = (float[]){0, 0.25F, NAN}, .count = 3};
    nn_chart chart = {.series = &lone, .series_count = 1, .log_scale = true};
    g_autoptr(cairo_surface_t) picture = draw(&chart, 1, "lone.png");
    patch dot = find_colour(picture, FIRST_COLOUR);
    ck_assert_int_gt(dot.count, 9);
    ck_assert_int_lt(MAX(dot.right - dot.left, dot.bottom - dot.top), 12);
}

TEST(gnuplot_accepts_any_mixture_of_awkward_numbers)
{
    static const float awkward[] = {0, 1, -1, 1.000001F, 0.25F, 1e8F, 3e38F, 1e-44F, NAN, INFINITY};
    enum { CHARTS = 12, SERIES = 2, POINTS = 3 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    float numbers[CHARTS][SERIES][2][POINTS];
    nn_chart_series series[CHARTS][SERIES];
    nn_chart charts[CHARTS];
    const char *const labels[POINTS] = {"a", "b", "c"};
    for (int c = 0; c < CHARTS; c++) {
        int count = g_rand_int_range(random, 0, POINTS + 1);
        for (int s = 0; s < SERIES; s++) {
            for (int i = 0; i < 2 * POINTS; i++)
                numbers[c][s][i % 2][i / 2] =
                    awkward[g_rand_int_range(random, 0, G_N_ELEMENTS(awkward))];
            series[c][s] = (nn_chart_series){NULL, numbers[c][s][0], numbers[c][s][1], count};
        }
        charts[c] = (nn_chart){.series = series[c],
                               .series_count = SERIES,
                               .log_scale = c & 1,
                               .bar_labels = c & 2 ? labels : NULL};
    }
    g_autoptr(cairo_surface_t) picture = draw(charts, CHARTS, "mixture.png");
    ck_assert_int_gt(find_colour(picture, FIRST_COLOUR).count, 0);
}

TEST(text_and_file_names_never_become_commands)
{
    const char *text = "`touch ran`\"'\nsystem('touch ran') # @x_1^2&{/b} %n\\ 损失";
    nn_chart_series series = {.name = text, .values = falling.values, .count = 1};
    nn_chart chart = {text, text, text, &series, 1, false, &text};
    const char *const names[] = {"|touch ran;.png", "<touch ran;.png",
                                 "-`touch ran` \"'\n@x\\ $y %s 损失.png"};
    for (int i = 0; i < 3; i++) {
        g_autoptr(cairo_surface_t) picture = draw(&chart, 1, names[i]);
        ck_assert_int_gt(find_colour(picture, FIRST_COLOUR).count, 10000);
        ck_assert(!exists("ran") && !g_file_test("ran", G_FILE_TEST_EXISTS));
    }
}

TEST(braces_in_a_title_are_drawn_and_not_read_as_markup)
{
    g_autoptr(cairo_surface_t) plain = draw(&(nn_chart){.title = "x"}, 1, "plain.png");
    g_autoptr(cairo_surface_t) braces = draw(&(nn_chart){.title = "{x}"}, 1, "braces.png");
    ck_assert_int_gt(find_colour(braces, 0).right, find_colour(plain, 0).right + 4);
}

TEST(without_gnuplot_the_error_names_the_package)
{
    g_setenv("PATH", test_folder(), TRUE);
    GError *error = NULL;
    nn_chart chart = {.series = &falling, .series_count = 1};
    ck_assert(!nn_charts_write(&chart, 1, in_folder("loss.png"), &error));
    ck_assert(nn_plot_lacks_package(error));
    assert_error_says(&error, "apt install gnuplot");
    ck_assert(!exists("loss.png"));
}

TEST(a_gnuplot_that_stops_at_once_is_an_error_and_no_signal)
{
    ck_assert(g_file_set_contents_full(in_folder("gnuplot"), "#!/bin/sh\necho broken >&2; exit 1\n",
                                       -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
    g_setenv("PATH", test_folder(), TRUE);
    static const float more_than_a_pipe_holds[20000];
    nn_chart_series series = {.values = more_than_a_pipe_holds, .count = 20000};
    GError *error = NULL;
    ck_assert(!nn_charts_write(&(nn_chart){.series = &series, .series_count = 1}, 1,
                               in_folder("loss.png"), &error));
    ck_assert(!nn_plot_lacks_package(error));
    assert_error_says(&error, "loss.png: broken");
}

TEST(bad_charts_are_refused)
{
    GError *error = NULL;
    nn_chart_series series[] = {falling, {.values = falling.values, .count = 2}};
    nn_chart chart = {
        .series = series, .series_count = 2, .bar_labels = (const char *[]){"", "", ""}};
    ck_assert(!nn_charts_write(&chart, 1, in_folder("bad.png"), &error));
    assert_error_says(&error, "series 1 has 2 bars");
    ck_assert(!nn_charts_write(&chart, 0, in_folder("bad.png"), &error));
    assert_error_says(&error, "no chart");
    static const nn_chart many[60];
    ck_assert(!nn_charts_write(many, 60, in_folder("bad.png"), &error));
    assert_error_says(&error, "limit is 8192");
    ck_assert(!exists("bad.png"));
}
