/* A model in int8 (see autograd/fast/int8.h). No layer has code for it: the tape shows which
 * weights go into products and lookups, and which way round. */
#ifndef NN_MODELS_QUANTIZE_H
#define NN_MODELS_QUANTIZE_H

#include "nn/models/model.h"

/* Rounds those weights, and makes all read-only. A model file then stores them as bytes. */
void nn_model_quantize(const nn_model *model);

bool nn_model_is_quantized(const nn_model *model);

#endif
