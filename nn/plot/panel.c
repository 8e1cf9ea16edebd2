#include "nn/plot/panel.h"

#include "nn/plot/colour.h"

#include <math.h>

enum { LABEL_GAP = 8, UNKNOWN_BAR = 3 };

typedef struct {
    nn_pen *pen;
    cairo_t *cairo;
    const nn_plot_pair *pair;
    int cell;
    double font_size;
} drawing;

void nn_panel_mark_link(const nn_pen *pen, cairo_t *cairo, double x, double y, int cell)
{
    /* Red edged with white shows on every colour of the map. */
    double thickness = fmax(1.6, cell / 20.0);
    cairo_new_path(cairo);
    cairo_arc(cairo, x, y, fmax(3.4, cell / 7.0), 0, 2 * G_PI);
    nn_pen_colour(pen, cairo, NN_COLOUR_PAPER);
    cairo_set_line_width(cairo, 1.9 * thickness);
    cairo_stroke_preserve(cairo);
    nn_pen_colour(pen, cairo, NN_COLOUR_LINK);
    cairo_set_line_width(cairo, thickness);
    cairo_stroke(cairo);
}

void nn_panel_mark_unknown(const nn_pen *pen, cairo_t *cairo, double x, double y, double width,
                           double height)
{
    nn_pen_colour(pen, cairo, NN_COLOUR_UNKNOWN);
    cairo_rectangle(cairo, x, y, width, height);
    cairo_fill(cairo);
}

void nn_panel_fill(const nn_pen *pen, cairo_t *cairo, cairo_rectangle_t box, float value)
{
    nn_pen_colour(pen, cairo, pen->grey ? nn_grey_of(value) : nn_colour_of(value));
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_fill(cairo);
    if (pen->grey && isnan(value)) { /* every grey stands for a number, so NaN gets a stroke */
        cairo_move_to(cairo, box.x + 2, box.y + box.height - 2);
        cairo_line_to(cairo, box.x + box.width - 2, box.y + 2);
        nn_pen_colour(pen, cairo, NN_COLOUR_INK);
        cairo_set_line_width(cairo, 1);
        cairo_stroke(cairo);
    }
}

static void draw_cells(const drawing *d, const float *values, float low, float high)
{
    int rows = d->pair->target_count, columns = d->pair->source_count, cell = d->cell;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            /* A cell reaches under the next ones, or paper would show between them when scaled. */
            cairo_rectangle_t box = {column * cell, row * cell, cell + (column < columns - 1),
                                     cell + (row < rows - 1)};
            int index = row * columns + column;
            nn_panel_fill(d->pen, d->cairo, box, (values[index] - low) / (high - low));
            if (d->pair->links && d->pair->links[index])
                nn_panel_mark_link(d->pen, d->cairo, (column + 0.5) * cell, (row + 0.5) * cell,
                                   cell);
        }
    }
    /* Faint lines lead the eye from a cell to its labels. White cells need an outer one too. */
    const bool grey = d->pen->grey;
    for (int row = !grey; row < rows + grey; row++)
        cairo_rectangle(d->cairo, 0, row * cell, columns * cell, 1);
    for (int column = !grey; column < columns + grey; column++)
        cairo_rectangle(d->cairo, column * cell, 0, 1, rows * cell);
    cairo_set_source_rgba(d->cairo, !grey, !grey, !grey, grey ? 0.16 : 0.09);
    cairo_fill(d->cairo);
}

/* Each function that draws labels returns how far from the cells they reach. */
static double draw_target_labels(const drawing *d)
{
    double widest = 0;
    for (int row = 0; row < d->pair->target_count; row++) {
        nn_text_style style = {
            .size = d->font_size, .colour = NN_COLOUR_INK, .anchor_x = 1, .anchor_y = 0.54};
        style.bold = row < d->pair->forced_count;
        if (d->pair->target_unknown && d->pair->target_unknown[row]) {
            style.colour = NN_COLOUR_UNKNOWN;
            nn_panel_mark_unknown(d->pen, d->cairo, -2 - UNKNOWN_BAR, row * d->cell + 1,
                                  UNKNOWN_BAR, d->cell - 2);
        }
        nn_text_size size = nn_pen_draw(d->pen, d->cairo, -LABEL_GAP, (row + 0.5) * d->cell,
                                        d->pair->target[row], style);
        widest = fmax(widest, size.width);
    }
    return LABEL_GAP + widest;
}

/* Characters stand upright. A few wider tokens among them, such as <eos>, shrink to fit or turn
 * on their side. In a sentence of words, all turn. Glosses need clear only the labels under them
 * and the next: those reach `under_glosses`. */
