/* Gradient descent. What all optimizers share is here: clipping, weight decay, and the memory for
 * their state. The rule that turns a gradient into a step is a part, in optimizers/. */
#ifndef NN_OPTIM_OPTIMIZER_H
#define NN_OPTIM_OPTIMIZER_H

#include "nn/layers/parameters.h"
#include "nn/layers/parts.h"

enum { NN_MOST_STATES = 4 };

/* A run of one parameter's numbers. Runs go to several threads at once. */
typedef struct {
    int count;
    ag_real *step;                  /* [count]: the clipped gradient, for the rule to replace */
    const ag_real *weight;          /* [count] */
    ag_real *state[NN_MOST_STATES]; /* [count] each: as the last update left them; zeros at first */
    const char *name;               /* of the parameter */
    ag_shape shape;                 /* of the whole parameter */
} nn_update;

typedef struct nn_optimizer nn_optimizer;

typedef struct {
    /* Turns update.step from the gradient into the step, which is then subtracted from the weight.
     */
    void (*rule)(const nn_optimizer *optimizer, nn_update update);
    const char *state[NN_MOST_STATES]; /* a name for each number that it keeps for each weight */
    /* A run must be a whole parameter, as for a matrix's norm. Several threads may call. */
    bool whole_tensors;
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
} nn_optimizer_kind;

#define NN_REGISTER_OPTIMIZER(kind) NN_REGISTER(NN_OPTIMIZERS, kind)

struct nn_optimizer {
    const nn_optimizer_kind *kind;
    const nn_parameters *parameters;
    double rate;     /* the learning rate; change it between steps as you like */
    double max_norm; /* a longer gradient is shortened to this; 0, as at first, for no clipping */
    double weight_decay;    /* each step also shrinks matrices by rate times this; 0 at first */
    ag_precision precision; /* of any products that the rule takes; AG_F32 at first */
    long steps;             /* so far; a rule sees 1 in the first */
    nn_parameters state[NN_MOST_STATES]; /* each has a tensor for each parameter, or is empty */
};

/* Make these once the model has all its parameters. */
nn_optimizer nn_optimizer_new(const nn_optimizer_kind *kind, const nn_parameters *parameters,
                              double rate);
nn_optimizer nn_sgd(const nn_parameters *parameters, double rate);
nn_optimizer nn_adam(const nn_parameters *parameters, double rate);
void nn_optimizer_free(nn_optimizer *optimizer);

/* Clips the gradient, moves the parameters against it, and sets it to zero for the next step.
 * Returns its norm before clipping. If that is a NaN or infinite, the parameters do not move. */
double nn_optimizer_step(nn_optimizer *optimizer);

#endif
