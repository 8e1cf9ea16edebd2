/* Dynamic quantization. A weight becomes whole numbers from -127 to 127 times a scale, with a scale
 * for each output. A product does the same to each row of its input as it runs, and multiplies
 * bytes:
 *
 *     y[i][j] = scale_i * scale_j * Σ_k byte_a[i][k] * byte_w[k][j]
 *
 * A back end without int8 kernels would gain nothing from rounding the input. It multiplies the
 * rounded weights as the floats that they are, so there int8 runs just as f32 does. */
#ifndef AUTOGRAD_FAST_INT8_H
#define AUTOGRAD_FAST_INT8_H

#include "autograd/context.h"
#include "autograd/product.h"

enum { AG_INT8_LIMIT = 127 };

/* Rounds a matrix in place and makes it read-only, with a scale for each index along `axis`: 1 for
 * a weight [in, out], and 0 for a table of embeddings. While it stays so, products in which that
 * axis is the output go through int8. Everything else reads the rounded values as usual. */
void ag_quantize(ag_tensor *parameter, int axis);

/* ---- For the engine ---- */

bool ag_is_int8_product(ag_product product);
void ag_gemm_int8_plain(ag_product product); /* the definition, as loops */
int ag_int8_activation_limit(void);
ag_real ag_int8_row_scale(ag_matrix a, int row);

/* ag_quantize for a parameter that is rounded already. It takes over `scales`, from ag_allocate. */
void ag_set_scales(ag_tensor *parameter, int axis, ag_real *scales);

/* The scales of a parameter that is quantized and read-only, and *axis unless that is NULL. For any
 * other parameter, NULL. */
const ag_real *ag_int8_scales(const ag_tensor *parameter, int *axis);

/* The axis to quantize a parameter along, judging by its uses on the tape; or -1 unless it is a
 * matrix that only products and lookups read, all along the same axis. */
int ag_int8_axis(const ag_tensor *parameter);

#endif
