/* The pictures' colours, as 0xRRGGBB. Used only inside nn/plot. */
#ifndef NN_PLOT_COLOUR_H
#define NN_PLOT_COLOUR_H

enum {
    NN_COLOUR_PAPER = 0xffffff,
    NN_COLOUR_INK = 0x1f2430,
    NN_COLOUR_MUTED = 0x5d6675,
    NN_COLOUR_RULE = 0xb4bac4,
    NN_COLOUR_GLOSS = 0x26668c,
    NN_COLOUR_UNKNOWN = 0xc2330f,
    NN_COLOUR_LINK = 0xf0353f,
};

/* The colour map, from dark at 0 to bright at 1. Other numbers are clamped; NaN is grey. */
unsigned nn_colour_of(float value);

/* The map for print, from white at 0 to black at 1. */
unsigned nn_grey_of(float value);

/* The grey that is as light as that colour. */
unsigned nn_colour_greyed(unsigned colour);

#endif
