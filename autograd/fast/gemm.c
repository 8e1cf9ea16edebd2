#include "autograd/fast/gemm.h"

#include "autograd/fast/backend.h"
#include "autograd/fast/int8.h"
#include "autograd/fast/kernel.h"
#include "autograd/fast/loops.h"
#include "autograd/fast/tiles.h"

bool ag_has_precision(ag_precision precision)
{
    const ag_format format = (ag_format)precision;
    return precision == AG_F32 || ag_has_kernels(format) || ag_uses_own_kernel(format);
}

const char *ag_products_by(ag_format format, const char **instructions)
{
    const bool own = ag_uses_own_kernel(format);
    *instructions = own ? "AVX2" : ag_backend.abilities(format).instructions;
    return own ? "Gradus's kernel" : ag_backend.name();
}

bool ag_has_fast_bf16(void)
{
    return ag_has_precision(AG_BF16);
}

/* Rounding to int16 takes two passes over each operand, which a small product does not repay. */
static ag_format format_for(ag_product p)
{
    const ag_precision wanted = ag_get_context().precision;
    const bool small = p.b.rows < 64 || p.b.columns < 64 || (p.c.rows < 32 && !p.weight);
    return !ag_has_precision(wanted) || (wanted == AG_INT16 && small) ? AG_FORMAT_F32
                                                                      : (ag_format)wanted;
}

static bool suits_blas(ag_product p)
{
    return ag_blas_stride(p.a) && ag_blas_stride(p.b) && ag_blas_stride(p.c) &&
           p.c.column_stride == 1;
}

/* Returns false if plain loops would do as well. */
static bool through_kernel(ag_product p)
{
    const size_t size = (size_t)p.c.rows * p.b.rows * p.b.columns;
    if (size < 4096 || p.c.columns == 1 || p.a.columns == 1)
        return false;
    /* Packing b pays if many rows will meet it, in this product or in later ones. */
    const bool large =
        ag_uses_own_kernel(AG_FORMAT_F32) ? p.c.rows >= 3 : p.c.rows >= 8 && size >= 1 << 18;
    if ((p.weight || large) && ag_gemm_tiled(p, format_for(p)))
        return true;
    if (!ag_backend.multiply || (p.c.rows == 1 && !p.weight) || !suits_blas(p))
        return false;
    ag_backend.multiply(p);
    return true;
}

void ag_gemm(ag_product product)
{
    if (ag_is_int8_product(product)) {
        if (!ag_get_optimizations() || !ag_gemm_tiled(product, AG_FORMAT_INT8))
            ag_gemm_int8_plain(product);
        return;
    }
    if (!ag_get_optimizations()) {
        ag_gemm_plain(product);
        return;
    }
    /* (a b)ᵀ = bᵀ aᵀ: turn the product if the rows of c, or of a one-column a, are scattered. */
    if (product.c.columns == 1 ? product.a.column_stride != 1 : product.c.column_stride != 1)
        product = (ag_product){ag_matrix_transpose(product.b), ag_matrix_transpose(product.a),
                               ag_matrix_transpose(product.c), product.accumulate, NULL};
    if (!through_kernel(product))
        ag_gemm_loops(product);
}
