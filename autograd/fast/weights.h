/* Packed copies of weights. A frozen parameter keeps its own. Any other's lasts only for the
 * current loop (see ag_loop_begin), so that a weight written by hand takes effect. */
#ifndef AUTOGRAD_FAST_WEIGHTS_H
#define AUTOGRAD_FAST_WEIGHTS_H

#include "autograd/fast/packing.h"

/* The packed copy of product.b, which lies in product.weight. If there is none yet, it is `bytes`
 * long and fill(job, copy) writes it. */
const ag_word *ag_packed_weight(const ag_product *product, ag_format format, size_t bytes,
                                void (*fill)(void *job, ag_word *copy), void *job);

/* Frees a parameter's own copies. */
void ag_forget_packed(ag_tensor *parameter);

#endif
