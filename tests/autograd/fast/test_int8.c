#include "autograd/fast/backend.h"
#include "tests/support/tensors.h"

static ag_tensor *random_weight(int rows, int columns)
{
    return ag_fill_uniform(ag_parameter("weight", AG_SHAPE(rows, columns)), 1);
}

static double relative_error(const ag_tensor *x, const ag_tensor *expected)
{
    double error = 0, size = 0;
    for (size_t i = 0; i < ag_count(x); i++) {
        error += pow(ag_value(x, i) - ag_value(expected, i), 2);
        size += pow(ag_value(expected, i), 2);
    }
    return sqrt(error / size);
}

TEST(each_output_gets_a_scale_of_its_own)
{
    ag_tensor *weight = ag_parameter("weight", AG_SHAPE(2, 3));
    memcpy(weight->data, (ag_real[]){127, 1.27, 0, 50.4, -0.506, 0}, 6 * sizeof(ag_real));
    ag_quantize(weight, 1);
    assert_values(weight, "a column is rounded to 1/127 of its largest number", 127, 1.27, 0, 50,
                  -0.51, 0);
    ag_parameter_free(weight);
}

TEST(the_kernels_compute_the_definition_which_is_near_the_float_product)
{
    const int shapes[][3] = {{1, 9, 8}, {3, 67, 130}, {37, 130, 67}, {101, 33, 400}};
    for (int trial = 0; trial < 2 * COUNT(shapes); trial++) {
        const int *shape = shapes[trial / 2], transposed = trial % 2;
        ag_tensor *weight = random_weight(shape[1 + transposed], shape[2 - transposed]);
        ag_tensor *x = nn_random_variable(AG_SHAPE(shape[0], shape[1]));
        ag_tensor *b = transposed ? ag_transpose(weight, 0, 1) : weight;
        ag_tensor *exact = ag_matmul(x, b);
        ck_assert_int_eq(ag_int8_axis(weight), !transposed);
        ag_quantize(weight, !transposed);
        ag_tensor *fast = ag_matmul(x, b);
        ag_set_optimizations(false);
        ck_assert_double_lt(relative_error(fast, ag_matmul(x, b)), 1e-5);
        ag_set_optimizations(true);
        ck_assert_double_lt(relative_error(fast, exact), 0.02);
        ck_assert_double_gt(relative_error(fast, exact), 1e-4);
        ag_tape_reset();
        ag_parameter_free(weight);
    }
}

/* Rounding the input as well would cost time, and could only lose accuracy. */
TEST(without_kernels_it_is_the_float_product_of_the_rounded_weights)
{
    ag_tensor *weight = random_weight(67, 130), *x = nn_random_variable(AG_SHAPE(9, 67));
    ag_quantize(weight, 1);
    ag_tensor *as_floats = ag_matmul(x, ag_constant(weight->shape, weight->data));
    ck_assert_int_eq(relative_error(ag_matmul(x, weight), as_floats) > 1e-5,
                     ag_has_kernels(AG_FORMAT_INT8));
    ag_parameter_free(weight);
}

/* `make portability` also runs this with oneDNN held to AVX2, where such sums saturate. */
TEST(the_largest_bytes_do_not_overflow)
{
    ag_tensor *weight = ag_parameter("weight", AG_SHAPE(256, 64));
    for (size_t i = 0; i < ag_count(weight); i++)
        weight->data[i] = i % 2 ? -1 : 1;
    ag_quantize(weight, 1);
    ag_tensor *ones = ag_add(ag_constant(AG_SHAPE(4, 256), NULL), ag_scalar(1));
    ag_tensor *y = ag_matmul(ones, weight);
    for (size_t i = 0; i < ag_count(y); i++)
        ck_assert_double_eq_tol(ag_value(y, i), i % 2 ? -256 : 256, 1e-2);
    ag_parameter_free(weight);
}

TEST(a_row_is_the_same_alone_and_beside_a_much_larger_one)
{
    ag_tensor *weight = random_weight(40, 24);
    ag_quantize(weight, 1);
    ag_tensor *row = nn_random_variable(AG_SHAPE(1, 40));
    ag_tensor *both = ag_matmul(ag_concat(row, ag_scale(row, 1000), 0), weight);
    assert_same(ag_matmul(row, weight), ag_slice(both, 0, 0, 1), "scales must be per row");
    ag_parameter_free(weight);
}

TEST(a_nan_comes_through)
{
    ag_tensor *weight = random_weight(40, 24), *x = nn_random_variable(AG_SHAPE(2, 40));
    ag_quantize(weight, 1);
    x->data[7] = NAN;
    ck_assert(isnan(ag_value(ag_matmul(x, weight), 0)));
    ck_assert(isfinite(ag_value(ag_matmul(x, weight), 24)));
    ag_parameter_free(weight);
}

TEST(a_weight_written_while_thawed_is_rounded_again)
{
    ag_tensor *weight = random_weight(16, 16), *x = ag_constant(AG_SHAPE(1, 16), NULL);
    x->data[0] = 1;
    ag_quantize(weight, 1);
    ag_matmul(x, weight);
    ag_freeze(weight, false);
    weight->data[0] = 500;
    ag_freeze(weight, true);
    ck_assert_double_eq_tol(ag_value(ag_matmul(x, weight), 0), 500, 1e-2);
    ag_parameter_free(weight);
}

TEST(only_what_products_and_lookups_read_along_one_axis_is_quantized)
{
    ag_tensor *table = random_weight(12, 8);
    ck_assert_int_eq(ag_int8_axis(table), -1);
    ag_tensor *rows = ag_gather(table, IDS(1, 2));
    ag_matmul(rows, ag_transpose(table, 0, 1));
    ck_assert_int_eq(ag_int8_axis(table), 0);
    ag_tanh(table);
    ck_assert_int_eq(ag_int8_axis(table), -1);
    ag_parameter_free(table);
}
