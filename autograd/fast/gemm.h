/* The fast forms of the product in autograd/product.h. */
#ifndef AUTOGRAD_FAST_GEMM_H
#define AUTOGRAD_FAST_GEMM_H

#include "autograd/context.h"
#include "autograd/product.h"

/* Whether AG_BF16 has any effect on this processor. */
bool ag_has_fast_bf16(void);

/* ---- For the engine ---- */

/* Through the matrix library where it is built in and faster, otherwise through ag_gemm_loops. */
void ag_gemm(ag_product product);

#endif
