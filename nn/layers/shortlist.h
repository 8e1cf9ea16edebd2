/* A sampled softmax (Bengio and Senécal 2003; Jean and others 2015). Scoring every word for every
 * token is a third of a small model's training, and nearly all of it goes to rare words that are
 * plainly wrong. They matter only through the sum in the softmax, and a sample estimates that:
 *
 *     Σ e^logit over all words  ≈  Σ e^logit / p over the shortlist  =  Σ e^(logit - ln p)
 *
 * p is a word's chance of being on the list. It is 1 for the batch's targets. For the others it is
 * min(1, common / id), since a vocabulary begins with its commonest words. */
#ifndef NN_LAYERS_SHORTLIST_H
#define NN_LAYERS_SHORTLIST_H

#include "nn/layers/linear.h"

typedef struct {
    ag_tensor *words;       /* [listed]: their ids, in order */
    ag_tensor *log_chances; /* [listed]: ln p */
    int vocabulary;
    const int *column; /* [vocabulary]: each word's place on the list; for the rest, <pad>'s */
} nn_shortlist;

/* Draws a list for these target ids. It lasts as long as tensors do. */
const nn_shortlist *nn_shortlist_draw(const ag_tensor *targets, int vocabulary, int common);

/* The layer [in, vocabulary] cut down to [in, listed], with -ln p in its bias. */
nn_linear nn_shortlist_layer(const nn_shortlist *list, nn_linear layer);

/* The ids as columns of that layer. Ids past the vocabulary (see copy.h) follow the list.
 * If `list` is NULL, this and the function above change nothing. */
ag_tensor *nn_shortlist_columns(const nn_shortlist *list, ag_tensor *ids);

#endif
