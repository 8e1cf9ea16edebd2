/* What the batteries of encoders and of whole models share. */
#ifndef NN_BATTERY_MODEL_H
#define NN_BATTERY_MODEL_H

#include "nn/battery/general.h"

/* A small model with two layers, attention and dropout, in widths that suit those settings. */
nn_model_config nn_small_config(const nn_part_setting settings[]);

/* nn_check_model, for a report that is under way. */
bool nn_check_as_model(nn_report *report, const nn_model_kind *kind, nn_model_config config);

/* The logits of such a model for a small batch: the outcome by which settings are checked. */
ag_tensor *nn_model_outcome(const nn_model_kind *kind, nn_model_config config);

#endif
