#include "tests/support/tensors.h"

enum { WORDS = 40, COMMON = 5, RARE_TARGET = 33, LAST_WORD = WORDS - 1 };

static const nn_shortlist *draw(void)
{
    return nn_shortlist_draw(IDS(LAST_WORD, 4, WORDS, WORDS + 2, 4, RARE_TARGET), WORDS, COMMON);
}

static double chance_of(int id)
{
    return id == RARE_TARGET || id == LAST_WORD ? 1 : fmin(1, COMMON / (double)id);
}

TEST(each_word_is_listed_with_the_chance_that_the_list_states)
{
    enum { DRAWS = 1000 };
    int listed[WORDS] = {0};
    for (int step = 0; step < DRAWS; step++) {
        ag_tape_reset();
        ag_set_step(step);
        const nn_shortlist *list = draw();
        for (int i = 0; i < ag_size(list->words, 0); i++) {
            const int id = ag_value(list->words, i);
            listed[id]++;
            if (fabs(exp(ag_value(list->log_chances, i)) - chance_of(id)) > 1e-6)
                ck_abort_msg("word %d must be listed with ln p, for p = %g", id, chance_of(id));
        }
    }
    for (int id = 0; id < WORDS; id++) /* 0.06 is four standard deviations */
        ck_assert_msg(fabs(listed[id] / (double)DRAWS - chance_of(id)) <=
                          (chance_of(id) < 1 ? 0.06 : 0),
                      "word %d is listed %d times in %d, but its chance is %g", id, listed[id],
                      DRAWS, chance_of(id));
}

TEST(ids_become_columns)
{
    const nn_shortlist *list = draw();
    const int listed = ag_size(list->words, 0);
    ag_tensor *columns = nn_shortlist_columns(list, ag_range(WORDS + 2));
    assert_same(ag_gather(columns, list->words), ag_range(listed),
                "a listed word's column is its place on the list");
    assert_values(ag_slice(columns, 0, WORDS, WORDS + 2),
                  "the ids past the vocabulary must follow the list", listed, listed + 1);
    assert_near(ag_value(ag_sum(ag_slice(columns, 0, 0, WORDS)), 0), listed * (listed - 1) / 2.0,
                "a word that is not listed must get <pad>'s column");
    ck_assert(nn_shortlist_columns(NULL, columns) == columns);
}

TEST(the_layer_gives_the_listed_logits_less_ln_p)
{
    nn_parameters parameters = {0};
    const nn_linear whole = nn_linear_new(&parameters, "output", 3, WORDS);
    const nn_shortlist *list = draw();
    const nn_linear cut = nn_shortlist_layer(list, whole);
    ag_tensor *x = nn_random_variable(AG_SHAPE(2, 3)), *logits = nn_linear_forward(&cut, x);
    ag_tensor *all = ag_transpose(nn_linear_forward(&whole, x), 0, 1); /* [words, rows] */
    assert_same(logits, ag_sub(ag_transpose(ag_gather(all, list->words), 0, 1), list->log_chances),
                "a listed word's score must be its logit - ln p");
    assert_gradients_check(logits);
    ck_assert(nn_shortlist_layer(NULL, whole).weight == whole.weight);
    nn_parameters_free(&parameters);
}
