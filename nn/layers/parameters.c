#include "nn/layers/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

ag_tensor *nn_parameter_zeros(nn_parameters *parameters, const char *name, ag_shape shape)
{
    ag_tensor *parameter = ag_parameter(name, shape);
    if (nn_parameters_find(parameters, parameter->name))
        ag_fail("two parameters are named %s: give each layer a name of its own", parameter->name);
    ag_tensor **longer = ag_allocate((parameters->count + 1) * sizeof *longer);
    for (int i = 0; i < parameters->count; i++)
        longer[i] = parameters->tensors[i];
    free(parameters->tensors);
    parameters->tensors = longer;
    return longer[parameters->count++] = parameter;
}

/* Filled under its own path, a parameter starts the same whatever other parameters there are. */
static ag_tensor *random_parameter(nn_parameters *parameters, const char *name, ag_shape shape,
                                   ag_tensor *(*fill)(ag_tensor *, double), double spread)
{
    ag_tensor *parameter = nn_parameter_zeros(parameters, name, shape);
    ag_enter(name);
    if (!parameters->most_to_fill || nn_parameters_size(parameters) < parameters->most_to_fill)
        fill(parameter, spread);
    ag_leave();
    return parameter;
}

ag_tensor *nn_parameter_normal(nn_parameters *parameters, const char *name, ag_shape shape,
                               double deviation)
{
    return random_parameter(parameters, name, shape, ag_fill_normal, deviation);
}

ag_tensor *nn_parameter_uniform(nn_parameters *parameters, const char *name, ag_shape shape,
                                int fan_in)
{
    return random_parameter(parameters, name, shape, ag_fill_uniform, 1 / sqrt(fan_in));
}

struct nn_kept {
    struct nn_kept *next;
    max_align_t memory[];
};

void *nn_parameters_allocate(nn_parameters *parameters, size_t bytes)
{
    struct nn_kept *kept = ag_allocate(sizeof *kept + bytes);
    kept->next = parameters->kept;
    parameters->kept = kept;
    return kept->memory;
}

ag_tensor *nn_parameters_find(const nn_parameters *parameters, const char *path)
{
    for (int i = 0; i < parameters->count; i++)
        if (strcmp(parameters->tensors[i]->name, path) == 0)
            return parameters->tensors[i];
    return NULL;
}

size_t nn_parameters_size(const nn_parameters *parameters)
{
    size_t size = 0;
    for (int i = 0; i < parameters->count; i++)
        size += ag_count(parameters->tensors[i]);
    return size;
}

void nn_parameters_zero_gradients(const nn_parameters *parameters)
{
    for (int i = 0; i < parameters->count; i++)
        memset(parameters->tensors[i]->grad, 0, ag_count(parameters->tensors[i]) * sizeof(ag_real));
}

void nn_parameters_freeze(const nn_parameters *parameters, bool frozen)
{
    for (int i = 0; i < parameters->count; i++)
        ag_freeze(parameters->tensors[i], frozen);
}

void nn_parameters_set_read_only(const nn_parameters *parameters, bool read_only)
{
    for (int i = 0; i < parameters->count; i++)
        ag_set_read_only(parameters->tensors[i], read_only);
}

void nn_parameters_free(nn_parameters *parameters)
{
    for (int i = 0; i < parameters->count; i++)
        ag_parameter_free(parameters->tensors[i]);
    for (struct nn_kept *kept = parameters->kept, *next; kept; kept = next) {
        next = kept->next;
        free(kept);
    }
    free(parameters->tensors);
    *parameters = (nn_parameters){0};
}
