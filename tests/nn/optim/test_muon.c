#include "nn/optim/optimizer.h"

#include <math.h>

#include "tests/support/test.h"

/* Returns the weights after one step from zero, with singular values 8 and 1 in the gradient. */
static ag_tensor *step_once(nn_parameters *parameters, const char *kind, const char *name, int rows,
                            int columns)
{
    ag_tensor *weight = nn_parameter_zeros(parameters, name, AG_SHAPE(rows, columns));
    nn_optimizer optimizer = nn_optimizer_new(nn_kind_named(NN_OPTIMIZERS, kind), parameters, 0.5);
    weight->grad[1] = 8;        /* row 0, column 1 */
    weight->grad[columns] = -1; /* row 1, column 0 */
    nn_optimizer_step(&optimizer);
    nn_optimizer_free(&optimizer);
    return weight;
}

static double after_three_steps(double s)
{
    for (int step = 0; step < 3; step++)
        s = 3.4445 * s - 4.775 * pow(s, 3) + 2.0315 * pow(s, 5);
    return s;
}

TEST(a_weak_direction_moves_about_as_far_as_a_strong_one)
{
    for (int tall = 0; tall < 2; tall++) {
        nn_parameters parameters = {0};
        int rows = tall ? 4 : 2, columns = tall ? 2 : 4;
        const ag_real *w = step_once(&parameters, "muon", "weight", rows, columns)->data;
        double size = 0.5 * 0.08 * sqrt(4);
        ck_assert_double_eq_tol(w[1], -size * after_three_steps(8 / sqrt(65)), 1e-5);
        ck_assert_double_eq_tol(w[columns], size * after_three_steps(1 / sqrt(65)), 1e-5);
        ck_assert(fabs(w[columns] / w[1]) > 0.5 && w[0] == 0 && w[7] == 0);
        nn_parameters_free(&parameters);
    }
}

TEST(an_embedding_table_moves_as_under_adam)
{
    nn_parameters first = {0}, second = {0};
    const ag_tensor *muon = step_once(&first, "muon", "table", 4, 2);
    const ag_tensor *adam = step_once(&second, "adam", "table", 4, 2);
    ck_assert(adam->data[1] < 0);
    ck_assert_mem_eq(muon->data, adam->data, 8 * sizeof(ag_real));
    nn_parameters_free(&first);
    nn_parameters_free(&second);
}