static double draw_source_labels(const drawing *d, double *under_glosses)
{
    int count = d->pair->source_count, too_wide = 0, gloss_end = 0;
    for (int i = 0; i < d->pair->gloss_count; i++)
        gloss_end = MAX(gloss_end, d->pair->glosses[i].first + d->pair->glosses[i].count);
    double room = d->cell - 2, tallest = 0;
    double *widths = g_new(double, count);
    for (int column = 0; column < count; column++) {
        nn_text_style style = {.size = d->font_size};
        widths[column] = nn_pen_measure(d->pen, d->pair->source[column], style).width;
        too_wide += widths[column] > room;
    }
    bool words = too_wide > 1 + count / 3;
    for (int column = 0; column < count; column++) {
        nn_text_style style = {.size = d->font_size, .colour = NN_COLOUR_INK};
        if (d->pair->source_unknown && d->pair->source_unknown[column]) {
            style.colour = NN_COLOUR_UNKNOWN;
            nn_panel_mark_unknown(d->pen, d->cairo, column * d->cell + 1, -2 - UNKNOWN_BAR,
                                  d->cell - 2, UNKNOWN_BAR);
        }
        if (d->pair->hidden && d->pair->hidden[column]) {
            style.colour = NN_COLOUR_UNKNOWN;
            style.struck = true;
        }
        double x = (column + 0.5) * d->cell, shrink = room / fmax(room, widths[column]);
        if (words || shrink < 0.6 || shrink * d->font_size < 11) {
            style.degrees = 90;
            style.anchor_y = 0.54;
            nn_pen_draw(d->pen, d->cairo, x, -LABEL_GAP, d->pair->source[column], style);
            tallest = fmax(tallest, widths[column]);
        } else {
            style.size *= shrink;
            style.anchor_x = style.anchor_y = 0.5;
            nn_pen_draw(d->pen, d->cairo, x, -LABEL_GAP - 0.6 * d->font_size,
                        d->pair->source[column], style);
            tallest = fmax(tallest, 1.1 * d->font_size);
        }
        if (column <= gloss_end)
            *under_glosses = LABEL_GAP + tallest;
    }
    g_free(widths);
    return LABEL_GAP + tallest;
}

/* Whether the glosses, each centred on its span, stay clear of each other at this font size. */
static bool glosses_fit(const drawing *d, double size)
{
    int count = d->pair->gloss_count;
    double *middles = g_new(double, count), *widths = g_new(double, count);
    bool fit = true;
    for (int i = 0; fit && i < count; i++) {
        const nn_plot_gloss *gloss = &d->pair->glosses[i];
        middles[i] = (gloss->first + gloss->count / 2.0) * d->cell;
        widths[i] = nn_pen_measure(d->pen, gloss->text, (nn_text_style){.size = size}).width;
        fit = widths[i] <= (gloss->count + 0.6) * d->cell;
        for (int j = 0; j < i; j++)
            fit &= fabs(middles[i] - middles[j]) >= (widths[i] + widths[j] + size) / 2;
    }
    g_free(middles);
    g_free(widths);
    return fit;
}

/* A bracket over each span, and its gloss on top: all level if they fit, or else all slanted. */
static double draw_glosses(const drawing *d, double reach)
{
    if (d->pair->gloss_count == 0)
        return reach;
    int usual = MAX(12, lround(0.76 * d->font_size)), smallest = MAX(12, usual - 3), size = usual;
    while (size >= smallest && !glosses_fit(d, size))
        size--;
    bool level = size >= smallest;
    nn_text_style style = {.size = level ? size : usual, .colour = NN_COLOUR_GLOSS};
    style.degrees = level ? 0 : d->cell >= 22 ? 45 : 65;
    style.anchor_x = level ? 0.5 : 0;
    style.anchor_y = level ? 0.5 : 0.6;
    double bracket = round(reach) + 8.5, tallest = 0;
    for (int i = 0; i < d->pair->gloss_count; i++) {
        const nn_plot_gloss *gloss = &d->pair->glosses[i];
        double left = gloss->first * d->cell + 2.5, width = gloss->count * d->cell - 5;
        cairo_move_to(d->cairo, left, -bracket + 4.5);
        cairo_rel_line_to(d->cairo, 0, -4.5);
        cairo_rel_line_to(d->cairo, width, 0);
        cairo_rel_line_to(d->cairo, 0, 4.5);
        nn_pen_colour(d->pen, d->cairo, NN_COLOUR_GLOSS);
        cairo_set_line_width(d->cairo, 1);
        cairo_stroke(d->cairo);
        double x = left + width / 2 - (level ? 0 : 3), y = -bracket - (level ? style.size : 8);
        double length = nn_pen_draw(d->pen, d->cairo, x, y, gloss->text, style).width;
        tallest = fmax(tallest, length * sin(style.degrees * G_PI / 180));
    }
    return bracket + tallest + (level ? 1.5 : 0.8) * style.size;
}

void nn_panel_draw(nn_pen *pen, cairo_t *cairo, const nn_heatmap *heatmap,
                   const nn_heatmap_panel *panel, int cell)
{
    drawing d = {pen, cairo, &panel->pair, cell, round(fmin(fmax(0.56 * cell, 13), 22))};
    draw_cells(&d, panel->values, heatmap->low, heatmap->high);
    double left = draw_target_labels(&d);
    double under_glosses = 0, above = draw_source_labels(&d, &under_glosses);
    above = fmax(above, draw_glosses(&d, under_glosses));

    nn_text_style axis = {.size = fmax(13, round(0.78 * d.font_size)),
                          .colour = NN_COLOUR_MUTED,
                          .width = 480,
                          .anchor_x = 0.5,
                          .anchor_y = 1};
    nn_pen_draw(pen, cairo, d.pair->source_count * cell / 2.0, -above - 6,
                heatmap->source_axis ? heatmap->source_axis : "source", axis);
    axis.degrees = 90;
    nn_pen_draw(pen, cairo, -left - 8, d.pair->target_count * cell / 2.0,
                heatmap->target_axis ? heatmap->target_axis : "translation", axis);
}
