/* The loop over time. Every recurrence goes through it, so a cell never deals with lengths,
 * direction or padding: at each step it is handed only the sentences that have a token there. */
#ifndef NN_LAYERS_SCAN_H
#define NN_LAYERS_SCAN_H

#include "nn/layers/sequences.h"

enum { NN_BUNDLE_SIZE = 16 };

/* Tensors whose first axis is the batch. Unused parts are NULL. */
typedef struct {
    ag_tensor *part[NN_BUNDLE_SIZE];
} nn_bundle;

/* Those rows of every part. */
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
    nn_bundle output; /* each part packed like the inputs */
    nn_bundle state;  /* each sentence's, after its own last step; NULL for a part that grows */
} nn_scanned;

nn_scanned nn_scan(nn_step_function function, const void *layer, nn_sequences inputs,
                   nn_bundle fixed, nn_bundle initial, nn_direction direction);

/* ---- For the engine ---- */

/* For export, which must see a loop as a loop: on this thread nn_scan calls `replacement` instead,
 * until that is set to NULL. */
typedef nn_scanned (*nn_scan_function)(nn_step_function function, const void *layer,
                                       nn_sequences inputs, nn_bundle fixed, nn_bundle initial,
                                       nn_direction direction);
void nn_set_scan_function(nn_scan_function replacement);

#endif
