/* The checks that hold for any computation, which the batteries of all kinds share. */
#ifndef NN_BATTERY_GENERAL_H
#define NN_BATTERY_GENERAL_H

#include <math.h>

#include "autograd/inspect/inspect.h"
#include "nn/battery/compare.h"
#include "nn/battery/report.h"

/* Something to check: f(data), which reads `input` and the parameters. Either may be NULL. */
typedef struct {
    ag_function f;
    const void *data;
    ag_tensor *input;
    const nn_parameters *parameters;
} nn_computation;

/* Forward and backward make no NaN or infinity. `when` begins the message. */
bool nn_check_finite(nn_report *report, nn_computation computation, const char *when);

/* The same with the input multiplied by a large number. */
bool nn_check_large_inputs(nn_report *report, nn_computation computation);

/* In training mode: the gradients are right, every result is used, and no activation is flat. */
bool nn_check_tape(nn_report *report, nn_computation computation);

/* Every parameter has an effect, and can learn from where it starts. */
bool nn_check_parameters(nn_report *report, nn_computation computation);

/* Evaluation repeats, and is what training gives on average. */
bool nn_check_modes(nn_report *report, nn_computation computation);

/* ". Look at ...", if the tape has an op that often mixes up sentences or positions; or "". */
nn_place_text nn_hint_at_mixing(void);

/* nn_check_layer, for a report that is under way. It leaves the parameters to the caller. */
bool nn_check_as_layer(nn_report *report, nn_layer_test test);
bool nn_check_layer_parameters(nn_report *report, nn_layer_test test);

/* Each of a kind's settings changes outcome(kind), which builds and runs the part. */
#define NN_CHECK_SETTINGS(report, kind, outcome) \
    nn_check_settings(report, kind, sizeof *(kind), (kind)->settings, outcome)
bool nn_check_settings(nn_report *report, const void *kind, size_t size,
                       const nn_part_setting settings[], ag_tensor *(*outcome)(const void *kind));

/* A width that the part's whole settings divide, in case one is a number of heads or groups. */
int nn_width_to_suit(const nn_part_setting settings[], int least);

#endif
