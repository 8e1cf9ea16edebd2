/* Draws and measures labels, in colour or in grey. Used only inside nn/plot. */
#ifndef NN_PLOT_PEN_H
#define NN_PLOT_PEN_H

#include <pango/pangocairo.h>
#include <stdbool.h>

#define NN_PLOT_FONT "Noto Sans CJK SC" /* where it is missing, Pango finds another */

typedef struct {
    PangoContext *fonts;
    bool lacks_chinese; /* some label needed a Chinese font, and there is none */
    bool grey;          /* it turns every colour grey */
} nn_pen;

typedef struct {
    double size;     /* of the font, in pixels */
    unsigned colour; /* 0xRRGGBB */
    bool bold, struck;
    double width;    /* longer text ends in an ellipsis; 0 allows 14 times the size */
    int lines;       /* to wrap over before that; 0 means 1 */
    double anchor_x; /* the point of the text's box that is placed: 0 left, 0.5 middle, 1 right */
    double anchor_y; /* 0 top, 1 bottom */
    double degrees;  /* anticlockwise about that point */
} nn_text_style;

typedef struct {
    double width, height;
} nn_text_size;

nn_pen nn_pen_open(void);

/* Frees the pen. Fails if a label needed a Chinese font and there is none. */
bool nn_pen_close(nn_pen *pen, GError **error);

/* Makes `colour` the one that Cairo draws with. */
void nn_pen_colour(const nn_pen *pen, cairo_t *cairo, unsigned colour);

/* A new copy of `text` that draws on one line with no empty box: a control character, or one that
 * no font has, becomes its number, such as <U+000A>. */
char *nn_pen_printable(nn_pen *pen, const char *text);

/* Both return the size before turning. NULL text has none. */
nn_text_size nn_pen_measure(nn_pen *pen, const char *text, nn_text_style style);
nn_text_size nn_pen_draw(nn_pen *pen, cairo_t *cairo, double x, double y, const char *text,
                         nn_text_style style);

#endif
