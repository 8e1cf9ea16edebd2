#include "tests/support/tensors.h"

/* Returns the weights after one step from zero, with singular values 8 and 1 in the gradient. */
static ag_tensor *step_once(const char *kind, const char *name, ag_shape shape)
{
    nn_parameters parameters = {0};
    ag_tensor *weight = nn_parameter_zeros(&parameters, name, shape);
    nn_optimizer optimizer = nn_optimizer_new(nn_kind_named(NN_OPTIMIZERS, kind), &parameters, 0.5);
    weight->grad[1] = 8;                                       /* row 0, column 1 */
    weight->grad[ag_size(weight, -1) % ag_count(weight)] = -1; /* row 1, column 0 */
    nn_optimizer_step(&optimizer);
    ag_tensor *after = ag_constant(shape, weight->data);
    nn_optimizer_free(&optimizer);
    nn_parameters_free(&parameters);
    return after;
}

static double after_three_steps(double s)
{
    for (int step = 0; step < 3; step++)
        s = 3.4445 * s - 4.775 * pow(s, 3) + 2.0315 * pow(s, 5);
    return s;
}

TEST(a_weak_direction_moves_about_as_far_as_a_strong_one)
{
    const ag_shape shapes[] = {AG_SHAPE(2, 2), AG_SHAPE(2, 16), AG_SHAPE(16, 2)};
    for (int i = 0; i < COUNT(shapes); i++) {
        const ag_real *w = step_once("muon", "weight", shapes[i])->data;
        const double strong = after_three_steps(8 / sqrt(65)),
                     weak = after_three_steps(1 / sqrt(65));
        ck_assert_msg(fabs(w[shapes[i].size[1]] / w[1] + weak / strong) < 1e-4,
                      "Muon's direction is wrong for %s: scale it to length 1, and then take three "
                      "Newton-Schulz steps, s ← a s + b s³ + c s⁵",
                      ag_shape_text(shapes[i]).text);
        ck_assert_msg(
            fabs(w[1] + 0.5 * 0.08 * sqrt(i ? 16 : 2) * strong) < 1e-5,
            "the size of Muon's step must be rate * gain * √(longer side), and is wrong for %s",
            ag_shape_text(shapes[i]).text);
    }
}

TEST(the_direction_looks_ahead_along_the_momentum)
{
    nn_parameters parameters = {0};
    ag_tensor *w = nn_parameter_zeros(&parameters, "weight", AG_SHAPE(2, 2));
    nn_optimizer muon = nn_optimizer_new(nn_kind_named(NN_OPTIMIZERS, "muon"), &parameters, 1);
    w->grad[0] = 0.1;
    const ag_tensor *last = ag_tape_last();
    nn_optimizer_step(&muon);
    ck_assert_msg(ag_tape_last() == last, "Muon must leave the tape as it found it");
    w->data[0] = 0;
    w->grad[3] = 0.2;
    nn_optimizer_step(&muon);
    assert_values(muon.state[0].tensors[0], "Muon's momentum is m = μ m + g", 0.095, 0, 0, 0.2);
    const double old = 0.95 * 0.095, new = 1.95 * 0.2, length = hypot(old, new),
                 size = -0.08 * sqrt(2);
    assert_values(
        w, "Muon's direction must look ahead, g + μ m with the new m, and be scaled to length 1",
        size * after_three_steps(old / length), 0, 0, size * after_three_steps(new / length));
    nn_optimizer_free(&muon);
    nn_parameters_free(&parameters);
}

TEST(vectors_and_tables_move_as_under_adam)
{
    const ag_shape shapes[] = {AG_SHAPE(4, 2), AG_SHAPE(2, 17), AG_SHAPE(4, 1), AG_SHAPE(4),
                               AG_SHAPE(2, 2, 2)};
    for (int i = 0; i < COUNT(shapes); i++) {
        const char *name = i ? "weight" : "table";
        ck_assert_msg(
            nn_same_values(step_once("muon", name, shapes[i]), step_once("adam", name, shapes[i])),
            "Muon must leave vectors and tables of words to Adam, such as a %s of %s", name,
            ag_shape_text(shapes[i]).text);
    }
}
