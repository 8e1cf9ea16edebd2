/* The tensors that a result was computed from. */
#ifndef AUTOGRAD_INSPECT_ANCESTORS_H
#define AUTOGRAD_INSPECT_ANCESTORS_H

#include "autograd/tensor.h"

/* Lives as long as the tape's tensors. */
typedef struct {
    ag_tensor **items; /* [count]: the result itself, and then its ancestors, parameters included */
    int count;
    const ag_tensor **slots; /* [slot_count]: the same as a hash table */
    size_t slot_count;
} ag_ancestors;

ag_ancestors ag_ancestors_of(ag_tensor *y);
bool ag_is_among(const ag_ancestors *ancestors, const ag_tensor *x);

#endif
