/* Lets another function stand in for nn_scan. */
#ifndef NN_LAYERS_SCAN_REPLACEMENT_H
#define NN_LAYERS_SCAN_REPLACEMENT_H

#include "nn/layers/scan.h"

/* For export, which must see a loop as a loop: on this thread nn_scan calls `replacement` instead,
 * until that is set to NULL. */
typedef nn_scanned (*nn_scan_function)(nn_step_function function, const void *layer,
                                       nn_sequences inputs, nn_bundle fixed, nn_bundle initial,
                                       nn_direction direction);
void nn_set_scan_function(nn_scan_function replacement);

#endif
