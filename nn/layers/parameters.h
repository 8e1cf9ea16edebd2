/* The list of a model's weights. Layers add to it as they are made; optimizers and files walk it.
 */
#ifndef NN_LAYERS_PARAMETERS_H
#define NN_LAYERS_PARAMETERS_H

#include "autograd/autograd.h"

/* Start from {0}. */
typedef struct {
    ag_tensor **tensors; /* [count], in the order they were made */
    int count;
    /* From this many numbers in all, new parameters skip their random start, and so take no memory
     * yet. That is for a file to fill, or for a model too large to use. 0 means no limit. */
    size_t most_to_fill;
    struct nn_kept *kept; /* from nn_parameters_allocate */
} nn_parameters;

/* Add a parameter, named by the current layer path and `name`, which must be new. */
ag_tensor *nn_parameter_zeros(nn_parameters *parameters, const char *name, ag_shape shape);
ag_tensor *nn_parameter_normal(nn_parameters *parameters, const char *name, ag_shape shape,
                               double deviation);

/* Uniform within ±1/√fan_in, so that a sum of fan_in products keeps a moderate size. */
ag_tensor *nn_parameter_uniform(nn_parameters *parameters, const char *name, ag_shape shape,
                                int fan_in);

/* Zeroed memory that is freed with the parameters: for the struct of a layer that holds some. */
void *nn_parameters_allocate(nn_parameters *parameters, size_t bytes);

/* The parameter with that whole path, or NULL. */
ag_tensor *nn_parameters_find(const nn_parameters *parameters, const char *path);

/* How many numbers they hold in all. */
size_t nn_parameters_size(const nn_parameters *parameters);

void nn_parameters_zero_gradients(const nn_parameters *parameters);

/* ag_freeze and ag_set_read_only, for all of them. */
void nn_parameters_freeze(const nn_parameters *parameters, bool frozen);
void nn_parameters_set_read_only(const nn_parameters *parameters, bool read_only);

void nn_parameters_free(nn_parameters *parameters);

#endif
