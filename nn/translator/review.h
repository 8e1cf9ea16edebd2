/* A second look at what a search found, for the two ways in which a model loses its place.
 *
 * It goes round in circles: "my brother and my brother and my". What a translation says three times
 * or more is cut out, unless the source repeats itself as often.
 *
 * It skips words, since a short and fluent sentence is a likely one. So a translation's score gains
 * with the share of the source's words that it accounts for, by the word table's cues. */
#ifndef NN_TRANSLATOR_REVIEW_H
#define NN_TRANSLATOR_REVIEW_H

#include "nn/models/search.h"
#include "nn/translator/pieces.h"

/* Changes the hypotheses and their scores, and sorts them again. It leaves all but prose alone. */
void nn_review(const nn_translator *translator, const nn_piece *source, nn_search_result *result);

#endif
