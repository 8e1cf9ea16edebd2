#include "nn/layers/embedding.h"

#include <math.h>

static nn_embedding with_gain(nn_parameters *parameters, const char *name, ag_shape shape,
                              double gain)
{
    ag_enter(name);
    ag_tensor *table = nn_parameter_normal(parameters, "table", shape, 1 / gain);
    ag_leave();
    return (nn_embedding){name, table, gain, 0};
}

nn_embedding nn_embedding_new(nn_parameters *parameters, const char *name, int vocabulary,
                              int width)
{
    return with_gain(parameters, name, AG_SHAPE(vocabulary, width), 1);
}

nn_embedding nn_embedding_new_scaled(nn_parameters *parameters, const char *name, int vocabulary,
                                     int width)
{
    return with_gain(parameters, name, AG_SHAPE(vocabulary, width), sqrt(width));
}

ag_tensor *nn_embedding_forward(const nn_embedding *embedding, ag_tensor *ids)
{
    ag_enter(embedding->name);
    ag_tensor *vectors = ag_gather(embedding->table, ids); /* [n, width] */
    if (embedding->gain != 1)
        vectors = ag_scale(vectors, embedding->gain);
    if (embedding->word_dropout > 0 && ag_get_mode() == AG_TRAIN)
        vectors = ag_mul(vectors, ag_bernoulli(AG_SHAPE(ag_size(vectors, 0), 1),
                                               1 - embedding->word_dropout, 1));
    ag_leave();
    return vectors;
}
