#include "nn/text/corpus.h"
#include "tests/nn/text/files.h"

#define PAIRS "猫在睡觉。=The cat sleeps.|快来，小王！=Come, Wang!|"

/* Takes the corpus. `skipped` is the whole report, or NULL for none. */
static void expect_corpus(nn_corpus *read, const char *pairs, const char *skipped)
{
    g_autoptr(nn_corpus) corpus = read;
    ck_assert_ptr_nonnull(corpus);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < corpus->count; i++)
        g_string_append_printf(text, "%s=%s|", corpus->pairs[i].source, corpus->pairs[i].target);
    ck_assert_str_eq(text->str, pairs);
    g_autofree char *report = nn_corpus_describe_skipped(corpus);
    ck_assert_pstr_eq(report, skipped);
}

static nn_corpus *read_one(const char *text, GError **error)
{
    return nn_corpus_read(test_file("pairs", text, -1), NULL, error);
}

static nn_corpus *read_two(const char *first, const char *second, GError **error)
{
    return nn_corpus_read_parallel(test_file("one", first, -1), test_file("two", second, -1), NULL,
                                   error);
}

static void expect_refusal(const char *first, const char *second, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(second ? read_two(first, second, &error) : read_one(first, &error));
    assert_contains(error->message, cause);
}

TEST(files_as_people_save_them_give_the_same_pairs)
{
    const char *files[] = {
        "猫在睡觉。\tThe cat sleeps.\n快来，小王！\tCome, Wang!\n",
        "The cat sleeps.\t猫在睡觉。\tCC-BY 2.0 one\nCome, Wang!\t快来，小王！\tCC-BY 2.0 two",
        "\uFEFF猫在睡觉。\tThe cat sleeps.\t\t\r\n快来，小王！ \t Come, Wang!\t\t\r\n",
        "\t7\t猫在睡觉。\ts1\tThe cat sleeps.\n\t8\t快来，小王！\ts2\tCome, Wang!\n",
        "\"猫在睡觉。\"\t\"The cat sleeps.\"\n\"快来，小王！\"\t\"Come, Wang!\"\n",
        "猫在睡觉。,The cat sleeps.\n快来，小王！,\"Come, Wang!\"\n",
        "猫在睡觉。;\"The cat\r\nsleeps.\"\r\n快来，小王！;Come, Wang!\r\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_corpus(read_one(files[i], NULL), PAIRS, NULL);
    expect_corpus(nn_corpus_read(test_encoded_file("gbk", files[0], "GBK"), "GBK", NULL), PAIRS,
                  NULL);
}

TEST(without_exactly_one_chinese_side_the_first_is_the_source)
{
    expect_corpus(read_one("Hund\tdog\n", NULL), "Hund=dog|", NULL);
    expect_corpus(read_one("學\t学\n", NULL), "學=学|", NULL);
    expect_corpus(read_one("1 2\t2 1\n3 4\t4 3\n", NULL), "1 2=2 1|3 4=4 3|", NULL);
}

TEST(quotation_marks_are_text_unless_the_whole_file_is_quoted)
{
    expect_corpus(read_one("\"Go.\"\t走\n\"No,\" I said.\t不\n", NULL),
                  "走=\"Go.\"|不=\"No,\" I said.|", NULL);
    expect_corpus(read_one("\"\"\"No,\"\" I said.\"\t不\n", NULL), "不=\"No,\" I said.|", NULL);
    expect_corpus(read_one("\"Go\t走\nnow.\"\t现在\n", NULL), "走=\"Go|现在=now.\"|", NULL);
}

TEST(every_skipped_line_is_counted_with_its_reason)
{
    g_autoptr(nn_corpus) corpus = read_one("My phrases\n\nEnglish\t中文\n"
                                           "The cat sleeps.\t猫在睡觉。\n \t\u00A0\n"
                                           "Lost.\tCC-BY 2.0\nCome, Wang!\t快来，小王！\n",
                                           NULL);
    ck_assert_int_eq(corpus->pairs[1].line, 7);
    expect_corpus(g_steal_pointer(&corpus), PAIRS,
                  "skipped 5 lines: 2 blank (first at line 2), 1 taken for a header (line 3), "
                  "2 without a translation (first at line 1)");
}

TEST(only_a_first_row_of_names_is_a_header)
{
    const char *header = "skipped 1 line: 1 taken for a header (line 1)";
    expect_corpus(read_one("source_text,target_text\nHund,dog\n", NULL), "Hund=dog|", header);
    expect_corpus(read_one("Front\tBack\ndog\t狗\ncat\t猫\n", NULL), "狗=dog|猫=cat|", header);
    expect_corpus(read_one("English.\t英语。\nChinese\t中文\n", NULL),
                  "英语。=English.|中文=Chinese|", NULL);
}

TEST(a_column_of_language_tags_is_passed_over)
{
    g_autoptr(nn_corpus) corpus =
        read_one("deu\teins\tone\ndeu\tzwei\ttwo\ndeu\tdrei\tthree\ndeu\tvier\tfour\n", NULL);
    ck_assert_str_eq(corpus->pairs[3].source, "vier");
    ck_assert_str_eq(corpus->pairs[3].target, "four");
}

TEST(a_file_without_clear_pairs_is_refused_with_the_cause)
{
    expect_refusal("", NULL, "pairs: no sentence pairs; it is empty");
    expect_refusal("en\tzh\n", NULL, "header");
    expect_refusal("\nThe cat sleeps.\nCome, Wang!\nGo.\n", NULL, "line 2 has no tab");
    expect_refusal("Go.,走\nCome, Wang!,快来\n", NULL, "line 1 has 2 columns but line 2 has 3");
    expect_refusal("Go.,走\n\"Come,快来\nStop.,停\n", NULL, "line 2 has a stray quotation mark");
}

TEST(parallel_files_stay_in_step)
{
    expect_corpus(
        read_two("The cat sleeps.\n\nCome, Wang!\n\n", "猫在睡觉。\r\n走\r\n快来，小王！", NULL),
        PAIRS, "skipped 1 line: 1 without a translation (line 2)");
    expect_corpus(read_two("a\tb\nc\u2028d\n", "e\nf\n", NULL), "a\tb=e|c\u2028d=f|", NULL);
    expect_refusal("a\nb\nc\n", "d\ne\n", "the first has 3 lines but");
    expect_refusal("a\rb\nc\n", "d\ne\nf\n", "a stray carriage return");
    expect_refusal("a\n\nb\nc\n", "d\ne\nf\n\n", "line 2 is blank only in the first, and line 4");
    expect_refusal("a\nb\n\nc\n", "\nd\ne\nf\n", "out of step");
    expect_refusal("a\tb\nc\td\n", "e\tf\ng\th\n", "both have tab-separated columns");
}
