/* Puts this folder behind the engine's seam. */
#include "autograd/accelerator.h"

#include "autograd/context.h"
#include "autograd/fast/deferred.h"
#include "autograd/fast/gemm.h"
#include "autograd/fast/int8.h"
#include "autograd/fast/lean.h"
#include "autograd/fast/parallel.h"
#include "autograd/fast/weights.h"
#include "autograd/observer.h"
#include "autograd/parameter.h"

/* Of the three products of y = a b, only db += aᵀ dy does not have b on its right. */
static bool is_gradient_of_b(const ag_products *products)
{
    return products->b.tensor == products->y;
}

static void multiply_range(void *job, int begin, int end)
{
    const ag_products *products = job;
    for (int i = begin; i < end; i++) {
        ag_product product = ag_product_of(products, i);
        product.weight = is_gradient_of_b(products) ? NULL : ag_weight_to_pack(products->y);
        ag_gemm(product);
    }
}

static void multiply(ag_products *products)
{
    ag_tensor *y = products->y;
    if (is_gradient_of_b(products) && ag_defer(y))
        return;
    size_t cost = ag_count(y) / products->count * ag_size(y->inputs[0], -1);
    ag_parallel(products->count, cost, multiply_range, products);
}

/* Whoever watches the gradients must see each one whole, in its turn. */
static bool may_take_short_cuts(void)
{
    return ag_get_optimizations() && !ag_gradients_are_observed();
}

static void begin_backward(void)
{
    ag_loop_begin();
    if (may_take_short_cuts())
        ag_deferring_begin();
    if (may_take_short_cuts() && ag_get_context().lean)
        ag_lean_begin();
}

static void end_backward(void)
{
    ag_deferring_end();
    if (may_take_short_cuts() && ag_get_context().lean)
        ag_lean_end();
    ag_loop_end();
}

static void forget(ag_tensor *parameter, bool the_same)
{
    ag_forget_packed(parameter);
    if (!the_same)
        ag_fast_free(parameter);
    if (!ag_is_read_only(parameter))
        return;
    struct ag_fast *fast = ag_fast_of(parameter); /* now, before threads share the parameter */
    if (fast->scales)
        ag_quantize(parameter, fast->scale_axis); /* it may have been written to by hand */
}

[[gnu::constructor]] static void install(void)
{
    static const ag_accelerator_table table = {.multiply = multiply,
                                               .begin_tape = ag_prepare_threads,
                                               .begin_backward = begin_backward,
                                               .end_backward = end_backward,
                                               .forget = forget};
    ag_accelerator = &table;
}
