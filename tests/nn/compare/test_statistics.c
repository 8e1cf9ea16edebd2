/* The intervals and verdicts, against tables, formulas and a simulation whose truth is known. */
#include "nn/compare/verdict.h"

#include <math.h>

#include "autograd/random.h"
#include "tests/nn/text/files.h"

TEST(students_t_agrees_with_the_tables)
{
    const double table[][3] = {{1, 0.05, 12.706}, {2, 0.05, 4.303},   {4, 0.05, 2.776},
                               {30, 0.05, 2.042}, {1e6, 0.05, 1.960}, {2, 0.01, 9.925},
                               {10, 0.001, 4.587}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        ck_assert_double_eq_tol(nn_student_t(table[i][0], table[i][1]), table[i][2], 0.005);
}

/* A model that gets the sentences from `first` up to `end` exactly right, of 400. */
static void measure_exact(nn_measurement *measurement, int first, int end)
{
    nn_tally tallies[400];
    for (int i = 0; i < 400; i++)
        tallies[i] = (nn_tally){.exact = first <= i && i < end, .sentences = 1};
    nn_measure(measurement, tallies, 400, NN_EXACT);
}

/* A share p of n has the variance p (1 - p) / n. 2,000 draws find a variance to about 3%. */
TEST(the_bootstrap_finds_the_variance_of_a_share_and_pairs_the_models)
{
    static nn_measurement models[2];
    measure_exact(&models[0], 0, 200);
    measure_exact(&models[1], 0, 212);
    const nn_group half = {&models[0], 1}, more = {&models[1], 1};
    ck_assert_double_eq_tol(nn_estimate_mean(half).sentence_variance / (50.0 * 50 / 400), 1, 0.1);
    const nn_estimate gap = nn_estimate_gap(half, more, false);
    ck_assert_double_eq_tol(gap.value, 3, 1e-9);
    ck_assert_double_eq_tol(gap.sentence_variance / (3.0 * 97 / 400), 1, 0.1);
    ck_assert_int_eq(nn_judge(gap, 1).outcome, NN_ONE_SEED);
    ck_assert_double_lt(nn_paired_bootstrap(half, more), 0.01);
    ck_assert_double_eq(nn_paired_bootstrap(half, half), 1);
}

/* ---- A simulation ---- */

static ag_random generator = {1};

static double normal(void)
{
    const double radius = sqrt(-2 * log(1 - ag_random_uniform(&generator)));
    return radius * cos(2 * G_PI * ag_random_uniform(&generator));
}

/* The standard deviations of a score's three kinds of luck. */
typedef struct {
    double seed;      /* of this model, on any sentences */
    double sentences; /* of this variant on these sentences, whatever the seed */
    double both;      /* of this model on these sentences */
} luck;

enum { MOST = 40 };

/* A draw from the sentences varies the last two kinds as much as new sentences would. */
static nn_group simulate(int side, int seeds, double truth, luck sizes)
{
    static nn_measurement models[2][MOST];
    static double noise[2][MOST + 1][NN_DRAWS];
    for (int row = 0; row <= MOST && noise[side][MOST][0] == 0; row++)
        for (int draw = 0; draw < NN_DRAWS; draw++)
            noise[side][row][draw] = normal();
    const double shared = truth + sizes.sentences * normal();
    for (int seed = 0; seed < seeds; seed++) {
        nn_measurement *model = &models[side][seed];
        model->sentences = 500;
        model->score = shared + sizes.seed * normal() + sizes.both * normal();
        for (int draw = 0; draw < NN_DRAWS; draw++)
            model->on_draw[draw] = model->score + sizes.sentences * noise[side][MOST][draw] +
                                   sizes.both * noise[side][seed][draw];
    }
    return (nn_group){models[side], seeds};
}

static nn_estimate simulate_gap(int seeds, double gap, luck sizes)
{
    const nn_group baseline = simulate(0, seeds, 30, sizes);
    return nn_estimate_gap(baseline, simulate(1, seeds, 30 + gap, sizes), false);
}

/* A rate of 5% over 600 trials stays below 7.7% but for three standard deviations. The lower bound
 * catches an interval so wide that it is never wrong. */
TEST(equal_variants_are_called_different_one_time_in_twenty_at_most)
{
    const luck kinds[] = {{2, 0, 0}, {0, 1, 0.1}, {0, 0, 1}, {1, 0.5, 0.7}};
    int total = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        int called = 0;
        for (int trial = 0; trial < 600; trial++) {
            const nn_estimate gap = simulate_gap(2 + trial % 4, 0, kinds[kind]);
            called += fabs(gap.value) > nn_margin(gap, 0.05);
        }
        ck_assert_int_le(called, 46);
        total += called;
    }
    ck_assert_int_ge(total, 48); /* 2% */
}

