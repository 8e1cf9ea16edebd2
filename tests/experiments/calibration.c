/* calibration PAIRS MODEL...: how often the verdict calls a difference, among many comparisons of
 * models drawn from two pools. The models without attention are one pool, and the rest the other.
 * Within a pool only the seed differs, so every difference that is called there is false. */
#include <math.h>
#include <stdio.h>

#include "nn/nn.h"

enum { TRIALS = 2000, MOST_VARIANTS = 4, MOST_SEEDS = 10 };

typedef struct {
    nn_measurement models[NN_MOST_SEEDS];
    int count;
} pool;

static ag_random generator = {1};

/* Puts `count` models, chosen at random, at the pool's start. */
static const nn_measurement *draw(pool *from, int count)
{
    for (int i = 0; i < count; i++) {
        nn_measurement *other = &from->models[i + ag_random_below(&generator, from->count - i)];
        const nn_measurement chosen = *other;
        *other = from->models[i];
        from->models[i] = chosen;
    }
    return from->models;
}

static nn_outcome judge(const nn_measurement *a, const nn_measurement *b, int seeds,
                        int comparisons)
{
    const nn_estimate gap = nn_estimate_gap((nn_group){a, seeds}, (nn_group){b, seeds}, false);
    return nn_judge(gap, comparisons).outcome;
}

/* The percentage of experiments in which any variant is called better or worse than the first. */
static double false_alarms(pool *from, int variants, int seeds)
{
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const nn_measurement *models = draw(from, variants * seeds);
        bool alarm = false;
        for (int other = 1; other < variants; other++) {
            nn_outcome outcome = judge(models, models + other * seeds, seeds, variants - 1);
            alarm |= outcome == NN_BETTER || outcome == NN_WORSE;
        }
        alarms += alarm;
    }
    return 100.0 * alarms / TRIALS;
}

/* The same for the usual test, of one model against one, over all pairs. */
static double false_alarms_of_sentences_alone(const pool *from)
{
    int alarms = 0;
    for (int a = 0; a < from->count; a++)
        for (int b = 0; b < a; b++)
            alarms += nn_paired_bootstrap((nn_group){&from->models[a], 1},
                                          (nn_group){&from->models[b], 1}) < 0.05;
    return 200.0 * alarms / from->count / (from->count - 1);
}

static double called_better(pool *baseline, pool *other, int seeds)
{
    int called = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        called += judge(draw(baseline, seeds), draw(other, seeds), seeds, 1) == NN_BETTER;
    return 100.0 * called / TRIALS;
}

static void print_table(pool pools[2])
{
    const int rows[][2] = {{2, 2}, {2, 3}, {2, 5}, {2, MOST_SEEDS}, {MOST_VARIANTS, 3}};
    for (int i = 0; i < 2; i++) {
        const nn_estimate all = nn_estimate_mean((nn_group){pools[i].models, pools[i].count});
        printf("%s attention: %d models, BLEU %.1f, standard deviation %.1f\n",
               i ? "with" : "without", pools[i].count, all.value, sqrt(all.seed_variance[0]));
    }
    puts("\nvariants  seeds  false, without  false, with  attention is better");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const int variants = rows[i][0], seeds = rows[i][1];
        printf("%8d %6d %14.1f%%", variants, seeds, false_alarms(&pools[0], variants, seeds));
        printf(" %11.1f%%", false_alarms(&pools[1], variants, seeds));
        if (variants == 2)
            printf(" %19.1f%%", called_better(&pools[0], &pools[1], seeds));
        putchar('\n');
    }
    printf("sentences alone %14.1f%% %11.1f%%\n", false_alarms_of_sentences_alone(&pools[0]),
           false_alarms_of_sentences_alone(&pools[1]));
}

int main(int argc, char **argv)
{
    static pool pools[2];
    g_autoptr(GError) error = NULL;
    g_autoptr(nn_corpus) test = argc > 2 ? nn_corpus_read(argv[1], NULL, &error) : NULL;
    for (int i = 2; test && i < argc; i++) {
        g_autoptr(nn_translator) translator = nn_translator_load(argv[i], &error);
        if (!translator)
            break;
        g_autoptr(nn_evaluation) scores = nn_evaluate(translator, test, nn_search_with_beam(1));
        pool *own = &pools[nn_model_attends(translator->model)];
        if (own->count < NN_MOST_SEEDS)
            nn_measure(&own->models[own->count++], scores->tallies, scores->items->count, NN_BLEU);
    }
    if (error || MIN(pools[0].count, pools[1].count) < 2 * MOST_SEEDS) {
        fprintf(stderr, "%s\n",
                error ? error->message
                      : "usage: calibration PAIRS MODEL..., with 20 models or more in each pool");
        return 1;
    }
    print_table(pools);
    return 0;
}
