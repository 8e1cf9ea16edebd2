/* Arranges the panels under a title, with a colour bar and a legend.
 * Each part is first recorded, so that its size is known before it is placed. */
#include "nn/plot/heatmap.h"

#include "nn/plot/colour.h"
#include "nn/plot/output.h"
#include "nn/plot/panel.h"

#include <math.h>

/* In pixels. Cells shrink as sentences grow, but never below a legible character. */
enum { MIN_CELL = 16, MAX_CELL = 48, MARGIN = 28, GAP = 32, BAR_WIDTH = 18, MIN_TITLE_WIDTH = 420 };

typedef struct {
    double left, top, right, bottom;
} box;

static cairo_t *start_recording(void)
{
    cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
    cairo_t *recording = cairo_create(surface);
    cairo_surface_destroy(surface);
    return recording;
}

static box extents(cairo_t *recording)
{
    double x, y, width, height;
    cairo_recording_surface_ink_extents(cairo_get_target(recording), &x, &y, &width, &height);
    return (box){floor(x), floor(y), ceil(x + width), ceil(y + height)};
}

typedef struct {
    int columns, rows; /* of panels */
    int cell;
    int source_count, target_count; /* the most in any panel */
} grid;

static grid plan_grid(const nn_heatmap *heatmap)
{
    int count = heatmap->panel_count;
    grid plan = {.columns = MIN(heatmap->columns, count)};
    if (plan.columns <= 0)
        plan.columns = count <= 3 ? count : (int)ceil(sqrt(count));
    plan.rows = (count - 1) / plan.columns + 1;
    for (int i = 0; i < count; i++) {
        plan.source_count = MAX(plan.source_count, heatmap->panels[i].pair.source_count);
        plan.target_count = MAX(plan.target_count, heatmap->panels[i].pair.target_count);
    }
    double side = 760 / sqrt(MAX(plan.columns, plan.rows));
    plan.cell = CLAMP(side / MAX(plan.source_count, plan.target_count), MIN_CELL, MAX_CELL);
    return plan;
}

/* Draws the panels with the first one's cells at (0, 0). All get the room of the largest. */
static void draw_panels(nn_pen *pen, cairo_t *cairo, const nn_heatmap *heatmap, grid plan)
{
    int count = heatmap->panel_count;
    box room = {0};
    for (int i = 0; i < count; i++) {
        cairo_t *trial = start_recording();
        nn_panel_draw(pen, trial, heatmap, &heatmap->panels[i], plan.cell);
        box ink = extents(trial);
        cairo_destroy(trial);
        room = (box){fmin(room.left, ink.left), fmin(room.top, ink.top),
                     fmax(room.right, ink.right), fmax(room.bottom, ink.bottom)};
    }
    nn_text_style title = {.size = 19,
                           .colour = NN_COLOUR_INK,
                           .bold = true,
                           .lines = 2,
                           .anchor_y = 1,
                           .width = fmax(room.right, 140)};
    double title_height = 0;
    for (int i = 0; i < count; i++) {
        nn_text_size size = nn_pen_measure(pen, heatmap->panels[i].title, title);
        title_height = fmax(title_height, size.height);
        room.right = fmax(room.right, size.width);
    }
    for (int i = 0; i < count; i++) {
        int column = i % plan.columns, row = i / plan.columns;
        double x = column * (room.right - room.left + GAP);
        double y = row * (room.bottom - room.top + title_height + GAP);
        cairo_save(cairo); /* drawn again, since Cairo's SVG loses a recording within another */
        cairo_translate(cairo, x, y);
        nn_panel_draw(pen, cairo, heatmap, &heatmap->panels[i], plan.cell);
        cairo_restore(cairo);
        nn_pen_draw(pen, cairo, x, y + room.top - 6, heatmap->panels[i].title, title);
    }
}

