/* Writes a gnuplot script with the numbers inside it, and runs it. gnuplot chooses the ranges and
 * the ticks, and places the labels and the legend. */
#include "nn/plot/chart.h"

#include "nn/plot/colour.h"
#include "nn/plot/output.h"
#include "nn/plot/script.h"

#include <math.h>

/* In pixels: a chart without its legend and bar labels, and the most that a name may take. */
enum { WIDTH = 620, HEIGHT = 460, TITLE_ROOM = 440, NAME_ROOM = 320, HEADING = 40 };

/* Rather than shrink a row of charts further than this, a narrow figure puts fewer in a row. */
static const double SMALLEST_SCALE = 0.55;

/* The first six are from Okabe and Ito's set for colour-blind readers. After the last, dashes. */
static const unsigned palette[] = {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9,
                                   0x333333, 0x7b3fa0, 0x8c6d31, 0x9acd32, 0xe7298a, 0x999999,
                                   0x1a237e, 0x8b0000, 0x00ced1, 0xe6d200};

/* In grey, a line also differs by its dashes and its points, and a bar has an outline. */
static const unsigned greys[] = {0x000000, 0x777777, 0x333333, 0x999999};
static const unsigned bar_greys[] = {0x222222, 0xbbbbbb, 0x777777, 0xffffff, 0x4c4c4c, 0xdddddd};
static const int points[] = {7, 4, 9, 6, 5, 8, 13, 2};

static int bar_count(const nn_chart *chart)
{
    return chart->bar_labels && chart->series_count ? chart->series[0].count : 0;
}

static double x_of(const nn_chart *chart, const nn_chart_series *series, int index)
{
    return series->x && !chart->bar_labels ? series->x[index] : index + 1.0;
}

static bool has_place(const nn_chart *chart, double x, double value)
{
    return isfinite(x) && isfinite(value) && (value > 0 || !chart->log_scale);
}

/* What gnuplot must be told of the points, because it would fail or choose badly. */
typedef struct {
    int shown, hidden;  /* NaN is a gap, and counts as neither */
    double first, last; /* of x */
    bool fractional_x, nonzero_value;
} summary;

static summary summarize(const nn_chart *chart)
{
    summary all = {.first = NAN, .last = NAN}; /* fmin skips NaN */
    for (int s = 0; s < chart->series_count; s++)
        for (int i = 0; i < chart->series[s].count; i++) {
            double x = x_of(chart, &chart->series[s], i), value = chart->series[s].values[i];
            if (isfinite(x)) {
                all.first = fmin(all.first, x);
                all.last = fmax(all.last, x);
                all.fractional_x |= x != round(x);
            }
            all.shown += has_place(chart, x, value);
            all.nonzero_value |= isfinite(value) && value != 0;
            all.hidden += !has_place(chart, x, value) && !isnan(value);
        }
    return all;
}

/* A block for each series, named $chart0_series0 and so on, with a line for each point. */
static void write_data(nn_script *script, const nn_chart *chart, int number)
{
    for (int s = 0; s < chart->series_count; s++) {
        const nn_chart_series *series = &chart->series[s];
        nn_script_add(script, "$chart%d_series%d << END", number, s);
        for (int i = 0; i < series->count; i++) {
            double x = x_of(chart, series, i), value = series->values[i];
            nn_script_number(script, "\n", x);
            nn_script_number(script, " ", has_place(chart, x, value) ? value : NAN);
        }
        nn_script_add(script, "\nEND\n");
    }
}

