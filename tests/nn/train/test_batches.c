#include "nn/train/batches.h"

#include "tests/nn/translator/tiny.h"

TEST(pairs_past_the_limit_are_left_out_and_counted)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("rnn", "none"));
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    g_autoptr(nn_dataset) dataset = nn_dataset_new(translator, corpus, 4);
    ck_assert_int_eq(dataset->count, 2);
    ck_assert_int_eq(dataset->too_long.count, 2);
    ck_assert_int_eq(dataset->too_long.first_line, 1);
}

/* Pair i has a source of i + 1 tokens and a target of i + 2, so its lengths tell which it is. */
TEST(an_epoch_deals_each_pair_once_with_its_own_target)
{
    enum { PAIRS = 23 };
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("rnn", "none"));
    g_autoptr(nn_corpus) corpus = nn_corpus_new("growing");
    g_autoptr(GString) source = g_string_new("");
    g_autoptr(GString) target = g_string_new("cats");
    for (int i = 0; i < PAIRS; i++)
        nn_corpus_add(corpus, g_string_append(source, "猫")->str,
                      g_string_append(target, " cats")->str, i + 1);
    g_autoptr(nn_dataset) dataset = nn_dataset_new(translator, corpus, 100);
    g_autoptr(nn_batches) batches = nn_batches_new(dataset, 4, 1, 1);
    int seen[PAIRS] = {0};
    for (int b = 0; b < batches->count; b++) {
        nn_batch batch = nn_batches_get(batches, b);
        for (int i = 0; i < batch.source.packing->batch; i++) {
            int length = batch.source.packing->length[i];
            ck_assert_int_eq(batch.target.packing->length[i], length + 1);
            ck_assert_int_lt(batch.source.packing->steps - length, 4); /* like lengths together */
            seen[length - 2]++;
        }
    }
    for (int i = 0; i < PAIRS; i++)
        ck_assert_int_eq(seen[i], 1);

    g_autoptr(nn_batches) again = nn_batches_new(dataset, 4, 1, 1);
    g_autoptr(nn_batches) next = nn_batches_new(dataset, 4, 1, 2);
    ck_assert_mem_eq(again->turns, batches->turns, batches->count * sizeof(int));
    ck_assert_mem_ne(next->turns, batches->turns, batches->count * sizeof(int));
}
