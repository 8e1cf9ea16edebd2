#include "tests/examples/cli/command.h"

#include <jansson.h>
#include <unistd.h>

static void expect_output(const char *line, const char *expected)
{
    const char *output = command_output(line);
    ck_assert_str_eq(output, expected);
}

static void expect_in_output(const char *line, const char *part)
{
    const char *output = command_output(line);
    assert_contains(output, part);
}

TEST(help_and_version_go_to_standard_output)
{
    expect_in_output("gradus --version", "gradus 0.1.0\nf32 products: ");
    expect_in_output("gradus --help", "  tokenize ");
    expect_in_output("gradus score --help", "Example:\n  gradus score ");
    expect_in_output("gradus tokenize -h", "--encoding");
}

TEST(bad_usage_exits_with_2)
{
    assert_command_fails("gradus", 2, "Commands:");
    assert_command_fails("gradus 翻译", 2, "unknown command \"翻译\"");
    assert_command_fails("gradus corpus", 2, "it takes CORPUS");
    assert_command_fails("gradus corpus a b c", 2, "unexpected argument \"c\"");
    assert_command_fails("gradus corpus builtin:all", 2, "train, valid and test");
    assert_command_fails("gradus corpus a --fast", 2, "--fast");
    assert_command_fails("gradus corpus a --encoding klingon", 2, "klingon");
    assert_command_fails("gradus tokenize", 2, "either --with or --learn");
    assert_command_fails("gradus score a --tokenize 14b", 2, "13a|zh|none");
}

TEST(bad_data_and_a_failed_write_exit_with_1)
{
    assert_command_fails("gradus corpus \"$(printf 'a\\033[2J\\377')\"", 1,
                         "gradus corpus: a\\x1b[2J\\xff: No such file");
    assert_command_fails("gradus --version >&-", 1, "cannot write to standard output");
    if (access("/dev/full", W_OK) == 0)
        assert_command_fails("yes | gradus tokenize --with chars >/dev/full", 1, "No space left");
}

TEST(corpus_prints_normalized_pairs_and_reports_the_rest)
{
    test_file("我的 句子.txt", "It’s a cafe\u0301.\t是咖啡馆吗?\n\n", -1);
    command_result result = run_command("gradus corpus '我的 句子.txt'");
    ck_assert_str_eq(result.out, "是咖啡馆吗？\tIt's a caf\u00E9.\n");
    assert_contains(result.err, "我的 句子.txt: skipped 1 line: 1 blank (line 2)\n");
    test_encoded_file("en", "Go.\n", "GBK");
    test_encoded_file("zh", "走。\n", "GBK");
    assert_command_fails("gradus corpus en zh", 1, "zh: line 1 is not valid UTF-8");
    expect_output("gradus corpus en zh --encoding GBK --reverse --json",
                  "{\"source\": \"Go.\", \"target\": \"走。\", \"line\": 1}\n");
}

TEST(builtin_names_a_part_of_the_synthetic_corpus)
{
    const char *valid = command_output("gradus corpus builtin:valid");
    const char *test = command_output("gradus corpus builtin:test");
    assert_contains(valid, "。\t");
    ck_assert(!g_str_equal(valid, test));
}

TEST(tokenize_gives_a_line_for_each_line)
{
    expect_output("printf \"I can't.\\n\\nGo\" | gradus tokenize --with treebank",
                  "I ca n't .\n\nGo\n");
    expect_output("echo 我爱𠮷 | gradus tokenize --with=chars --json",
                  "{\"tokens\": [\"我\", \"爱\", \"𠮷\"]}\n");
    command_result result =
        run_command("printf 'ab\\n\\377\\ncd\\n' | gradus tokenize --with chars");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.out, "a b\n\nc d\n");
    assert_contains(result.err, "standard input: line 2");
}

TEST(score_reports_bleu_and_its_settings)
{
    test_file("first", "a b c d e\nf\n", -1);
    test_file("second", "x\ny z\n", -1);
    const char *output =
        command_output("printf 'A b c d e\\n\\n' | gradus score second first --lowercase --json");
    json_t *result = json_loads(output, 0, NULL);
    ck_assert_double_eq_tol(json_real_value(json_object_get(result, "bleu")), 81.87, 0.005);
    json_decref(result);
    assert_command_fails("echo a | gradus score first", 1, "2 lines but standard input has 1");
}

TEST(score_never_gives_a_silent_zero)
{
    test_file("zh", "我喜欢学习\n", -1);
    expect_in_output("gradus score zh <zh", "BLEU 100.00");
    expect_in_output("gradus score zh <zh", "tokenize zh");
    expect_in_output("gradus score zh --tokenize 13a <zh 2>&1", "use --tokenize zh");
    test_file("short", "go .\n", -1);
    expect_in_output("gradus score short --smooth none <short 2>&1", "BLEU is 0 because");
    expect_in_output("gradus score short --effective-order <short", "BLEU 100.00");
}

TEST(tokenize_learns_subwords_and_gives_every_line_back)
{
    const char *text = "测试，和,\n\n a\u2028b\tlow low \n";
    test_file("text", text, -1);
    command_output("gradus tokenize text --learn bpe --subwords 270 --out bpe.json");
    expect_output("gradus tokenize text --with bpe.json --ids >ids && "
                  "gradus tokenize ids --with bpe.json --decode",
                  text);
    expect_output("echo 'low!' | gradus tokenize --with bpe.json --json",
                  "{\"tokens\": [\"low\", \"!\"]}\n");
    expect_output("gradus tokenize text --learn wordpiece --lowercase >pieces.json && "
                  "echo LOW x | gradus tokenize --with pieces.json",
                  "low [UNK]\n");

    assert_command_fails("gradus tokenize text --learn bpe --out bpe.json", 1, "--force");
    assert_command_fails("echo 1 999 | gradus tokenize --with bpe.json --decode", 1,
                         "\"999\" is not an id");
    assert_command_fails("gradus tokenize text --with chars --ids", 2, "--ids needs");
    assert_command_fails("gradus tokenize text --with chars --out x", 2, "--out needs --learn");
    assert_command_fails("gradus tokenize text --with missing.json", 1,
                         "missing.json: no such file");
    assert_command_fails("gradus tokenize --learn bpe </dev/null", 1, "no text");
}