/* Ends a series' part of the plot command. A name's index in `names` picks its colour. */
static void write_style(nn_script *script, const nn_chart *chart, int index, GPtrArray *names)
{
    const char *name = chart->series[index].name;
    g_autofree char *key = name ? g_strdup(name) : g_strdup_printf("series %d", index);
    unsigned kind = names->len, colours = G_N_ELEMENTS(palette);
    if (!g_ptr_array_find_with_equal_func(names, key, g_str_equal, &kind))
        g_ptr_array_add(names, g_strdup(key));
    const bool grey = script->pen.grey;
    if (chart->bar_labels)
        nn_script_add(script, " linecolor rgb '#%06x' fill solid %s",
                      grey ? bar_greys[kind % G_N_ELEMENTS(bar_greys)] : palette[kind % colours],
                      grey ? "border rgb 'black'" : "noborder");
    else if (grey)
        nn_script_add(script, " linecolor rgb '#%06x' linewidth 1.8 dashtype %u pointtype %d",
                      greys[kind % G_N_ELEMENTS(greys)], 1 + kind % 5,
                      points[kind % G_N_ELEMENTS(points)]);
    else
        nn_script_add(script, " linecolor rgb '#%06x' linewidth 2.4 dashtype %s pointtype 7",
                      palette[kind % colours], kind < colours ? "solid" : "(3, 2)");
    nn_script_string(script, " title ", name, NAME_ROOM);
}

/* `axis` is 'x' or 'y', whichever carries the values. */
static void write_value_axis(nn_script *script, const nn_chart *chart, summary all, char axis)
{
    g_autofree char *label = g_strconcat(chart->value_axis ? chart->value_axis : "",
                                         chart->log_scale ? " (log scale)" : "", NULL);
    nn_script_add(script, "set %clabel", axis);
    nn_script_string(script, " ", label, TITLE_ROOM);
    nn_script_add(script, "\nset grid %ctics linetype 1 linecolor rgb '#e5e5e5'\n", axis);
    if (chart->log_scale)
        nn_script_add(script, "set logscale %c\n", axis);
    if (!all.shown) /* gnuplot refuses to scale an axis to no points */
        nn_script_add(script, "set %crange [1:10]; unset %ctics\n", axis, axis);
    else if (!all.nonzero_value) /* it would show a BLEU of 0 on an axis from -1 */
        nn_script_add(script, "set %crange [0:1]\n", axis);
}

static void write_lines(nn_script *script, const nn_chart *chart, int number, GPtrArray *names)
{
    summary all = summarize(chart);
    nn_script_string(script, "set xlabel ", chart->x_axis, TITLE_ROOM);
    nn_script_add(script, "\nset autoscale xfix\nset offsets graph 0.03, graph 0.03, 0, 0\n");
    write_value_axis(script, chart, all, 'y');
    double first = isnan(all.first) ? 1 : all.first, last = fmax(first, all.last);
    if (first == last) { /* one point, or none */
        double room = fmax(0.5, fabs(first) / 100);
        first -= room;
        last += room;
        nn_script_number(script, "set xrange [", first);
        nn_script_number(script, ":", last);
        nn_script_add(script, "]\n");
    }
    if (!all.fractional_x && last - first < 8)
        nn_script_add(script, "set xtics 1\n"); /* there is no epoch 1.5 */
    if (all.hidden)
        nn_script_add(script, "set x2label 'not shown: %d %sinfinite'\n", all.hidden,
                      chart->log_scale ? "at or below 0, or " : "");
    else if (!all.shown)
        nn_script_add(script, "set x2label 'no values'\n");

    nn_script_add(script, "plot NaN notitle");
    for (int s = 0; s < chart->series_count; s++) {
        nn_script_add(script, ", $chart%d_series%d using 1:2 with linespoints pointsize %s * point",
                      number, s, chart->series[s].count <= 40 ? "0.8" : "0.25");
        write_style(script, chart, s, names);
    }
}