static void draw_colour_bar(nn_pen *pen, cairo_t *cairo, const nn_heatmap *heatmap, double x,
                            int height)
{
    if (pen->grey) /* an outline, for its white end */
        nn_panel_fill(pen, cairo, (cairo_rectangle_t){x - 1, -1, BAR_WIDTH + 2, height + 2}, 0.5);
    for (int y = 0; y < height; y++)
        nn_panel_fill(pen, cairo, (cairo_rectangle_t){x, y, BAR_WIDTH, MIN(3, height - y)},
                      1 - y / (height - 1.0));
    nn_text_style style = {.size = 15, .colour = NN_COLOUR_MUTED, .anchor_y = 0.54};
    double widest = 36;
    for (int i = 0; i <= 4; i++) {
        double y = round(i * (height - 1) / 4.0);
        char tick[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(tick, sizeof tick, "%.3g",
                        heatmap->high - i * (heatmap->high - heatmap->low) / 4);
        nn_pen_colour(pen, cairo, NN_COLOUR_MUTED);
        cairo_rectangle(cairo, x + BAR_WIDTH, y, 4, 1);
        cairo_fill(cairo);
        widest = fmax(widest, nn_pen_draw(pen, cairo, x + BAR_WIDTH + 8, y, tick, style).width);
    }
    style = (nn_text_style){
        .size = 17, .colour = NN_COLOUR_MUTED, .width = 480, .anchor_x = 0.5, .degrees = 90};
    nn_pen_draw(pen, cairo, x + BAR_WIDTH + 8 + widest, height / 2.0,
                heatmap->value_axis ? heatmap->value_axis : "attention weight", style);
}

static bool any(const bool *flags, int count)
{
    for (int i = 0; flags && i < count; i++)
        if (flags[i])
            return true;
    return false;
}

/* Explains the marks that occur, and no others. */
static void draw_legend(nn_pen *pen, cairo_t *cairo, const nn_heatmap *heatmap, double y)
{
    bool links = false, unknown = false, not_a_number = false, hidden = false, forced = false;
    for (int i = 0; i < heatmap->panel_count; i++) {
        const nn_plot_pair *pair = &heatmap->panels[i].pair;
        int cells = pair->target_count * pair->source_count;
        links |= any(pair->links, cells);
        unknown |= any(pair->source_unknown, pair->source_count) ||
                   any(pair->target_unknown, pair->target_count);
        hidden |= any(pair->hidden, pair->source_count);
        forced |= pair->forced_count > 0;
        for (int j = 0; j < cells; j++)
            not_a_number |= isnan(heatmap->panels[i].values[j]) != 0;
    }
    nn_text_style style = {.size = 16, .colour = NN_COLOUR_MUTED, .anchor_y = 0.54};
    double x = 0;
    if (links) {
        nn_panel_mark_link(pen, cairo, x + 9, y, 44);
        x += 52 + nn_pen_draw(pen, cairo, x + 26, y, "true link", style).width;
    }
    if (not_a_number) {
        nn_panel_fill(pen, cairo, (cairo_rectangle_t){x, y - 9, 18, 18}, NAN);
        x += 52 + nn_pen_draw(pen, cairo, x + 26, y, "not a number", style).width;
    }
    if (forced)
        x += 26 + nn_pen_draw(pen, cairo, x, y, "bold: forced", style).width;
    style.colour = NN_COLOUR_UNKNOWN;
    if (hidden)
        x += 26 + nn_pen_draw(pen, cairo, x, y, "struck out: hidden", style).width;
    if (unknown) {
        nn_panel_mark_unknown(pen, cairo, x, y - 1, 18, 3);
        nn_pen_draw(pen, cairo, x + 26, y, "unknown to the model", style);
    }
}

static void draw_titles(nn_pen *pen, cairo_t *cairo, const nn_heatmap *heatmap)
{
    box ink = extents(cairo);
    nn_text_style style = {.size = 18,
                           .colour = NN_COLOUR_MUTED,
                           .lines = 3,
                           .anchor_y = 1,
                           .width = fmax(ink.right - ink.left, MIN_TITLE_WIDTH)};
    double y = ink.top - 18;
    y -= nn_pen_draw(pen, cairo, ink.left, y, heatmap->subtitle, style).height;
    style.size = 26;
    style.colour = NN_COLOUR_INK;
    style.bold = true;
    nn_pen_draw(pen, cairo, ink.left, y, heatmap->title, style);
}

static bool draw(const nn_heatmap *heatmap, nn_figure figure, GError **error)
{
    if (heatmap->panel_count < 1)
        return nn_fail(error, NN_ERROR_DATA, "a heatmap needs at least one panel");
    for (int i = 0; i < heatmap->panel_count; i++)
        if (!nn_plot_pair_check(&heatmap->panels[i].pair, error))
            return false;
    grid plan = plan_grid(heatmap);
    double panel_width = (double)plan.cell * plan.source_count;
    double panel_height = (double)plan.cell * plan.target_count;
    if (!nn_plot_check_size(plan.columns * panel_width, plan.rows * panel_height,
                            "tokens or panels", error))
        return false;

    nn_pen pen = nn_pen_open();
    pen.grey = figure.grey;
    cairo_t *picture = start_recording();
    draw_panels(&pen, picture, heatmap, plan);
    box panels = extents(picture);
    int bar_height = CLAMP(panel_height, 140, 640);
    draw_colour_bar(&pen, picture, heatmap, panels.right + 24, bar_height);
    draw_legend(&pen, picture, heatmap, fmax(panels.bottom, bar_height) + 30);
    draw_titles(&pen, picture, heatmap);

    /* A figure of a given width goes on a page that has margins of its own. */
    box ink = extents(picture);
    int margin = figure.width > 0 ? MARGIN / 4 : MARGIN;
    cairo_rectangle_t paper = {ink.left - margin, ink.top - margin,
                               ink.right - ink.left + 2 * margin,
                               ink.bottom - ink.top + 2 * margin};
    bool written = nn_pen_close(&pen, error) &&
                   nn_plot_check_size(paper.width, paper.height, "tokens or panels", error) &&
                   nn_plot_save_recording(figure, cairo_get_target(picture), paper, error);
    cairo_destroy(picture);
    return written;
}

bool nn_heatmap_draw(const nn_heatmap *heatmap, nn_figure figure, GError **error)
{
    nn_heatmap chosen = *heatmap;
    if (chosen.low == chosen.high)
        chosen.low = 0, chosen.high = 1;
    if (figure.title)
        chosen.title = figure.title;
    if (figure.title && !*figure.title)
        chosen.title = chosen.subtitle = NULL;
    return draw(&chosen, figure, error);
}

bool nn_heatmap_write(const nn_heatmap *heatmap, const char *path, GError **error)
{
    return nn_heatmap_draw(heatmap, (nn_figure){.path = path}, error);
}