TEST(several_comparisons_share_the_risk)
{
    const nn_estimate gap = {.value = 3,
                             .groups = 2,
                             .seeds = {3, 3},
                             .sentences = 500,
                             .seed_variance = {1, 1},
                             .counts_seeds = true};
    ck_assert_double_eq_tol(nn_judge(gap, 1).margin, 2.776 * sqrt(2.0 / 3), 0.005);
    ck_assert_double_eq_tol(nn_judge(gap, 5).margin, 4.604 * sqrt(2.0 / 3), 0.005);
    ck_assert_int_eq(nn_judge(gap, 1).outcome, NN_BETTER);
    ck_assert_int_eq(nn_judge(gap, 5).outcome, NN_TOO_CLOSE);
    nn_estimate loss = gap;
    loss.value = -3;
    ck_assert_int_eq(nn_judge(loss, 1).outcome, NN_WORSE);
}

TEST(the_seeds_that_it_asks_for_tell_the_gap_four_times_in_five)
{
    const nn_estimate seen = {.value = 1.5,
                              .groups = 2,
                              .seeds = {3, 3},
                              .sentences = 500,
                              .seed_variance = {1, 1},
                              .counts_seeds = true};
    const nn_verdict verdict = nn_judge(seen, 1);
    ck_assert_int_eq(verdict.seeds_needed, 8); /* with which a t-test's exact power is 79.7% */
    int told = 0;
    for (int trial = 0; trial < 200; trial++) {
        const nn_estimate gap = simulate_gap(verdict.seeds_needed, 1.5, (luck){.seed = 1});
        told += gap.value > nn_margin(gap, 0.05);
    }
    ck_assert(143 <= told && told <= 177); /* 160, give or take three standard deviations */
    g_autofree char *text = nn_verdict_describe(&verdict, "mine", "lstm", "BLEU");
    ck_assert_str_eq(text, "mine against lstm is too close to tell: BLEU +1.5 (-0.8 to +3.8). If "
                           "that gap is real, about 8 seeds of each would tell.");
}

TEST(no_seeds_make_up_for_too_few_sentences)
{
    nn_estimate gap = {.value = 0.4,
                       .groups = 2,
                       .seeds = {3, 3},
                       .sentences = 500,
                       .seed_variance = {1, 1},
                       .sentence_variance = 0.25,
                       .counts_seeds = true};
    nn_verdict verdict = nn_judge(gap, 1);
    ck_assert_double_eq(verdict.gap_told, 2);
    g_autofree char *text = nn_verdict_describe(&verdict, "b", "a", "BLEU");
    assert_contains(text, "Even 100 seeds would not tell so small a gap on 500 sentences. About");
    gap.value = 90;
    gap.sentences = NN_FEWEST_SENTENCES - 1;
    ck_assert_int_eq(nn_judge(gap, 1).outcome, NN_TOO_CLOSE);
}

TEST(luck_that_is_in_both_spreads_is_counted_once)
{
    const nn_estimate only_both = nn_estimate_mean(simulate(0, 3, 30, (luck){.both = 1}));
    ck_assert_double_lt(only_both.sentence_variance, 0.04); /* and not 1/3 */
    const nn_estimate mixed = nn_estimate_mean(simulate(0, 3, 30, (luck){1, 0.5, 1}));
    ck_assert_double_eq_tol(mixed.sentence_variance, 0.25, 0.05);
}

TEST(the_same_models_searched_in_two_ways_are_held_against_themselves)
{
    const nn_group greedy = simulate(0, 3, 30, (luck){.seed = 5});
    static nn_measurement beam[3];
    for (int seed = 0; seed < 3; seed++) {
        beam[seed] = greedy.models[seed];
        beam[seed].score += 1 + 0.1 * seed;
    }
    ck_assert_int_eq(nn_judge(nn_estimate_gap(greedy, (nn_group){beam, 3}, true), 1).outcome,
                     NN_BETTER);
    ck_assert_int_eq(nn_judge(nn_estimate_gap(greedy, (nn_group){beam, 3}, false), 1).outcome,
                     NN_TOO_CLOSE);
}
