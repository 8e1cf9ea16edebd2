#include "autograd/accelerator.h"

static void multiply_plainly(ag_products *products)
{
    for (int i = 0; i < products->count; i++)
        ag_gemm_plain(ag_product_of(products, i));
}

static void do_nothing(void)
{
}

static void forget_nothing(ag_tensor *parameter, bool the_same)
{
    (void)parameter, (void)the_same;
}

const ag_accelerator_table ag_no_accelerator = {.multiply = multiply_plainly,
                                                .begin_tape = do_nothing,
                                                .begin_backward = do_nothing,
                                                .end_backward = do_nothing,
                                                .forget = forget_nothing};

const ag_accelerator_table *ag_accelerator = &ag_no_accelerator;

static int count_matrices(const ag_tensor *x)
{
    int count = 1;
    for (int axis = 0; axis < x->shape.rank - 2; axis++)
        count *= x->shape.size[axis];
    return count;
}

void ag_set_product(ag_tensor *y, ag_matrices c, ag_matrices a, ag_matrices b)
{
    ag_accelerator->multiply(&(ag_products){y, c, a, b, false, count_matrices(y)});
}

void ag_add_product(ag_tensor *y, ag_matrices c, ag_matrices a, ag_matrices b)
{
    ag_accelerator->multiply(&(ag_products){y, c, a, b, true, count_matrices(y)});
}
