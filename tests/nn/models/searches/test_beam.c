#include "tests/support/tensors.h"

/* Enough words for whole blocks to be skipped, and a few over. */
TEST(it_chooses_the_best_totals_in_order)
{
    enum { ROWS = 3, WORDS = 2 + 4 * 32 + 5, MOST = 40 };
    const nn_search_kind *kind = nn_kind_named(NN_SEARCHES, "beam");
    for (int trial = 0; trial < 150; trial++) {
        ag_tape_reset();
        ag_real *next = ag_sub(nn_random_variable(AG_SHAPE(ROWS, WORDS)), ag_scalar(1))->data;
        const double so_far[ROWS] = {-2.03, -2, -2.01};
        const int room = trial % 10 ? 1 + trial % 4 : MOST, words = trial % 3 ? WORDS : WORDS - 6;
        nn_choice chosen[MOST];
        const int count =
            kind->choose(kind, (nn_beam){ROWS, words, next, so_far, 1, room, NULL}, chosen);
        assert_near(count, room, "beam search must fill the beam's room");
        for (int place = 0; place < room; place++) {
            int best = NN_EOS;
            for (int i = 0; i < ROWS * words; i++)
                if (i % words >= NN_EOS &&
                    so_far[i / words] + next[i] > so_far[best / words] + next[best])
                    best = i;
            ck_assert_msg(chosen[place].row * words + chosen[place].token == best,
                          "choice %d is token %d of row %d, but token %d of row %d has the better "
                          "total, so_far + next: check the ranking, the shortlist's order and the "
                          "blocks that are skipped",
                          place, chosen[place].token, chosen[place].row, best % words,
                          best / words);
            next[best] = -INFINITY;
        }
    }
}

TEST(of_equal_candidates_the_first_wins)
{
    const nn_search_kind *kind = nn_kind_named(NN_SEARCHES, "beam");
    nn_choice chosen[2];
    kind->choose(kind, (nn_beam){1, 6, (ag_real[6]){0}, (double[]){0}, 2, 2, NULL}, chosen);
    ck_assert_msg(
        chosen[0].token == NN_EOS && chosen[1].token == NN_UNK,
        "candidates begin with <eos>, and a later one must be strictly better to pass an earlier");
}

TEST(the_last_word_is_found_wherever_the_blocks_end)
{
    const nn_search_kind *kind = nn_kind_named(NN_SEARCHES, "beam");
    for (int words = NN_EOS + 1; words < 140; words++) {
        ag_real *next = ag_constant(AG_SHAPE(words), NULL)->data;
        for (int token = 0; token < words; token++)
            next[token] = token == words - 1 ? -1 : -2 - token;
        nn_choice chosen[1];
        kind->choose(kind, (nn_beam){1, words, next, (double[]){-3}, 1, 1, NULL}, chosen);
        ck_assert_msg(chosen[0].token == words - 1, "of %d words, the last is missed", words);
    }
}
