#include <stdlib.h>

#include "autograd/fast/backend.h"
#include "autograd/fast/backends/onednn_names.h"
#include "autograd/fast/kernel.h"
#include "tests/support/tensors.h"

/* `make portability` says what each of its builds should use, so that none can pass by falling
 * back to slow loops. $EXPECT_BACKEND is the start of the name, and $EXPECT_KERNELS lists formats.
 */
TEST(the_build_has_the_back_end_and_the_kernels_that_it_should)
{
    const char *name = getenv("EXPECT_BACKEND"), *kernels = getenv("EXPECT_KERNELS");
    ck_assert_ptr_nonnull(ag_backend.abilities(AG_FORMAT_F32).instructions);
    ck_assert_msg(!name || strncmp(ag_backend.name(), name, strlen(name)) == 0, "this is %s",
                  ag_backend.name());
    for (ag_format format = 0; kernels && format < AG_FORMATS; format++)
        ck_assert_msg(!strstr(kernels, ag_format_name(format)) || ag_has_kernels(format) ||
                          ag_uses_own_kernel(format),
                      "no %s kernel", ag_format_name(format));
}

/* Few machines have AMX, so the names that oneDNN gives there are tested here. */
TEST(onednn_s_fast_kernels_are_known_by_their_names_in_every_version)
{
    const struct {
        const char *name;
        int width;
        const char *expected;
    } cases[] = {{"brg:avx512_core", 64, "AVX-512"},
                 {"brg_matmul:avx512_core_bf16", 64, "AVX-512"},
                 {"brg:avx512_core_amx_bf16", 64, "AMX"},
                 {"brg_matmul:avx10_1_512_amx", 64, "AMX"},
                 {"brg_matmul:avx10_1_512", 64, "AVX-512"},
                 {"jit_1x1:avx512_common", 16, "AVX-512"},
                 {"jit_1x1:avx2", 8, "AVX2"},
                 {"brg_matmul:avx2", 64, "slow"},
                 {"gemm:jit:bf16", 64, "slow"},
                 {"jit:avx512_core", 16, "slow"},
                 {"ref:any", 8, "slow"},
                 {"", 8, "slow"}};
    for (int i = 0; i < COUNT(cases); i++) {
        const char *instructions = ag_onednn_instructions(cases[i].name, cases[i].width);
        ck_assert_str_eq(instructions ? instructions : "slow", cases[i].expected);
    }
}

/* 17 rows or columns leave one thread a single one, which goes to another function of BLAS. */
TEST(threads_share_out_a_product_of_any_layout)
{
    const int shapes[][3] = {{17, 9000, 9}, {9, 9000, 17}, {1, 900, 333}, {333, 200, 45}};
    const int before = ag_set_threads(3), threads = ag_get_threads();
    for (int trial = 0; trial < 4 * COUNT(shapes); trial++) {
        const int rows = shapes[trial / 4][0], depth = shapes[trial / 4][1],
                  columns = shapes[trial / 4][2];
        ag_tensor *weight = ag_fill_uniform(ag_parameter("weight", AG_SHAPE(depth * columns)), 1);
        ag_real *a = nn_random_variable(AG_SHAPE(rows * depth))->data;
        ag_real *fast = ag_constant(AG_SHAPE(rows * columns), NULL)->data;
        ag_real *plain = ag_constant(AG_SHAPE(rows * columns), NULL)->data;
        ag_product product = {
            {a, rows, depth, trial & 1 ? 1 : depth, trial & 1 ? rows : 1},
            {weight->data, depth, columns, trial & 2 ? 1 : columns, trial & 2 ? depth : 1},
            {fast, rows, columns, columns, 1},
            true,
            weight};
        ag_gemm(product);
        product.c.data = plain;
        ag_gemm_plain(product);
        for (int i = 0; i < rows * columns; i++)
            ck_assert_double_eq_tol(fast[i], plain[i], 1e-3);
        ag_tape_reset();
        ag_parameter_free(weight);
    }
    ck_assert_int_eq(ag_get_threads(), threads); /* OpenBLAS must not have changed it */
    ag_set_threads(before);
}
