/* One corpus, as people, Windows and spreadsheets save it. */
#include "tests/examples/cli/command.h"

#define PAIRS "咖啡馆关门了。\tThe café is closed.\n走吧，她说。\t\"Go,\" she said.\n"
#define FIRST "The café is closed.\t咖啡馆关门了。"
#define SECOND "\"Go,\" she said.\t走吧，她说。"
#define QUOTED "\"\"\"Go,\"\" she said.\""

static void expect_pairs(const char *line, const char *report)
{
    command_result result = run_command(line);
    ck_assert_msg(g_str_equal(result.out, PAIRS), "%s%s", result.out, result.err);
    assert_contains(result.err, ": from column ");
    ck_assert_msg(*report ? strstr(result.err, report) != NULL : !strstr(result.err, "skipped"),
                  "%s", result.err);
}

TEST(every_way_of_saving_gives_the_same_pairs_and_reports_what_was_skipped)
{
    const char *const cases[][2] = {
        {"\uFEFF" FIRST "\r\n" SECOND "\r\n", ""},
        {FIRST "\r" SECOND, ""},
        {"\n" FIRST "\r\n \t \r" SECOND "\n\n", "3 blank (first at line 1)"},
        {FIRST "\t\t\n" SECOND "\t\t\n", ""},
        {FIRST "\tCC-BY 2.0 (France)\n" SECOND "\tCC-BY 2.0 (France)\n", ""},
        {"English\tChinese\n" FIRST "\n" SECOND, "1 taken for a header (line 1)"},
        {"My phrases\n" FIRST "\n" SECOND, "1 without a translation (line 1)"},
        {PAIRS, ""},
        {"The\u00A0cafe\u0301 is closed.\t咖啡馆关门了。\n" SECOND, ""},
        {FIRST "\n" QUOTED "\t走吧，她说。\n", ""},
        {"The café is closed.,咖啡馆关门了。\r\n" QUOTED ",走吧，她说。\r\n", ""},
        {"My phrases,,\n,,\nThe café is closed., \"咖啡馆关门了。\",\n" QUOTED ",走吧，她说。,",
         "skipped 2 lines"},
        {"sep=;\nThe café is closed.;咖啡馆关门了。\n" QUOTED ";走吧，她说。\n", "skipped 1 line"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_file(i % 2 ? "pairs.csv" : "pairs.tsv", cases[i][0], -1); /* the name plays no part */
        expect_pairs(i % 2 ? "gradus corpus pairs.csv" : "gradus corpus pairs.tsv", cases[i][1]);
    }
}

TEST(another_encoding_is_refused_with_the_line_and_the_flag_that_reads_it)
{
    const char *const encodings[] = {"GBK", "UTF-16", "UTF-16LE"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        test_encoded_file("pairs", PAIRS, encodings[i]);
        assert_command_fails("gradus corpus pairs", 1, "--encoding");
        assert_command_fails("gradus corpus pairs", 1, "line 1");
        g_autofree char *line = g_strconcat("gradus corpus pairs --encoding ", encodings[i], NULL);
        expect_pairs(line, "");
    }
}

TEST(training_reports_each_skipped_line_and_takes_any_path)
{
    test_file("我的 句子.txt",
              "English\t中文\n" FIRST "\n\n" SECOND "\nLost.\na b c d e f g h i j\t太长了。\n", -1);
    command_result result = run_command(
        "gradus train '我的 句子.txt' --valid '我的 句子.txt' --out '新 模型' --max-tokens 9 "
        "--embed 4 --hidden 4 --epochs 1 --min-count 1 --threads 1");
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.err, "1 blank (line 3), 1 taken for a header (line 1), "
                                "1 without a translation (line 5)");
    assert_contains(result.err, "line 6");
    const char *tokens = command_output("echo '關門Tom' | gradus tokenize --with '新 模型'");
    ck_assert_str_eq(tokens, "关 门 tom\n");
}