/* Group i lies around y = i, and its bars share 0.76 of the way to the next group. */
static void write_bars(nn_script *script, const nn_chart *chart, int number, GPtrArray *names)
{
    int count = bar_count(chart);
    nn_script_string(script, "set ylabel ", chart->x_axis, TITLE_ROOM);
    nn_script_add(script, "\nset yrange [%d.5:0.5]; set ytics scale 0 ('' 1)\n", MAX(count, 1));
    nn_script_add(script, "set format x '%%.4g'\n");
    write_value_axis(script, chart, summarize(chart), 'x');
    nn_script_add(script, "array labels[%d]\n", MAX(count, 1));
    for (int i = 0; i < count; i++) {
        nn_script_add(script, "labels[%d]", i + 1);
        nn_script_string(script, " = ", chart->bar_labels[i], NAME_ROOM);
        nn_script_add(script, "\n");
    }
    nn_script_add(script, "at(group, series) = group - 0.38 + series * 0.76 / %d\n",
                  MAX(chart->series_count, 1));
    for (int s = 0; s < chart->series_count; s++)
        for (int i = 0; i < count; i++) {
            double value = chart->series[s].values[i];
            char digits[G_ASCII_DTOSTR_BUF_SIZE];
            if (isnan(value))
                continue;
            /* A value stands after its bar or, if it has none, at the axis. */
            nn_script_add(script, "set label '%s' font sized('', 10) offset 0.5, 0 at ",
                          g_ascii_formatd(digits, sizeof digits, "%.3g", value));
            if (has_place(chart, 0, value))
                nn_script_number(script, "first ", fmax(value, 0));
            else
                nn_script_add(script, "graph 0");
            nn_script_add(script, ", first at(%d, %d.5)\n", i + 1, s);
        }

    /* The first item only names the groups. A log scale has no 0, so its bars come in from far to
     * the left, and an unseen point before each end keeps the shortest bar in sight. */
    nn_script_add(script, "set offsets 0, graph 0.12, 0, 0\n"
                          "plot labels using (1):1:ytic(labels[$1]) with points pointsize 0 "
                          "notitle noautoscale");
    for (int s = 0; s < chart->series_count; s++) {
        nn_script_add(script,
                      ", for [share in '%s 1'] $chart%d_series%d using (share * $2):1 "
                      "with points pointsize 0 notitle"
                      ", '' using 2:1:(%s):2:(at($1, %d)):(at($1, %d)) noautoscale "
                      "with boxxyerror",
                      chart->log_scale ? "0.7" : "0", number, s, chart->log_scale ? "1e-50" : "0",
                      s, s + 1);
        write_style(script, chart, s, names);
    }
}

static void write_chart(nn_script *script, const nn_chart *chart, int number, GPtrArray *names)
{
    nn_script_add(script,
                  "reset\n"
                  "set style line 1 linecolor rgb '#%06x'\n"
                  "set border 3 back linestyle 1\n"
                  "set tics out nomirror scale 0.6, 0.3 textcolor rgb '#%06x'; set format '%%.7g'\n"
                  "set xlabel textcolor linestyle 1; set ylabel textcolor linestyle 1\n"
                  "set x2label textcolor linestyle 1 font sized('', 10)\n"
                  "set key outside right top Left reverse samplen 2 width 1\n"
                  "set title font sized(bold, 14)\n",
                  nn_colour_greyed(NN_COLOUR_MUTED), nn_colour_greyed(NN_COLOUR_INK));
    nn_script_string(script, "set title ", chart->title, TITLE_ROOM);
    nn_script_add(script, "\n");
    (chart->bar_labels ? write_bars : write_lines)(script, chart, number, names);
    nn_script_add(script, "\n");
}

/* gnuplot fits a chart into the room that it is given, so names must add to that room. */
static double width_needed(nn_script *script, const nn_chart *chart)
{
    double label = 0, name = 0;
    for (int i = 0; i < bar_count(chart); i++)
        label = fmax(label, nn_script_text_width(script, chart->bar_labels[i]));
    for (int s = 0; s < chart->series_count; s++)
        name = fmax(name, nn_script_text_width(script, chart->series[s].name));
    return WIDTH + fmin(label, NAME_ROOM) + fmin(name, NAME_ROOM);
}

static double height_needed(const nn_chart *chart)
{
    double bars = bar_count(chart) * (10 + 16.0 * chart->series_count);
    double legend = 26.0 * chart->series_count;
    return fmax(HEIGHT, 160 + fmax(bars, legend));
}

