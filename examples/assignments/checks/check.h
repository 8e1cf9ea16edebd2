/* What the checks share. The first expectation that fails ends a part, with a hint. Students can
 * read these files, so the right answers come from the library and are not written out here. */
#ifndef EXAMPLES_ASSIGNMENTS_CHECKS_CHECK_H
#define EXAMPLES_ASSIGNMENTS_CHECKS_CHECK_H

#include "examples/assignments/assignment.h"
#include "nn/core.h"

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): this is the order of reading
    const char *title;
    int points;
    void (*check)(void);
    bool trains; /* it takes a while, and its seed is 1 unless SEED= chooses another */
} check_part;

/* Each assignment defines its parts. The last entry is all zeros. */
extern const check_part check_parts[];

/* Ends the part with a complaint, written as for printf, and the hint. */
__attribute__((noreturn, format(printf, 2, 3))) void check_fail(const char *hint,
                                                                const char *complaint, ...);
#define EXPECT(holds, hint, ...) ((holds) ? (void)0 : check_fail(hint, __VA_ARGS__))

/* Whether they are equal but for rounding, and whether they differ by more than rounding could. */
bool check_near(double yours, double wanted);
bool check_agree(const ag_tensor *yours, const ag_tensor *wanted);
bool check_differ(const ag_tensor *a, const ag_tensor *b);
bool check_finite(const ag_tensor *x);

void expect_near(const char *what, double yours, double wanted, const char *hint);
void expect_shape(const char *what, const ag_tensor *yours, ag_shape wanted, const char *hint);
void expect_same(const char *what, const ag_tensor *yours, const ag_tensor *wanted,
                 const char *hint);

/* Two equal results must also pass the same gradient back to x, a variable or a parameter. */
void expect_same_gradient(const char *what, ag_tensor *yours, ag_tensor *wanted, ag_tensor *x);

/* Random inputs, which are new in each run: a whole number from `least` to `most`, a variable of
 * standard normal numbers, and new values within ±bound for parameters. */
int check_random(int least, int most);
ag_tensor *check_random_tensor(ag_shape shape);
void check_scramble(const nn_parameters *parameters, double bound);

/* Prints a figure that training reached. On the built-in corpus it must reach the mark. */
void expect_mark(const char *what, double reached, bool good_enough, double mark, const char *hint);

/* The file that DATA= names, or NULL. */
const char *check_data(void);

/* Where to write a file of that name. The text lasts until the next call. */
const char *check_path(const char *name);

#endif
