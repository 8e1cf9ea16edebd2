/* Other tasks, and corpora that are read after training, through the command. */
#include "tests/examples/cli/command.h"

#include <jansson.h>

#define TRAIN "PATH=/none \"$0\" train --threads 1 "
#define TINY TRAIN "--embed 4 --hidden 4 --epochs 1 "

static double number_in(const char *line, const char *key)
{
    json_auto_t *report = json_loads(command_output(line), 0, NULL);
    ck_assert_msg(json_is_number(json_object_get(report, key)), "%s lacks %s", line, key);
    return json_number_value(json_object_get(report, key));
}

static void expect_said(const char *line, const char *message)
{
    command_result result = run_command(line);
    ck_assert_msg(result.status == 0, "%s: %s", line, result.err);
    assert_contains(result.err, message);
}

TEST(validation_and_evaluation_follow_trainings_order)
{
    test_file("train", "we was here\twe were here\nyou was out\tyou were out\n", -1);
    test_file("test", "he were here\the was here\n", -1);
    expect_said(TINY "train --valid test --out m",
                "test: from column 1 to column 2, in training's order");
    expect_said("gradus evaluate m test", "\"he were here\" to \"he was here\"");
    expect_said("gradus evaluate m test --reverse", "\"he was here\" to \"he were here\"");
    expect_said(TINY "train --valid test --reverse --out n", "test: from column 2 to column 1");
    expect_said("gradus quantize n --out q && gradus evaluate q test", "from column 2 to column 1");
    expect_said("cut -f 1 test > a; cut -f 2 test > b; gradus evaluate n a b",
                "from file 2 to file 1");

    test_file("wide", "a b\tc d\te f\n", -1);
    assert_command_fails(TINY "train --valid wide --out w", 1, "--valid-columns 2,3");
    expect_said(TINY "train --valid wide --valid-columns 3,1 --out w", "\"e f\" to \"a b\"");
}

TEST(a_corpus_that_seems_backwards_is_not_turned_but_named)
{
    test_file("train", "der Hund schläft\tthe dog sleeps\n", -1);
    test_file("test", "the dog sleeps\tder Hund schläft\n", -1);
    command_output(TINY "train --out m");
    expect_said("gradus evaluate m test", "from column 1 to column 2");
    expect_said("gradus evaluate m test", "the wrong way round");
}

TEST(pairs_that_training_saw_are_reported)
{
    test_file("train", "请开门。\tOpen the door.\n我来了。\tI am here.\n", -1);
    test_file("test", "He left.\t他走了。\nOpen the door.\t請開門。\n", -1);
    expect_said(TINY "train --valid test --out m",
                "1 of 2 pairs is also in training (first at line 2)");
    ck_assert(number_in("gradus evaluate m test --json", "seen_in_training") == 1);
}

TEST(a_corpus_with_no_pair_short_enough_gets_no_figure)
{
    test_file("train", "a b\tc d\n", -1);
    command_output(
        TINY "train --out m && { printf 'a b\\t'; yes c | head -n 1100 | tr '\\n' ' '; } > long");
    assert_command_fails("gradus evaluate m long", 1, "nothing to score");
    assert_command_fails(TINY "train --valid long --out n", 1, "nothing to score");
}

TEST(digits_are_reversed_and_the_scores_show_it)
{
    g_autoptr(GString) train = g_string_new(NULL), test = g_string_new(NULL);
    for (int i = 0; i < 500; i++) {
        int n = (i * 377 + 123) % 1000;
        g_string_append_printf(i < 460 ? train : test, "%03d\t%d%d%d\n", n, n % 10, n / 10 % 10,
                               n / 100);
    }
    test_file("train", train->str, -1);
    test_file("test", test->str, -1);
    ck_assert(
        number_in(TRAIN
                  "train --out m --embed 24 --hidden 48 --epochs 10 --lr 0.01 --json | tail -n 1",
                  "valid_chrf") > 90);
    ck_assert(number_in("gradus evaluate m test --json", "exact") >= 0.95);
}

TEST(score_has_chrf_and_exact_matches_and_suits_the_script)
{
    test_file("kana", "ねこがすきです。\nあめです。\n\n\n", -1);
    const char *line = "printf 'ねこがすきです。\\nあめです。' | gradus score kana --json";
    ck_assert(number_in(line, "bleu") == 100 && number_in(line, "chrf") == 100);
    ck_assert(number_in("printf 'ねこがすきです。\\n\\n' | gradus score kana --json", "exact") ==
              0.5);
    assert_command_fails("printf 'a\\nb\\nc\\n' | gradus score kana", 1, "4 lines");
    assert_command_fails("echo a | gradus score kana", 1, "4 lines");

    test_encoded_file("windows", "Ça gèle déjà à Noël .\r\n", "CP1252");
    ck_assert(
        number_in("echo 'Ça gèle déjà à Noël .' | gradus score windows --encoding CP1252 --json",
                  "bleu") == 100);
    assert_command_fails("gradus score windows --encoding CP1252 < windows", 1, "--input-encoding");
    ck_assert(
        number_in("gradus score windows --encoding CP1252 --input-encoding CP1252 --json < windows",
                  "exact") == 1);
}

TEST(translate_keeps_in_step_with_line_feeds_and_ranks_even_one)
{
    test_file("train", "a b\tc d\n", -1);
    command_output(TINY "train --out m");
    ck_assert_str_eq(
        command_output("printf 'a\\rb\\nb\\r\\r\\n' | gradus translate m --n-best 1 | cut -f 1"),
        "1\n2\n");
}

TEST(resuming_an_ended_training_does_nothing)
{
    test_file("train", "a b\tc d\n", -1);
    command_output(TINY "train --out m --resume && cat m m.metrics.tsv > before");
    expect_said(TINY "train --out m --resume && cat m m.metrics.tsv | cmp - before",
                "nothing to resume");
    ck_assert(number_in(TINY "train --out m --resume --json", "best_epoch") == 1);
    assert_command_fails(TINY "train --out m --resume --epochs 9", 1, "another --epochs");
    assert_command_fails("echo mine > notes; " TINY "train --out notes --resume", 1, "not a model");
}

/* Version 0.1 began it, with other presets and a split that did not fold traditional characters. */
TEST(a_checkpoint_of_the_first_version_resumes)
{
    g_autofree char *folder = g_canonicalize_filename("tests/nn/train/release", NULL);
    g_autofree char *quoted = g_shell_quote(folder);
    g_autofree char *line =
        g_strdup_printf("cp %s/* . && " TRAIN "pairs.tsv --out m --resume --reverse "
                        "--embed 4 --hidden 4 --epochs 300 --precision f32",
                        quoted);
    expect_said(line, "resuming after step");
}