static void write_terminal(nn_script *script, nn_figure_format format, double width, double height,
                           double scale)
{
    /* Each terminal has units of its own. These factors make text and lines the same in all. */
    static const struct {
        const char *name;
        double length, font, line, point;
    } terminals[] = {[NN_PNG] = {"pngcairo", 1, 1, 1, 1},
                     [NN_SVG] = {"svg", 1, 4.0 / 3, 1, 1},
                     [NN_PDF] = {"pdfcairo", 1.0 / NN_PIXELS_PER_INCH, 0.75, 1.5, 0.75}};
    /* The SVG terminal leaves room for text by the font's size alone, without its fontscale. */
    const double text = format == NN_SVG ? 1.1 * scale : 1;
    nn_script_number(script, "sized(name, points) = sprintf('%s,%g', name, points * ", text);
    nn_script_add(script,
                  ")\nbold = '" NN_PLOT_FONT " Bold'\n"
                  "set encoding utf8\nset terminal %s noenhanced background 'white'",
                  terminals[format].name);
    nn_script_number(script, " size ", round(width * scale) * terminals[format].length);
    nn_script_number(script, ", ", round(height * scale) * terminals[format].length);
    nn_script_number(script, " font sized('" NN_PLOT_FONT "', 12) fontscale ",
                     scale / text * terminals[format].font);
    nn_script_number(script, " linewidth ", scale * terminals[format].line);
    nn_script_number(script, "\npoint = ", scale * terminals[format].point);
    nn_script_add(script, "\n");
}

static bool write_charts(nn_script *script, const nn_chart *charts, int count, nn_figure figure,
                         GError **error)
{
    double width = 0, height = 0;
    for (int i = 0; i < count; i++) {
        width = fmax(width, width_needed(script, &charts[i]));
        height = fmax(height, height_needed(&charts[i]));
    }
    int columns = count == 4 ? 2 : MIN(count, 3);
    while (columns > 1 && figure.width > 0 && figure.width < SMALLEST_SCALE * columns * width)
        columns--;
    const int rows = (count - 1) / columns + 1;
    const bool heading = figure.title && *figure.title;
    width *= columns;
    height = rows * height + heading * HEADING;
    const double scale = nn_figure_scale(figure, width);
    if (!nn_plot_check_size(width, height, "charts, series or bars", error) ||
        !nn_plot_check_size(scale * width, scale * height, "pixels across", error))
        return false;
    write_terminal(script, nn_figure_format_of(figure), width, height, scale);
    for (int i = 0; i < count; i++)
        write_data(script, &charts[i], i);
    nn_script_add(script, "set multiplot layout %d, %d", rows, columns);
    if (heading)
        nn_script_string(script, " title ", figure.title, 0.6 * width);
    nn_script_add(script, "%s\n", heading ? " font sized(bold, 17)" : "");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++)
        write_chart(script, &charts[i], i, names);
    nn_script_add(script, "unset multiplot\n");
    return true;
}

static bool check_charts(const nn_chart *charts, int count, GError **error)
{
    if (count < 1)
        return nn_fail(error, NN_ERROR_DATA, "nothing to draw: no chart");
    for (const nn_chart *chart = charts; chart < charts + count; chart++)
        for (int s = 0; chart->bar_labels && s < chart->series_count; s++)
            if (chart->series[s].count != bar_count(chart))
                return nn_fail(error, NN_ERROR_DATA, "series %d has %d bars, but series 0 has %d",
                               s, chart->series[s].count, bar_count(chart));
    return true;
}

bool nn_charts_draw(const nn_chart *charts, int count, nn_figure figure, GError **error)
{
    if (!check_charts(charts, count, error))
        return false;
    nn_chart only = charts[0];
    if (count == 1 && figure.title) { /* several keep theirs, under the figure's */
        only.title = g_steal_pointer(&figure.title);
        charts = &only;
    }
    g_autoptr(GString) text = g_string_new("");
    nn_script script = {.text = text, .pen = nn_pen_open()};
    script.pen.grey = figure.grey;
    bool written = write_charts(&script, charts, count, figure, error);
    /* -d leaves out the user's own gnuplot settings. */
    return nn_pen_close(&script.pen, written ? error : NULL) && written &&
           nn_plot_save_from_program(figure.path, "gnuplot", "gnuplot", "-d", text->str, error);
}

bool nn_charts_write(const nn_chart *charts, int count, const char *path, GError **error)
{
    return nn_charts_draw(charts, count, (nn_figure){.path = path}, error);
}
