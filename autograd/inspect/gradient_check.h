/* The gradient check: is every backward on this tape the derivative of its forward? */
#ifndef AUTOGRAD_INSPECT_GRADIENT_CHECK_H
#define AUTOGRAD_INSPECT_GRADIENT_CHECK_H

#include "autograd/tensor.h"

typedef enum {
    AG_CORRECT,
    AG_NO_GRADIENT, /* backward leaves it at zero, or the op has no backward */
    AG_WRONG_SIGN,
    AG_CONSTANT_FACTOR,
    AG_OVERWRITTEN, /* = where += was meant */
    AG_UPSTREAM_IGNORED,
    AG_BROADCAST_NOT_SUMMED,
    AG_TAKEN_AT_INPUT,  /* it would be right with the output in the input's place */
    AG_TAKEN_AT_OUTPUT, /* and the reverse */
    AG_NOT_FINITE,
    AG_WRONG_DERIVATIVE,
    AG_WRONG_TOGETHER, /* each op is right alone, but not the whole */
    AG_LEFT_THE_TAPE,  /* part of the computation was done where backward cannot see it */
    AG_WRONG_WHEN_FAST /* the backward that trains differs from the textbook's */
} ag_cause;

typedef struct {
    bool ok;
    ag_cause cause;
    const char *op, *path; /* the first op at fault, and its layer */
    int input;
    size_t index;             /* of the element within that input */
    double claimed, measured; /* by backward, and by finite differences */
    int checked;              /* how many derivatives were compared... */
    int kinks, roundings;     /* ...and how many of them differed for these harmless reasons */
    char message[640];        /* all of that as a sentence */
    const char *detached;     /* the layer of an ag_detach that holds back some gradient, or NULL */
} ag_verdict;

/* Checks each op that leads to y on its own, at the values that it had, and then y as a whole
 * against every parameter and variable. y can have any shape. Of a tensor with more than 256
 * elements, a sample is checked. The double build (REAL=double) sees much smaller errors.
 *
 * It replays the tape, and so cannot see a value that left it; ag_check_function can. Values and
 * gradients stay as they were. */
ag_verdict ag_check_gradients(ag_tensor *y);

/* Computes a tensor from ops. Given the same numbers, it must do the same again. */
typedef ag_tensor *(*ag_function)(const void *data);

/* The check that cannot be fooled: it nudges each input and calls f again. The inputs are the
 * parameters and earlier variables that f's ops use, and those in more[count], which may be empty.
 * Where backward is wrong, it names the op, or the value that left the tape. What passes through
 * ag_detach is held still, as that is meant.
 *
 * It checks backward both as the textbook has it and as it trains, in the current mode. The
 * parameters stay as they were, and other gradients are cleared. */
ag_verdict ag_check_function(ag_function f, const void *data, int count, ag_tensor *const more[]);

/* ---- For the engine ---- */

/* The quick part of ag_check_gradients: a few elements of each op. */
ag_verdict ag_spot_check_ops(ag_tensor *y);

#endif
