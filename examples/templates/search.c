/* A search of your own. The file's name is the search's, and it works with any trained model:
 *
 *     cp examples/templates/search.c nn/models/searches/mine.c
 *     make test T=mine
 *     make && build/gradus train builtin --epochs 2 --out model.safetensors
 *     echo 我想喝茶。 | build/gradus translate model.safetensors --search mine --seed 2 --n-best 5
 *
 * As it stands, this is top-k sampling (Fan et al. 2018). Each word is drawn from the k most
 * probable:
 *
 *     P'(word) ∝ P(word)^(1 / temperature)
 *
 * A low temperature is nearly greedy search, and a high one nearly blind. */
#include <math.h>

#include "nn/models/search.h"

enum { TEMPERATURE, TOP_K }; /* names for kind->settings[] */

/* Fills best[k] with the most probable tokens, best first. */
static void find_best(const ag_real *next, int words, int k, int best[])
{
    for (int token = NN_EOS, count = 0; token < words; token++) {
        if (count == k && !(next[token] > next[best[k - 1]]))
            continue;
        int place = count < k ? count++ : k - 1;
        for (; place > 0 && next[best[place - 1]] < next[token]; place--)
            best[place] = best[place - 1];
        best[place] = token;
    }
}

/* next is [words]: the log probability of each token. */
static int draw(const nn_search_kind *kind, const ag_real *next, int words, ag_random *random)
{
    const double temperature = kind->settings[TEMPERATURE].value;
    const int k = fmin(kind->settings[TOP_K].value, words - NN_EOS); /* never <pad> or <sos> */
    int *best = ag_scratch(k * sizeof *best);
    double *weight = ag_scratch(k * sizeof *weight), total = 0;
    find_best(next, words, k, best);
    for (int i = 0; i < k; i++)
        total += weight[i] = exp((next[best[i]] - next[best[0]]) / temperature);

    /* The weights lie end to end, and a random point falls on one of them. */
    double point = total * ag_random_uniform(random);
    int i = 0;
    while (i < k - 1 && point >= weight[i])
        point -= weight[i++];
    return best[i];
}

/* Called at each step for each sentence, to say how its translations go on: see nn_beam in
 * nn/models/search.h. --beam N asks for N of them, which all grow from the one empty row. */
static int choose(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    for (int i = 0; i < beam.wanted; i++) {
        int row = i % beam.rows;
        chosen[i] =
            (nn_choice){row, draw(kind, beam.next + row * beam.words, beam.words, beam.random)};
    }
    return beam.wanted;
}

/* `random` tells the cache that equal lines need not get equal translations. Each setting is a
 * flag. */
static const nn_search_kind kind = {
    .choose = choose,
    .random = true,
    .settings = {
        [TEMPERATURE] = {"temperature", .value = 1, .min = 0.001, .max = 100,
                         .help = "Above 1 evens the chances out, and below 1 sharpens them"},
        [TOP_K] = {"top-k", .value = 10, .min = 1, .max = 1e6, .whole = true,
                   .help = "How many of the most probable words may be drawn"},
    }};
NN_REGISTER_SEARCH(kind)
