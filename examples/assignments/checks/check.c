/* Comparing a student's results with the right ones, and making random inputs. */
#include "examples/assignments/checks/check.h"

#include <stdarg.h>
#include <unistd.h>

void check_fail(const char *hint, const char *complaint, ...)
{
    va_list arguments;
    va_start(arguments, complaint);
    printf("  ✗ ");
    vprintf(complaint, arguments);
    va_end(arguments);
    printf(".\n  Hint: %s\n", hint);
    fflush(stdout);
    _exit(PART_FAILED);
}

bool check_near(double yours, double wanted)
{
    return fabs(yours - wanted) <= 5e-4 * fmax(1, fabs(wanted));
}

/* The first element at which they disagree, or the number of elements. */
static size_t first_difference(const ag_tensor *yours, const ag_tensor *wanted)
{
    size_t i = 0;
    while (i < ag_count(wanted) && check_near(ag_value(yours, i), ag_value(wanted, i)))
        i++;
    return i;
}

bool check_agree(const ag_tensor *yours, const ag_tensor *wanted)
{
    return yours && ag_shape_equal(yours->shape, wanted->shape) &&
           first_difference(yours, wanted) == ag_count(wanted);
}

bool check_differ(const ag_tensor *a, const ag_tensor *b)
{
    for (size_t i = 0; i < ag_count(a); i++)
        if (fabs((double)ag_value(a, i) - ag_value(b, i)) > 1e-5)
            return true;
    return false;
}

bool check_finite(const ag_tensor *x)
{
    return x && ag_summarize(x, AG_VALUES).not_finite == 0;
}

void expect_near(const char *what, double yours, double wanted, const char *hint)
{
    EXPECT(check_near(yours, wanted), hint, "Look at %s: it is %g, and should be %g", what, yours,
           wanted);
}

void expect_shape(const char *what, const ag_tensor *yours, ag_shape wanted, const char *hint)
{
    EXPECT(yours, "Some tensor is never set, or is not returned.", "Look at %s: it is NULL", what);
    EXPECT(ag_shape_equal(yours->shape, wanted), hint,
           "Look at %s: the shape is %s, and should be %s", what, ag_shape_text(yours->shape).text,
           ag_shape_text(wanted).text);
}

void expect_same(const char *what, const ag_tensor *yours, const ag_tensor *wanted,
                 const char *hint)
{
    expect_shape(what, yours, wanted->shape,
                 "Write the shape beside each line, and compare those with the handout's.");
    const size_t i = first_difference(yours, wanted);
    if (ag_count(wanted) == 1)
        expect_near(what, ag_value(yours, 0), ag_value(wanted, 0), hint);
    EXPECT(i == ag_count(wanted), hint, "Look at %s: element %s of %s is %g, and should be %g",
           what, ag_index_text(wanted->shape, i).text, ag_shape_text(wanted->shape).text,
           ag_value(yours, i), ag_value(wanted, i));
}

static ag_tensor *gradient_of(ag_tensor *y, ag_tensor *upstream, ag_tensor *x)
{
    if (ag_is_parameter(x))
        memset(x->grad, 0, ag_count(x) * sizeof *x->grad);
    ag_backward(ag_sum(ag_mul(y, upstream)));
    return ag_constant(x->shape, x->grad);
}

void expect_same_gradient(const char *what, ag_tensor *yours, ag_tensor *wanted, ag_tensor *x)
{
    ag_tensor *upstream = check_random_tensor(wanted->shape);
    ag_tensor *right = gradient_of(wanted, upstream, x);
    EXPECT(check_agree(gradient_of(yours, upstream, x), right),
           "Some number leaves the tape on its way. What you read with ag_value or copy from "
           "->data gets no gradient, and neither does the result of ag_detach.",
           "The values of %s are right, but the gradient that flows back is not", what);
}

int check_random(int least, int most)
{
    ag_random random = ag_random_new();
    return least + ag_random_below(&random, most - least + 1);
}

ag_tensor *check_random_tensor(ag_shape shape)
{
    return ag_fill_normal(ag_variable(shape, NULL), 1);
}

void check_scramble(const nn_parameters *parameters, double bound)
{
    for (int i = 0; i < parameters->count; i++)
        ag_parameter_changed(ag_fill_uniform(parameters->tensors[i], bound));
}

void expect_mark(const char *what, double reached, bool good_enough, double mark, const char *hint)
{
    if (check_data()) {
        printf("  The %s is %.1f. There is no mark to reach on your own corpus.\n", what, reached);
        return;
    }
    EXPECT(good_enough, hint, "The %s is %.1f, and the mark is %g", what, reached, mark);
    printf("  The %s is %.1f, and the mark is %g.\n", what, reached, mark);
}

const char *check_data(void)
{
    const char *path = getenv("ASSIGNMENT_DATA");
    return path && *path ? path : NULL;
}

const char *check_path(const char *name)
{
    static char path[4096];
    const char *folder = getenv("ASSIGNMENT_FOLDER");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    return path;
}
