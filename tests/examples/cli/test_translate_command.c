#include "tests/examples/cli/command.h"
#include "tests/nn/train/training.h"

#define TRANSLATE "gradus translate m --threads 1 --max-length 3 "

static void save_model(void)
{
    g_autoptr(training) t = training_new(small_settings(), "m");
    ck_assert(nn_translator_save(t->translator, t->path, NULL));
}

static void assert_matches(const char *text, const char *pattern)
{
    ck_assert_msg(g_regex_match_simple(pattern, text, 0, 0), "%s is not like: %s", pattern, text);
}

TEST(a_line_comes_out_for_each_that_goes_in_even_a_bad_one)
{
    save_model();
    g_autofree char *too_long = g_strnfill(NN_MAX_SENTENCE_TOKENS + 1, '1');
    g_autofree char *input = g_strdup_printf("我\n\n   \n\xff\n%s\n你𠮷", too_long);
    test_file("in", input, -1);
    command_result result = run_command(TRANSLATE "in");
    ck_assert_int_eq(result.status, 1);
    assert_matches(result.out, "^.+\n\n\n\n\n.+\n\\z");
    assert_contains(result.err, "in:5: the sentence has 1025 tokens");
    assert_contains(result.err, "in:6: not in the model's vocabulary: 𠮷");
    assert_contains(result.err, "2 of 6 lines were refused");
}

TEST(an_open_pipe_gets_each_answer_at_once_and_repeats_hit_the_cache)
{
    save_model();
    command_result result = run_command(
        "mkfifo in out; " TRANSLATE "--cache 5 < in > out & exec 3> in 4< out;"
        "for text in 我 你 我; do echo $text >&3; read -r line <&4; echo \"$line\"; done;"
        "exec 3>&-; wait $!");
    ck_assert_int_eq(result.status, 0);
    assert_matches(result.out, "^(.+)\n.+\n\\1\n\\z");
    assert_contains(result.err, "cache: hits 1, misses 2");
}

TEST(n_best_lists_come_as_text_or_json)
{
    save_model();
    assert_matches(command_output("echo 我 | " TRANSLATE "--n-best 2"),
                   "^(1\t-[0-9.]+\t.*\n){2}\\z");
    assert_matches(
        command_output("echo 我𠮷 | " TRANSLATE "--n-best 2 --json"),
        "^{\"source\": \"我𠮷\", \"search\": \"beam 5\", \"translation\": (\".*\"), \"n_best\": "
        "\\[{\"translation\": \\1, .*}, {.*}\\], \"unknown\": \\[\"𠮷\"\\]}\n\\z");
}

TEST(bad_flags_and_files_are_refused)
{
    assert_command_fails(TRANSLATE "", 1, "m: no such file");
    assert_command_fails(TRANSLATE "--beam 2 --n-best 3", 2, "--n-best 3 needs");
    assert_command_fails(TRANSLATE "--beam 257", 2, "from 1 to 256");
    assert_command_fails(TRANSLATE "--n-best 0", 2, "--n-best takes");
    assert_command_fails(TRANSLATE "--max-length -3", 2, "--max-length takes");
    assert_command_fails(TRANSLATE "--length-penalty nan", 2, "--length-penalty takes");
    assert_command_fails(TRANSLATE "--coverage-penalty 1x", 2, "--coverage-penalty takes");
    assert_command_fails(TRANSLATE "--cache many", 2, "--cache takes");
}
