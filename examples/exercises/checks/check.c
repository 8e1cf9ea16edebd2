#include "examples/exercises/checks/check.h"

#include <unistd.h>

static void give_up(const char *hint)
{
    printf("Hint: %s\n", hint);
    exit(1);
}

static bool is_near(double yours, double wanted)
{
    return fabs(yours - wanted) <= 1e-4 * fmax(1, fabs(wanted));
}

void expect(bool holds, const char *complaint, const char *hint)
{
    if (holds)
        return;
    printf("Not yet: %s.\n", complaint);
    give_up(hint);
}

void expect_near(const char *what, double yours, double wanted, const char *hint)
{
    if (is_near(yours, wanted))
        return;
    printf("Not yet: %s is %g, and should be %g.\n", what, yours, wanted);
    give_up(hint);
}

static void print_elements(const char *label, const ag_tensor *x)
{
    printf("  %-7s%s", label, ag_shape_text(x->shape).text);
    for (size_t i = 0; i < ag_count(x); i++)
        printf(" %7.4g", ag_value(x, i));
    putchar('\n');
}

void expect_same(const char *what, const ag_tensor *yours, const ag_tensor *wanted,
                 const char *hint)
{
    expect(yours != NULL, "the result is NULL", hint);
    bool same = ag_shape_equal(yours->shape, wanted->shape);
    for (size_t i = 0; same && i < ag_count(wanted); i++)
        same = is_near(ag_value(yours, i), ag_value(wanted, i));
    if (same)
        return;
    printf("Not yet: see %s.\n", what);
    print_elements("yours", yours);
    print_elements("wanted", wanted);
    give_up(hint);
}

ag_tensor *random_tensor(ag_shape shape)
{
    return ag_fill_normal(ag_variable(shape, NULL), 1);
}

[[gnu::weak]] void investigate(void)
{
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    alarm(10); /* an endless loop must not hold up the grading */
    investigate();
    ag_tape_reset();
    ag_seed(1);
    check();
    return 0;
}
