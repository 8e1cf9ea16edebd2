/* What a model is built from. An architecture reads the fields that it has a use for. */
#ifndef NN_MODELS_CONFIG_H
#define NN_MODELS_CONFIG_H

#include "nn/layers/local.h"
#include "nn/layers/recurrent.h"

/* Which of the decoder's states attends: the one before its step, or the one after. */
typedef enum { NN_QUERY_PREVIOUS, NN_QUERY_CURRENT } nn_query;

typedef struct {
    int source_vocabulary, target_vocabulary;
    int embed, hidden, layers;
    const nn_cell_kind *cell;
    const nn_score_kind *score; /* NULL for no attention */
    bool bidirectional;         /* the encoder also reads right to left */
    bool tie;                   /* the target embeddings double as the output layer */
    ag_real dropout;
    bool normalize; /* if tied, the predicted embedding is normalized instead of squashed */

    /* With all zeros from here on, the recurrent model is the classic one. */
    nn_query query;
    bool lexical; /* attention averages the source's embeddings, not its states */
    nn_local_kind local;
    int window;    /* the positions on each side of a local window's centre */
    bool coverage; /* attention is told where it has looked */
    /* NULL for no copying. Otherwise [source_vocabulary], which is copied: for each source word
     * the target's id of the same spelling, or 0 if there is none. */
    const int *copy;
    bool input_feeding; /* with the current query, the cell also gets the last step's context */
    const nn_normalizer_kind *normalizer;  /* NULL for softmax */
    const struct nn_encoder_kind *encoder; /* NULL for the recurrent one */
    ag_real word_dropout;                  /* see nn_embedding */
    int heads;                             /* of a Transformer's attention */

    const struct nn_model_kind *kind; /* nn_model_new sets this, for a model to read its settings */
} nn_model_config;

#endif
