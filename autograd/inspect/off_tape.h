/* Finding a value that left the tape. Backward sees only what ops did, so numbers that were copied,
 * read or written by hand take their share of the gradient with them. */
#ifndef AUTOGRAD_INSPECT_OFF_TAPE_H
#define AUTOGRAD_INSPECT_OFF_TAPE_H

#include <stdio.h>

#include "autograd/tensor.h"

bool ag_is_detach(const ag_tensor *x);

/* The tape holds two runs of the same code: from `first` to `last`, and after it one in which
 * `input` was nudged. Returns the first tensor that moved in a way that backward cannot follow, and
 * writes how. Returns NULL if there is none. */
const ag_tensor *ag_find_off_tape(FILE *out, ag_tensor *first, ag_tensor *last,
                                  const ag_tensor *input);

#endif
