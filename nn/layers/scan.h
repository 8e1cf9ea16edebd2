/* The loop over time. Every recurrence goes through it:
 *
 *     state = initial
 *     for each time:
 *         state, output[time] = function(input[time], fixed, state)
 *
 * At each time it hands over only the sentences that have a token there, and picks those same
 * sentences' rows out of `fixed` and the state, which come in the batch's own order. So a cell
 * never deals with lengths or padding. */
#ifndef NN_LAYERS_SCAN_H
#define NN_LAYERS_SCAN_H

#include "nn/layers/sequences.h"

enum { NN_BUNDLE_SIZE = 16 };

/* A few tensors, each with a row for every sentence. Unused entries are NULL. */
typedef struct {
    ag_tensor *part[NN_BUNDLE_SIZE];
} nn_bundle;

/* Those rows of each tensor. */
nn_bundle nn_bundle_select(nn_bundle bundle, int count, const int rows[]);

typedef struct {
    int time;
    ag_tensor *input; /* this time's rows */
    nn_bundle fixed;  /* the same at every time, such as what attention looks at */
    nn_bundle state;  /* the step function replaces this... */
    nn_bundle output; /* ...and sets this */
} nn_step;

typedef void (*nn_step_function)(const void *layer, nn_step *step);

typedef enum { NN_FORWARD, NN_REVERSE } nn_direction;

typedef struct {
    nn_bundle output; /* all times' outputs, packed like the inputs */
    nn_bundle state;  /* each sentence's last; without a Transformer's cache, which grows */
} nn_scanned;

nn_scanned nn_scan(nn_step_function function, const void *layer, nn_sequences inputs,
                   nn_bundle fixed, nn_bundle initial, nn_direction direction);

#endif
