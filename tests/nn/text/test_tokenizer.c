#include "nn/text/tokenizer.h"
#include "tests/support/test.h"

static void expect_tokens(const nn_tokenizer *tokenizer, const char *text, const char *expected)
{
    g_auto(GStrv) tokens = nn_tokenize(tokenizer, text);
    g_autofree char *joined = g_strjoinv("|", tokens);
    ck_assert_str_eq(joined, expected);
}

static void expect_round_trip(const nn_tokenizer *tokenizer, const char *text, const char *expected)
{
    g_auto(GStrv) tokens = nn_tokenize_for_model(tokenizer, text);
    g_autofree char *joined = nn_detokenize(tokenizer, (const char *const *)tokens);
    ck_assert_str_eq(joined, expected);
}

TEST(treebank_follows_the_penn_rules)
{
    const nn_tokenizer *treebank = &nn_treebank_tokenizer;
    expect_tokens(treebank, "\"Hi,\" she said. \"I can't pay $3.50.\"",
                  "``|Hi|,|''|she|said.|``|I|ca|n't|pay|$|3.50|.|''");
    expect_tokens(treebank, "Cannot, gonna; 'Tis 3,000 dogs' (at 10:30)--wait...",
                  "Can|not|,|gon|na|;|'T|is|3,000|dogs|'|(|at|10:30|)|--|wait|...");
    expect_tokens(treebank, "wannabe écannot <eos>", "wannabe|écannot|<|eos|>");
    expect_tokens(treebank, " \u00A0", "");
}

TEST(english_comes_back_as_it_was_written)
{
    const char *sentences[] = {
        "don't",
        "i've",
        "\"hi,\" she said. \"i can't pay $3.50.\"",
        "we cannot wait (really): it's 50% of the dogs' food!",
        "'tis gonna rain... isn't it?",
        "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
        expect_round_trip(&nn_treebank_tokenizer, sentences[i], sentences[i]);
    expect_round_trip(&nn_treebank_tokenizer, "“I DON’T.”", "\"i don't.\"");
}

TEST(chars_gives_a_token_for_each_character)
{
    expect_tokens(&nn_chars_tokenizer, "我爱𠮷", "我|爱|𠮷");
    expect_tokens(&nn_chars_tokenizer, " 我\u3000a b,", "我|a|b|,");
}

TEST(chinese_comes_back_with_chinese_punctuation)
{
    const nn_tokenizer *chars = &nn_chars_tokenizer;
    expect_round_trip(chars, "他说：“你好，Tom！”", "他说：“你好，Tom！”");
    expect_round_trip(chars, "他说: \"去 New York 吗?\"", "他说：“去New York吗？”");
    expect_round_trip(chars, "「他說『好』給O'Neil聽」", "“他說‘好’給O'Neil聽”");
    expect_round_trip(chars, "\"Hi, Tom.\" It's me.", "\"Hi, Tom.\" It's me.");
}

TEST(a_stored_name_finds_its_tokenizer)
{
    ck_assert_ptr_eq(nn_tokenizer_named("chars", NULL), &nn_chars_tokenizer);
    ck_assert_ptr_eq(nn_tokenizer_named("treebank", NULL), &nn_treebank_tokenizer);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_tokenizer_named("syllables", &error));
    ck_assert(g_error_matches(error, NN_ERROR, NN_ERROR_USAGE));
}

TEST(treebank_only_adds_spaces_to_text_without_double_quotes)
{
    const char *pieces[] = {".", ",", "'s", "n't", " ", "--", "(", "3", "é", "我", "can", "not"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 500; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < trial % 12; i++)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_auto(GStrv) tokens = nn_tokenize(&nn_treebank_tokenizer, text->str);
        bool whole_characters = true;
        for (char **token = tokens; *token; token++)
            whole_characters &= **token && g_utf8_validate(*token, -1, NULL);
        ck_assert(whole_characters);
        g_autofree char *joined = g_strjoinv("", tokens);
        g_string_replace(text, " ", "", 0);
        ck_assert_str_eq(joined, text->str);
    }
}
