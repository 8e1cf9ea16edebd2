#include "nn/plot/colour.h"

#include <math.h>

/* Every sixteenth colour of viridis, by Nathaniel Smith, Stéfan van der Walt and Eric Firing
 * (CC0, https://bids.github.io/colormap/). Equal steps in value look like equal steps in
 * lightness, so it also reads in grey print and with colour blindness. */
enum { STEPS = 16 };
static const unsigned viridis[STEPS + 1] = {
    0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c,
    0x1fa088, 0x28ae80, 0x3fbc73, 0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725,
};

unsigned nn_colour_of(float value)
{
    if (isnan(value))
        return NN_COLOUR_RULE;
    double position = fmin(fmax(value, 0), 1) * STEPS;
    int step = (int)fmin(position, STEPS - 1);
    unsigned colour = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
        double from = (viridis[step] >> shift) & 0xff, to = (viridis[step + 1] >> shift) & 0xff;
        colour |= (unsigned)lround(from + (to - from) * (position - step)) << shift;
    }
    return colour;
}

unsigned nn_grey_of(float value)
{
    return isnan(value) ? NN_COLOUR_PAPER : 0x010101 * lround(255 * (1 - fmin(fmax(value, 0), 1)));
}

unsigned nn_colour_greyed(unsigned colour)
{
    double red = colour >> 16, green = (colour >> 8) & 0xff, blue = colour & 0xff;
    return 0x010101 * lround(0.299 * red + 0.587 * green + 0.114 * blue);
}
