/* Refusing a model that is too large to train, before the system has to kill the program. */
#ifndef NN_TRANSLATOR_MEMORY_H
#define NN_TRANSLATOR_MEMORY_H

#include "nn/layers/parameters.h"
#include "nn/translator/settings.h"

/* How many weights fill the memory, each with its gradient and the optimizer's state. */
size_t nn_most_weights(const nn_settings *settings);

/* An NN_ERROR_DATA if there are that many. */
bool nn_check_weights_fit(const nn_settings *settings, const nn_parameters *parameters,
                          GError **error);

/* The bytes that those leave for the tape. */
double nn_room_for_tape(const nn_settings *settings, const nn_parameters *parameters);

#endif
