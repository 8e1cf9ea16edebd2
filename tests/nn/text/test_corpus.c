#include "nn/text/corpus.h"
#include "tests/support/test.h"

/* Pair i belongs to group i / group_size. Within a group, each pair shares a sentence with the one
 * before it, on alternating sides and spelled differently. */
static nn_corpus *chained_corpus(int count, int group_size)
{
    nn_corpus *corpus = nn_corpus_new("chained");
    for (int i = 0; i < count; i++) {
        int group = i / group_size, place = i % group_size;
        g_autofree char *source = g_strdup_printf(
            place % 2 ? "这是第%d 组的句子%d?" : "這是第%d組的句子%d？", group, place / 2);
        g_autofree char *target = g_strdup_printf(
            place % 2 ? "It’s sentence %d/%d" : "it's sentence %d/%d", group, (place + 1) / 2);
        nn_corpus_add(corpus, source, target, i);
    }
    return corpus;
}

static int validation_size(int count, int group_size)
{
    g_autoptr(nn_corpus) corpus = chained_corpus(count, group_size);
    g_autoptr(nn_corpus) validation = nn_corpus_split_validation(corpus, 1);
    ck_assert_int_eq(corpus->count + validation->count, count);
    return validation->count;
}

TEST(validation_has_a_sensible_size)
{
    ck_assert_int_eq(validation_size(1, 1), 0);
    ck_assert_int_eq(validation_size(2, 1), 1);
    ck_assert_int_eq(validation_size(500, 1), 50);
    ck_assert_int_eq(validation_size(11000, 1), 1000);
    ck_assert_int_eq(validation_size(12, 4), 4);
    ck_assert_int_eq(validation_size(30, 30), 0);
}

/* A bit for each of 60 groups of five that went to validation. */
static guint64 held_out_groups(guint64 seed)
{
    g_autoptr(nn_corpus) corpus = chained_corpus(300, 5);
    g_autoptr(nn_corpus) validation = nn_corpus_split_validation(corpus, seed);
    guint64 training = 0, held_out = 0;
    for (int i = 0; i < corpus->count; i++)
        training |= 1ULL << corpus->pairs[i].line / 5;
    for (int i = 0; i < validation->count; i++)
        held_out |= 1ULL << validation->pairs[i].line / 5;
    ck_assert_int_eq(validation->count, 30);
    ck_assert_uint_eq(training & held_out, 0);
    return held_out;
}

TEST(validation_shares_no_sentence_and_follows_the_seed)
{
    ck_assert_uint_eq(held_out_groups(1), held_out_groups(1));
    ck_assert_uint_ne(held_out_groups(1), held_out_groups(2));
}

TEST(pairs_with_one_source_are_one_item)
{
    g_autoptr(nn_corpus) corpus = nn_corpus_new("greetings");
    nn_corpus_add(corpus, "你好", "Hello", 1);
    nn_corpus_add(corpus, "再见", "Bye", 2);
    nn_corpus_add(corpus, "你好", "Hi", 3);
    g_autoptr(nn_items) items = nn_corpus_items(corpus);
    ck_assert_int_eq(items->count, 2);
    ck_assert_int_eq(items->items[0].reference_count, 2);
    ck_assert_str_eq(items->items[0].references[1], "Hi");
    ck_assert_ptr_null(items->items[0].references[2]);
    ck_assert_str_eq(items->items[1].source, "再见");
    ck_assert_int_eq(items->items[1].line, 2);
}
