/* Assignment 4: beam search, BLEU and byte-pair encoding. Read README.md, and my_search.h for what
 * each function must do. To check your work: make assignment N=4 */
#include "examples/assignments/4_search/my_search.h"

/* ---- Part 1: the best ways to go on ---- */

int my_choose(int rows, int words, const double so_far[], const ag_real next[], int wanted,
              nn_choice chosen[])
{
    NOT_WRITTEN(rows, words, so_far, next, wanted, chosen);
}

/* This makes part 1 known to the command, as --search my_search. */
static int choose(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    (void)kind;
    return my_choose(beam.rows, beam.words, beam.so_far, beam.next, beam.room, chosen);
}

static const nn_search_kind kind = {.choose = choose};
NN_REGISTER_SEARCH(kind)

/* ---- Parts 2 and 3: beam search, and its length penalty ---- */

my_translation my_beam_search(const nn_model *model, nn_sentence source, int beam, double alpha,
                              int max_length)
{
    NOT_WRITTEN(model, source, beam, alpha, max_length);
}

/* ---- Parts 4 and 5: BLEU ---- */

void my_bleu_add(my_bleu_counts *counts, char *const translation[], char *const reference[])
{
    NOT_WRITTEN(counts, translation, reference);
}

double my_bleu(const my_bleu_counts *counts)
{
    NOT_WRITTEN(counts);
}

/* ---- Parts 6 and 7: byte-pair encoding ---- */

int my_bpe_encode(const char *word, int count, const my_merge merges[], int symbols[])
{
    NOT_WRITTEN(word, count, merges, symbols);
}

int my_bpe_learn(int word_count, const char *const words[], const int frequencies[], int most,
                 my_merge merges[])
{
    NOT_WRITTEN(word_count, words, frequencies, most, merges);
}

/* Runs before the checks. It is yours, for trying things out and for the written questions. */
void investigate(void)
{
}
