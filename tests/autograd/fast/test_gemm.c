/* The fast products against the plain loops, and those against the definition. */
#include "autograd/fast/loops.h"
#include "autograd/fast/weights.h"
#include "tests/support/tensors.h"

/* With a gap after each row, if `gaps` is set, as in a slice. */
static ag_matrix matrix_in(ag_tensor *storage, int rows, int columns, bool transposed, bool gaps)
{
    if (transposed)
        return ag_matrix_transpose(matrix_in(storage, columns, rows, false, gaps));
    return (ag_matrix){storage->data, rows, columns, columns + (gaps ? 3 : 0), 1};
}

static double at(ag_matrix m, int row, int column)
{
    return m.data[row * m.row_stride + column * m.column_stride];
}

static double worst_error(ag_product p, ag_matrix before)
{
    double worst = 0;
    for (int i = 0; i < p.c.rows; i++)
        for (int j = 0; j < p.c.columns; j++) {
            double sum = p.accumulate ? at(before, i, j) : 0;
            for (int k = 0; k < p.a.columns; k++)
                sum += at(p.a, i, k) * at(p.b, k, j);
            worst = test_worse(worst, fabs(sum - at(p.c, i, j)));
        }
    return worst;
}

/* The largest error over seeded shapes and layouts, with and without packing. */
static double worst_of_many(void (*gemm)(ag_product))
{
    enum { ROOM = 700 * 104 };
    static const int sizes[] = {1, 2, 5, 16, 33, 67, 101};
    ag_random random = {3};
    ag_tensor *weight = ag_parameter("weight", AG_SHAPE(ROOM));
    double worst = 0;
    for (int trial = 0; trial < 90; trial++) {
        int size[3];
        for (int i = 0; i < 3; i++)
            size[i] = sizes[ag_random_below(&random, COUNT(sizes))];
        if (trial % 10 == 0) /* several tiles, or chunks, along one axis */
            size[trial % 3] = 555 + trial;
        int coins = ag_random_below(&random, 256);
        ag_tensor *a = nn_random_variable(AG_SHAPE(ROOM)), *c = nn_random_variable(AG_SHAPE(ROOM));
        ag_fill_uniform(weight, 1);
        ag_product product = {matrix_in(a, size[0], size[1], coins & 1, coins & 2),
                              matrix_in(weight, size[1], size[2], coins & 4, coins & 8),
                              matrix_in(c, size[0], size[2], trial % 5 == 0, coins & 16),
                              coins & 32, coins & 192 ? weight : NULL};
        ag_matrix before = product.c;
        before.data = ag_constant(c->shape, c->data)->data;
        ag_loop_begin();
        gemm(product);
        ag_loop_end();
        worst = test_worse(worst, worst_error(product, before));
        ag_tape_reset();
    }
    ag_parameter_free(weight);
    return worst;
}

TEST(the_plain_loops_compute_the_definition)
{
    ck_assert_double_lt(worst_of_many(ag_gemm_plain), 5e-5);
    ck_assert_double_lt(worst_of_many(ag_gemm_loops), 5e-5);
}

TEST(so_does_the_fast_path_for_every_layout)
{
    ck_assert_double_lt(worst_of_many(ag_gemm), 5e-5);
}
TEST(bf16_rounds_the_inputs_and_is_otherwise_right)
{
    ag_set_precision(AG_BF16);
    double worst = worst_of_many(ag_gemm);
    ck_assert_int_eq(worst > 1e-3, ag_has_fast_bf16());
    ck_assert_double_lt(worst, 0.1);
}

/* A number is off by at most 1 / 65,532 of its line's length, which here is 13 or less. */
TEST(int16_rounds_the_inputs_and_is_otherwise_right)
{
    ag_set_precision(AG_INT16);
    double worst = worst_of_many(ag_gemm);
    ck_assert_int_eq(worst > 1e-4, ag_has_precision(AG_INT16));
    ck_assert_double_lt(worst, 0.01);
}

/* Lines that are alike give the largest sums, and one number alone the largest whole number. */
TEST(int16_overflows_nowhere_and_each_line_keeps_its_own_scale)
{
    enum { SIDE = 70, DEPTH = 1100, ALONE = 3, ZEROS = 4, NOT_A_NUMBER = 5 };
    ag_set_precision(AG_INT16);
    for (int transposed = 0; transposed < 2; transposed++) {
        ag_tensor *x =
            ag_constant(transposed ? AG_SHAPE(DEPTH, SIDE) : AG_SHAPE(SIDE, DEPTH), NULL);
        x = transposed ? ag_transpose(x, 0, 1) : x;
        for (int i = 0; i < SIDE; i++)
            for (int k = 0; k < (i == ALONE ? 1 : i == ZEROS ? 0 : DEPTH); k++)
                x->data[ag_offset(x, i * DEPTH + k)] = pow(-10, i % 21 - 10);
        x->data[ag_offset(x, NOT_A_NUMBER * DEPTH + DEPTH - 1)] = NAN;
        const ag_tensor *fast = ag_matmul(x, ag_transpose(x, 0, 1));
        ag_set_optimizations(false);
        const ag_tensor *plain = ag_matmul(x, ag_transpose(x, 0, 1));
        ag_set_optimizations(true);
        for (int i = 0; i < SIDE * SIDE; i++) {
            const double got = fast->data[i], expected = plain->data[i];
            ck_assert_msg(isnan(expected) ? isnan(got)
                                          : fabs(got - expected) <= 1e-3 * fabs(expected),
                          "row %d, column %d is %g, not %g", i / SIDE, i % SIDE, got, expected);
        }
    }
}

static ag_tensor *looped_product(ag_tensor *x, ag_tensor *weight)
{
    ag_loop_begin();
    ag_enter_step(0);
    ag_tensor *y = ag_matmul(x, weight);
    ag_leave();
    ag_loop_end();
    return y;
}

TEST(a_weight_written_by_hand_takes_effect)
{
    ag_tensor *weight = ag_fill_uniform(ag_parameter("weight", AG_SHAPE(48, 64)), 1);
    ag_tensor *x = nn_random_variable(AG_SHAPE(8, 48));
    x->data[0] = 1;
    double before = ag_value(looped_product(x, weight), 0);
    weight->data[0] += 5;
    ck_assert_double_eq_tol(ag_value(looped_product(x, weight), 0), before + 5, 1e-4);

    ag_freeze(weight, true);
    ck_assert_double_eq_tol(ag_value(ag_matmul(x, weight), 0), before + 5, 1e-4);
    ag_freeze(weight, false);
    weight->data[0] += 5;
    ag_freeze(weight, true);
    ck_assert_double_eq_tol(ag_value(ag_matmul(x, weight), 0), before + 10, 1e-4);
    ag_parameter_free(weight);
}
