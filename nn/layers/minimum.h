/* min(a, b) = a - relu(a - b), for each pair of elements. */
#ifndef NN_LAYERS_MINIMUM_H
#define NN_LAYERS_MINIMUM_H

#include "autograd/autograd.h"

static inline ag_tensor *nn_minimum(ag_tensor *a, ag_tensor *b)
{
    return ag_sub(a, ag_relu(ag_sub(a, b)));
}

#endif
