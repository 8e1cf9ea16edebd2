#include "autograd/fast/int8.h"

#include <pthread.h>
#include <stdlib.h>
#include <tgmath.h>

#include "autograd/fast/backend.h"
#include "autograd/fast/loops.h"
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"
#include "autograd/fast/weights.h"
#include "autograd/parameter.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

typedef union {
    float number;
    int32_t bits;
} float_bits;

/* The scale that takes the largest of some numbers to `limit`. Without their signs, floats are in
 * the same order as their bits, where a NaN is the largest of all and so is passed on. */
AG_INLINE ag_real scale_for(const ag_real *x, int count, ptrdiff_t stride, int limit)
{
    float_bits largest = {1e-20f};
    int32_t most = largest.bits;
    for (int i = 0; i < count; i++) {
        float_bits size = {x[i * stride]};
        most = (size.bits & INT32_MAX) > most ? size.bits & INT32_MAX : most;
    }
    largest.bits = most;
    return largest.number / limit;
}

void ag_set_scales(ag_tensor *parameter, int axis, ag_real *scales)
{
    ag_parameter_changed(parameter);
    ag_set_read_only(parameter, true);
    *ag_fast_of(parameter) = (struct ag_fast){.scales = scales, .scale_axis = axis};
}

const ag_real *ag_int8_scales(const ag_tensor *parameter, int *axis)
{
    if (!ag_is_read_only(parameter) || !parameter->fast)
        return NULL;
    if (axis)
        *axis = parameter->fast->scale_axis;
    return parameter->fast->scales;
}

void ag_quantize(ag_tensor *parameter, int axis)
{
    if (!ag_is_parameter(parameter) || parameter->shape.rank != 2)
        ag_fail("quantize: needs a parameter that is a matrix");
    axis = ag_axis("quantize", parameter, axis);
    const int outputs = ag_size(parameter, axis), inputs = ag_size(parameter, 1 - axis);
    const ptrdiff_t stride = parameter->stride[1 - axis];
    ag_real *scales = ag_allocate(outputs * sizeof *scales);
    for (int output = 0; output < outputs; output++) {
        ag_real *weights = parameter->data + output * parameter->stride[axis];
        ag_real scale = scales[output] = scale_for(weights, inputs, stride, AG_INT8_LIMIT);
        for (int i = 0; i < inputs; i++)
            weights[i * stride] = scale * rint(weights[i * stride] / scale);
    }
    ag_set_scales(parameter, axis, scales);
}

/* The axis of the parameter that becomes y's output, if y is a product or a lookup; else -1. */
static int axis_of_use(const ag_tensor *y, int input)
{
    const ag_tensor *x = y->inputs[input];
    if (x->shape.rank != 2 || ag_count(x) != ag_count(x->base))
        return -1;
    if (strcmp(y->op->name, "gather") == 0 && input == 0 && x == x->base)
        return 0;
    if (strcmp(y->op->name, "matmul") == 0 && input == 1)
        return x->stride[1] == 1; /* 0 through a transpose */
    return -1;
}

int ag_int8_axis(const ag_tensor *parameter)
{
    enum { NARROWEST = 8 }; /* below this, the scales would take as much room as is saved */
    const ag_shape shape = parameter->shape;
    if (shape.rank != 2 || shape.size[0] < NARROWEST || shape.size[1] < NARROWEST)
        return -1;
    int axis = -1;
    for (const ag_tensor *y = ag_tape_first(); y; y = y->next)
        for (int i = 0; y->base == y && i < y->input_count; i++)
            if (y->inputs[i]->base == parameter) {
                int use = axis_of_use(y, i);
                if (use < 0 || (axis >= 0 && use != axis))
                    return -1;
                axis = use;
            }
    return axis;
}

bool ag_is_int8_product(ag_product product)
{
    const ag_tensor *weight = product.weight;
    int axis = 0;
    return weight && ag_int8_scales(weight, &axis) && !product.accumulate &&
           product.b.data == weight->data && product.b.columns == ag_size(weight, axis) &&
           product.b.column_stride == weight->stride[axis] && ag_has_kernels(AG_FORMAT_INT8);
}

static int activation_limit;

/* A kernel multiplies unsigned bytes by signed ones, so activations are shifted up. Without the
 * instructions called VNNI, it adds two such products in 16 bits, which 2 * 255 * 127 overflows;
 * with 7 bits they fit. An old library may not use VNNI where the processor has it, so we try. */
static void try_the_largest_bytes(void)
{
    enum { WORDS = 16, DEPTH = 4 * WORDS, WIDEST = 64 };
    ag_word a[WORDS], b[WORDS * WIDEST];
    int32_t sums[WIDEST];
    memset(a, 255, sizeof a);
    memset(b, AG_INT8_LIMIT, sizeof b);
    ag_backend.kernel(AG_FORMAT_INT8, 1, DEPTH, WIDEST, a, b, sums);
    activation_limit = sums[0] == DEPTH * 255 * AG_INT8_LIMIT ? AG_INT8_LIMIT : AG_INT8_LIMIT / 2;
}

int ag_int8_activation_limit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_the_largest_bytes);
    return activation_limit;
}

AG_VECTORIZED static ag_real scale_for_dense(const ag_real *x, int count, int limit)
{
    return scale_for(x, count, 1, limit);
}

ag_real ag_int8_row_scale(ag_matrix a, int row)
{
    const ag_real *x = a.data + row * a.row_stride;
    const int limit = ag_int8_activation_limit();
    return a.column_stride == 1 ? scale_for_dense(x, a.columns, limit)
                                : scale_for(x, a.columns, a.column_stride, limit);
}

/* b already holds bytes times scales, so rounding a in the same way leaves an ordinary product. */
void ag_gemm_int8_plain(ag_product product)
{
    const ag_matrix a = product.a;
    ag_real *rounded = ag_allocate(sizeof *rounded * a.rows * a.columns);
    for (int i = 0; i < a.rows; i++) {
        ag_real scale = ag_int8_row_scale(a, i);
        for (int k = 0; k < a.columns; k++)
            rounded[(size_t)i * a.columns + k] =
                scale * rint(a.data[i * a.row_stride + k * a.column_stride] / scale);
    }
    product.a = (ag_matrix){rounded, a.rows, a.columns, a.columns, 1};
    ag_gemm_loops(product);
    free(rounded);
}
