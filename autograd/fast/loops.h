/* The product as loops with vector instructions and threads, for small matrices. */
#ifndef AUTOGRAD_FAST_LOOPS_H
#define AUTOGRAD_FAST_LOOPS_H

#include "autograd/product.h"

void ag_gemm_loops(ag_product product);

#endif
