/* Making and comparing tensors in tests. */
#ifndef TESTS_SUPPORT_TENSORS_H
#define TESTS_SUPPORT_TENSORS_H

#include <math.h>
#include <string.h>

#include "nn/battery/compare.h"
#include "nn/core.h"
#include "tests/support/test.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* VARIABLE(AG_SHAPE(2), 3, 4) is a variable that holds 3 and 4. */
#define VARIABLE(shape, ...) ag_variable(shape, (ag_real[]){__VA_ARGS__})
#define IDS(...) ag_ids(COUNT(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})
#define SENTENCE(...) ((nn_sentence){(int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__}))})

/* The larger of two errors. Unlike fmax, it keeps a NaN. */
static inline double test_worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

/* NULL if x holds those numbers to four places; otherwise a description of the difference. */
const char *test_mismatch(const ag_tensor *x, ag_numbers which, const double expected[], int count);

/* `remark` says what it means if x does not hold the listed numbers. */
#define assert_numbers(x, which, remark, ...)                                         \
    do {                                                                              \
        const double expected_[] = {__VA_ARGS__};                                     \
        const char *mismatch_ = test_mismatch(x, which, expected_, COUNT(expected_)); \
        ck_assert_msg(!mismatch_, "%s (%s)", remark, mismatch_);                      \
    } while (0)
#define assert_values(x, remark, ...) assert_numbers(x, AG_VALUES, remark, __VA_ARGS__)
#define assert_gradient(x, remark, ...) assert_numbers(x, AG_GRADIENTS, remark, __VA_ARGS__)

#define assert_same(a, b, remark) ck_assert_msg(nn_same_values(a, b), "%s", remark)

#define assert_gradients_check(y)                           \
    do {                                                    \
        ag_verdict verdict_ = ag_check_gradients(y);        \
        ck_assert_msg(verdict_.ok, "%s", verdict_.message); \
    } while (0)

/* The battery finds nothing wrong, and nothing unusual either. */
#define assert_no_remark(check)                                  \
    do {                                                         \
        nn_remark remark_ = (check);                             \
        ck_assert_msg(remark_.ok, "%s", remark_.text);           \
        ck_assert_msg(!*remark_.unusual, "%s", remark_.unusual); \
    } while (0)

/* `remark` says what it means if the two numbers differ. */
#define assert_near(got, expected, remark)                                                        \
    do {                                                                                          \
        const double got_ = (got), expected_ = (expected);                                        \
        ck_assert_msg(fabs(got_ - expected_) <= 2e-5 * fabs(expected_) + 1e-7, "%s (%g, not %g)", \
                      remark, got_, expected_);                                                   \
    } while (0)

/* Holds code against its equation, written out with ops: first without dropout, and then with it.
 */
#define assert_equation(got, expected, remark, dropout_remark) \
    do {                                                       \
        ag_set_mode(AG_EVALUATE);                              \
        assert_same(got, expected, remark);                    \
        ag_set_mode(AG_TRAIN);                                 \
        ag_set_step(1);                                        \
        const ag_tensor *got_ = (got);                         \
        ag_set_step(1);                                        \
        assert_same(got_, expected, dropout_remark);           \
        ag_set_mode(AG_EVALUATE);                              \
    } while (0)

/* The parameter has that shape, and starts uniform within ±1/√fan_in; or at zero, for a fan_in of
 * 0. */
void assert_start(const nn_parameters *parameters, const char *path, ag_shape shape, int fan_in);

/* All of the parameters' gradients as one constant, after which they are zeroed. */
ag_tensor *test_take_gradients(const nn_parameters *parameters);

#endif
