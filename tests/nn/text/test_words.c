#include "nn/text/normalize.h"
#include "nn/text/tokenizer.h"

#include "tests/support/test.h"

static void expect_tokens(const char *text, const char *expected)
{
    g_auto(GStrv) tokens = nn_tokenize_for_model(&nn_words_tokenizer, text);
    g_autofree char *spaced = g_strjoinv(" ", tokens);
    ck_assert_str_eq(spaced, expected);
    g_autofree char *joined = nn_detokenize(&nn_words_tokenizer, (const char *const *)tokens);
    ck_assert_str_eq(joined, text);
}

TEST(only_the_edges_of_a_word_come_off)
{
    expect_tokens("She is late. We aren't.", "She is late . We are n't .");
    expect_tokens("\"Ann's R&D costs HK$9,\" (or $2)...",
                  "“ Ann 's R&D costs HK$9 , ” ( or $ 2 ) ...");
    expect_tokens("Mail a@b.net, or see http://b.net/?x=1 on F#!",
                  "Mail a@b.net , or see http://b.net/?x=1 on F# !");
    expect_tokens("C'est l'eau ! ¿Qué?", "C' est l' eau ▁! ¿ Qué ?");
}

TEST(a_chinese_name_leaves_the_punctuation_english)
{
    expect_tokens("Yes, 张伟民!", "Yes , 张伟民 !");
}

TEST(joining_gives_any_normalized_text_back)
{
    const char *pieces[] = {".", ",", "\"", "'", "(", ")", "$", "%", " ",  " ",
                            "-", "3", "Ab", "é", "!", "#", "«", "»", "x's"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 3000; trial++) {
        g_autoptr(GString) typed = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 12); i > 0; i--)
            g_string_append(typed, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *text = nn_normalize(typed->str);
        g_auto(GStrv) tokens = nn_tokenize_for_model(&nn_words_tokenizer, text);
        g_autofree char *joined = nn_detokenize(&nn_words_tokenizer, (const char *const *)tokens);
        ck_assert_str_eq(joined, text);
    }
}
