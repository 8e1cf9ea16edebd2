/* Packed copies of weights. A read-only parameter keeps its own. Any other's lasts only for the
 * current loop (see ag_loop_begin), so that a weight written by hand takes effect. */
#ifndef AUTOGRAD_FAST_WEIGHTS_H
#define AUTOGRAD_FAST_WEIGHTS_H

#include "autograd/fast/packing.h"

/* What a parameter's `fast` points to, if it is read-only or quantized. */
struct ag_fast {
    struct ag_packed *packed;
    ag_real *scales; /* if it is quantized, along scale_axis: see int8.h */
    int scale_axis;
};
struct ag_fast *ag_fast_of(ag_tensor *parameter);
void ag_fast_free(ag_tensor *parameter);

/* Brackets a loop that reuses weights in its time steps, and does not write to them. Inside,
 * products pack each weight once. Loops nest. */
void ag_loop_begin(void);
void ag_loop_end(void);

/* For the product y = a b: the parameter that b lies in, if it is multiplied again and again. */
ag_tensor *ag_weight_to_pack(const ag_tensor *y);

/* The packed copy of product.b, which lies in product.weight. If there is none yet, it is `bytes`
 * long and fill(job, copy) writes it. */
const ag_word *ag_packed_weight(const ag_product *product, ag_format format, size_t bytes,
                                void (*fill)(void *job, ag_word *copy), void *job);

/* Frees a parameter's own copies. */
void ag_forget_packed(ag_tensor *parameter);

#endif
