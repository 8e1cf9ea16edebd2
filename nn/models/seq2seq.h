/* The recurrent encoder-decoder (Sutskever et al. 2014), with or without attention. */
#ifndef NN_MODELS_SEQ2SEQ_H
#define NN_MODELS_SEQ2SEQ_H

#include "nn/models/architecture.h"

typedef nn_model_config nn_seq2seq_config;

/* With weights drawn from the current seed. Free it with nn_model_free. */
static inline nn_model *nn_seq2seq_new(nn_seq2seq_config config)
{
    return nn_model_new((const nn_model_kind *)nn_kind_named(NN_ARCHITECTURES, "recurrent"), config,
                        0);
}

#endif
