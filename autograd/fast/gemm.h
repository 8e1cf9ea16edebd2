/* The fast forms of the product in autograd/product.h. */
#ifndef AUTOGRAD_FAST_GEMM_H
#define AUTOGRAD_FAST_GEMM_H

#include "autograd/fast/format.h"
#include "autograd/product.h"

/* Whether this processor is fast in that precision. If not, asking for it has no effect. */
bool ag_has_precision(ag_precision precision);
bool ag_has_fast_bf16(void); /* ag_has_precision(AG_BF16) */

/* ---- For the engine ---- */

/* What does large products in that format, and with which instructions (NULL if nothing does). */
const char *ag_products_by(ag_format format, const char **instructions);

/* Through a kernel where there is one and it is faster, otherwise through ag_gemm_loops. */
void ag_gemm(ag_product product);

#endif
