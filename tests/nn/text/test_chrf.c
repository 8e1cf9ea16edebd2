#include "nn/text/chrf.h"
#include "tests/support/test.h"

#define REFERENCES(...) ((const char *[]){__VA_ARGS__, NULL})

static double chrf(const char *hypothesis, const char *const *references, bool lowercase)
{
    nn_chrf_counts counts = {0};
    nn_chrf_add(&counts, hypothesis, references, lowercase);
    return nn_chrf_score(&counts);
}

TEST(chrf_weighs_recall_four_times_and_clips_repeats)
{
    /* "aab" against "ab": P = (2/3 + 1/2) / 2 and R = 1, as the reference has no 3-gram. */
    double precision = 7.0 / 12;
    ck_assert_double_eq_tol(chrf("aab", REFERENCES("ab"), false),
                            500 * precision / (4 * precision + 1), 1e-9);
    ck_assert_double_eq_tol(chrf("ab", REFERENCES("aab"), false), 500 * precision / (4 + precision),
                            1e-9);
    ck_assert_double_eq(chrf("", REFERENCES("ab"), false), 0);
    ck_assert_double_eq(chrf("ab", REFERENCES(""), false), 0);
}

TEST(chrf_ignores_spaces_and_takes_the_best_reference)
{
    ck_assert_double_eq_tol(chrf("ね こ", REFERENCES("いぬ", "ねこ"), false), 100, 1e-9);
    ck_assert_double_eq(chrf("AB", REFERENCES("ab"), false), 0);
    ck_assert_double_eq_tol(chrf("AB", REFERENCES("ab"), true), 100, 1e-9);
}

TEST(an_exact_match_has_the_same_words)
{
    ck_assert(nn_is_exact_match(" New  York", REFERENCES("Boston", "New York "), false));
    ck_assert(!nn_is_exact_match("NewYork", REFERENCES("New York"), false));
    ck_assert(!nn_is_exact_match("new york", REFERENCES("New York"), false));
    ck_assert(nn_is_exact_match("new york", REFERENCES("New York"), true));
}
