/* A learned vector for each token: y_i = table[id_i] */
#ifndef NN_LAYERS_EMBEDDING_H
#define NN_LAYERS_EMBEDDING_H

#include "nn/layers/parameters.h"

typedef struct {
    const char *name;
    ag_tensor *table; /* [vocabulary, width] */
    ag_real gain;     /* what a row is multiplied by on its way out */

    /* In training, this share of tokens get a vector of zeros, so that a model learns to do without
     * any one word (Gal and Ghahramani 2016). It is 0 at first. */
    ag_real word_dropout;
} nn_embedding;

/* The vectors start as standard normal numbers. */
nn_embedding nn_embedding_new(nn_parameters *parameters, const char *name, int vocabulary,
                              int width);

/* The same outputs from a table that is √width times smaller (Vaswani et al. 2017). It learns
 * faster, and is of the right size to serve as an output layer too. */
nn_embedding nn_embedding_new_scaled(nn_parameters *parameters, const char *name, int vocabulary,
                                     int width);

/* ids [n] give [n, width]. */
ag_tensor *nn_embedding_forward(const nn_embedding *embedding, ag_tensor *ids);

#endif
