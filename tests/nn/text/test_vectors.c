/* Word vectors, in the forms that word2vec, fastText and GloVe write. */
#include "nn/text/vectors.h"
#include "tests/nn/text/files.h"

enum { CAT = NN_SPECIAL_TOKENS, TOM, SMALL_TOM, STOP, COW };

static nn_vectors *read_vectors(const char *text, GError **error)
{
    g_autoptr(nn_vocab) vocab = nn_vocab_build(NULL, 0, 1);
    nn_vocab_extend(vocab, (char *[]){"猫", "Tom", "tom", ".", "cow", NULL});
    g_autoptr(nn_vectors) vectors = nn_vectors_open(test_file("vectors", text, -1), error);
    return vectors && nn_vectors_read(vectors, vocab, error) ? g_steal_pointer(&vectors) : NULL;
}

static void expect_row(const nn_vectors *vectors, size_t id, float first, float second)
{
    ck_assert(vectors->found[id]);
    ck_assert_float_eq(vectors->rows[2 * id], first);
    ck_assert_float_eq(vectors->rows[2 * id + 1], second);
}

TEST(every_usual_form_gives_the_same_vectors)
{
    const char *const forms[] = {
        "猫 0.5 -2\n. . . 9 9\n. 3 4\n",                          /* GloVe */
        "3 2\n</s> 0.1 0.1 \n猫 0.500000 -2.000000 \n. 3 4 \n",   /* word2vec */
        "2000000 2\n猫 5e-01 -2\n 7 7\ncut\xE7\x8C 1 1\n. 3 4",   /* the head of a large file */
        "\uFEFF2 2\r\n\r\n猫\t0.5\t-2\r\n.\t3\t4\r\n猫 8 8\r\n"}; /* from Windows */
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(nn_vectors) vectors = read_vectors(forms[i], &error);
        ck_assert_msg(vectors, "%s", error->message);
        ck_assert_int_eq(vectors->width, 2);
        expect_row(vectors, CAT, 0.5, -2);
        expect_row(vectors, STOP, 3, 4);
        ck_assert(!vectors->found[COW] && !vectors->found[NN_UNK]);
    }
}

TEST(a_tokens_own_spelling_wins_over_another_case)
{
    g_autoptr(nn_vectors) vectors = read_vectors("TOM 1 1\nCow 2 2\ntom 3 3\nCOW 4 4\n", NULL);
    expect_row(vectors, TOM, 1, 1);
    expect_row(vectors, SMALL_TOM, 3, 3);
    expect_row(vectors, COW, 2, 2);
}

TEST(other_files_are_refused_with_the_cause)
{
    const char *const cases[][2] = {{"", "holds no vectors"},
                                    {"5 2\n", "holds no vectors"},
                                    {"a cow\teine Kuh\n", "line 1 is not a word and"},
                                    {"cow 0,5 0,25\n", "line 1 is not a word and"},
                                    {"猫 1 2\ncow 1", "line 2 does not have 2"},
                                    {"猫 1 2\ncow 1 2 3\n", "line 2 does not have 2"},
                                    {"猫 1 2\ncow nan 1\n", "line 2 does not have 2"},
                                    {"1 1\ncow \x3F\x80\xFF\x01\n", "a binary file"},
                                    {"cow 1\n\xC3\xA8\xC3 1\n\xB9\xB7 1\n\xB9\xB8 1\n", "iconv"},
                                    {"PK\3\4", "a zip file"},
                                    {"Kuh 1 2\n", "for no token"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_msg(!read_vectors(cases[i][0], &error), "%s", cases[i][0]);
        assert_contains(error->message, cases[i][1]);
    }
}
