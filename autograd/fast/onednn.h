/* The matrix library, oneDNN 2.6 or 3.x. A build without it gets functions that decline. */
#ifndef AUTOGRAD_FAST_ONEDNN_H
#define AUTOGRAD_FAST_ONEDNN_H

#include "autograd/fast/packing.h"

/* How oneDNN's kernels for a format want b laid out on this processor. Without such a kernel the
 * width is 0. */
ag_panels ag_onednn_panels(ag_format format);

/* c = a b on the calling thread alone. a is dense [rows, depth], b is in panels, and c is dense
 * [rows, columns]: floats, or for AG_FORMAT_INT8 32-bit integers. The first call for a shape
 * compiles a kernel, which takes about a millisecond. */
void ag_onednn_kernel(ag_format format, int rows, int depth, int columns, const ag_word *a,
                      const ag_word *b, void *c);

/* A float product with nothing prepared. Returns false if oneDNN cannot do it. */
bool ag_onednn_sgemm(ag_product product);

/* Whether the processor sums 8-bit products in 32 bits (VNNI). Others sum each pair in 16. */
bool ag_onednn_has_vnni(void);

#endif
