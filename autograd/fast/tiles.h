/* A large product, cut into tiles that stay in a core's cache while a kernel works on them. */
#ifndef AUTOGRAD_FAST_TILES_H
#define AUTOGRAD_FAST_TILES_H

#include "autograd/fast/packing.h"

/* Returns false if there is no kernel for the format, or the operands' strides do not suit it. */
bool ag_gemm_tiled(ag_product product, ag_format format);

#endif
