/* A model that has lost its place goes round in circles: "my brother and my brother and my". */
#ifndef NN_TRANSLATOR_CIRCLES_H
#define NN_TRANSLATOR_CIRCLES_H

#include "nn/translator/pieces.h"

/* Cuts out of a translation what it repeats three times or more, unless the source repeats itself
 * as often. Returns the new length. Only prose is cut. */
int nn_cut_circles(const nn_translator *translator, const nn_piece *source, int ids[], int length);

#endif
