/* Beam search extends every live translation by every word, and keeps the most probable. With a
 * beam of 1 this is greedy search: take the most probable word, and never look back. */
#include "nn/models/search.h"

typedef struct {
    nn_choice choice;
    double log_probability;
} candidate;

/* The best `wanted` candidates seen so far, best first. */
typedef struct {
    candidate *best;
    int count, wanted;
} shortlist;

static void offer(shortlist *list, candidate c)
{
    if (list->count == list->wanted &&
        !(c.log_probability > list->best[list->count - 1].log_probability))
        return;
    int place = list->count < list->wanted ? list->count++ : list->count - 1;
    for (; place > 0 && list->best[place - 1].log_probability < c.log_probability; place--)
        list->best[place] = list->best[place - 1];
    list->best[place] = c;
}

/* Offers every extension of one row. Nearly all are hopeless, which a block's worth of vector
 * comparisons shows at once. */
AG_VECTORIZED static void offer_row(shortlist *list, int row, double so_far, const ag_real *next,
                                    int words)
{
    enum { BLOCK = 32 };
    for (int start = NN_EOS; start < words; start += BLOCK) {
        if (list->count == list->wanted && start + BLOCK <= words) {
            ag_real needed = list->best[list->count - 1].log_probability - so_far;
            int hopeful = 0;
            for (int i = 0; i < BLOCK; i++)
                hopeful |= next[start + i] >= needed;
            if (!hopeful)
                continue;
        }
        for (int token = start; token < start + BLOCK && token < words; token++)
            offer(list, (candidate){{row, token}, so_far + next[token]});
    }
}

static int choose(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    (void)kind;
    shortlist list = {ag_scratch(beam.room * sizeof(candidate)), 0, beam.room};
    for (int row = 0; row < beam.rows; row++)
        offer_row(&list, row, beam.so_far[row], beam.next + (size_t)row * beam.words, beam.words);
    for (int i = 0; i < list.count; i++)
        chosen[i] = list.best[i].choice;
    return list.count;
}

static const nn_search_kind kind = {.choose = choose};
NN_REGISTER_SEARCH(kind)
