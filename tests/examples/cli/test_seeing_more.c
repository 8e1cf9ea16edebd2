/* Figures, files of sentences, what if, gradus trace and gradus neighbours */
#include "tests/examples/cli/command.h"
#include "tests/nn/translator/tiny.h"

static void save_model(void)
{
    tiny_save(tiny_translator(tiny_settings("lstm", "concat")), "m");
}

TEST(figures_go_by_the_files_ending_and_are_redrawn_without_force)
{
    save_model();
    const char *draw = "gradus gradients m 猫 cats --out g.pdf --grey --title T --width 12cm && "
                       "gradus attend m 猫 --out a.svg --width 2in --no-title";
    command_output(draw);
    command_output(draw);
    ck_assert_str_eq(command_output("head -c 4 g.pdf; head -c 4 g.saliency.pdf"), "%PDF%PDF");
    assert_contains(command_output("head -n 2 a.svg"), "width=\"192px\"");
    assert_command_fails("echo >> a.svg; gradus attend m 猫 --out a.svg", 1, "--force");
    assert_command_fails("gradus attend m 猫 --out b.svg --width 12", 2, "such as 12cm");
    assert_command_fails("gradus attend m 猫 --out b.svg --width 12ft", 2, "such as 12cm");
    assert_command_fails("gradus attend m 猫 --out b.html --grey", 2, "--grey goes with");
}

TEST(a_file_gets_a_picture_for_each_line_or_one_page)
{
    save_model();
    command_output("printf '\\357\\273\\277猫看我。\\r\\n\\r\\n 你看书。\\t\\r\\n\\r\\n' > s; "
                   "printf 'cats\\n\\nyou read' > t");
    ck_assert_str_eq(command_output("gradus attend m s --target t --out a.png && ls a.*"),
                     "cats\nyou read\na.1.png\na.3.png\n");
    ck_assert_str_eq(command_output("gradus attend m - --out a.html < s > /dev/null && "
                                    "grep -o '\"title\":[^,]*' a.html"),
                     "\"title\":\"猫看我。\"\n\"title\":\"你看书。\"\n");
    assert_command_fails("echo mine > a.3.png; gradus attend m s --out a.png --force", 1,
                         "a.3.png");
    assert_command_fails("cp t t.html; gradus attend m s --target t.html --out t.html --force", 1,
                         "overwrite an input");
    assert_command_fails("gradus attend m s --hide 猫", 1, "s:3: there is no");
    assert_command_fails("gradus attend m s --target cats --json", 2, "must be one too");
    assert_command_fails("echo x | gradus attend m s --target - --json", 1, "s has 3 lines");
    assert_command_fails("gradus attend m typo.txt --json", 1, "typo.txt");
    assert_command_fails("printf '猫\\tcat' | gradus attend m - --json", 1, ":1: a tab");
    assert_command_fails("echo | gradus attend m - --json", 1, "has no sentence");
    assert_command_fails("seq 501 | gradus attend m - --json", 1, "limit of 500");
}

TEST(what_if_prints_before_and_after_even_without_attention)
{
    tiny_save(tiny_translator(tiny_settings("rnn", "none")), "m");
    const char *said =
        command_output("gradus attend m 猫看我。 --hide 猫 --start 'you read' --out a.png");
    ck_assert(g_str_has_prefix(said, "before\n"));
    assert_contains(said, "\nafter: 猫 hidden, starting with “you read”\n  you read");
    assert_contains(command_output("gradus attend m 猫看我。 --hide 看我 --json | tail -n 1"),
                    "\"hidden\": [1, 2], \"forced\": 0}");
    assert_command_fails("gradus attend m 猫 --start you --target cats", 2, "no start to force");
}

TEST(the_page_of_a_very_long_pair_has_saliency_only_on_request)
{
    save_model();
    const char *line = "gradus attend m \"$(yes 猫 | head -n 125)\" --out a.html "
                       "--target \"$(yes me | head -n 125)\"";
    assert_contains(run_command(line).err, "--saliency adds it");
    command_output("grep -q '\"saliency\":null' a.html");
    g_autofree char *asked =
        g_strconcat(line, " --saliency && grep -q '\"saliency\":..0' a.html", NULL);
    command_output(asked);
}

TEST(trace_lists_prints_and_draws)
{
    save_model();
    assert_contains(command_output("gradus trace m 猫看我。"), "  decoder/layer 0/forget ");
    const char *table = command_output("gradus trace m 猫看我。 --tensor forget --target cats");
    ck_assert(g_regex_match_simple(
        "^encoder/forward/layer 0/forget, 6 units\n.*token\n( +0\\.\\d+){3}  猫\n", table, 0, 0));
    assert_contains(table, "  cats\n");
    assert_contains(
        command_output("gradus trace m m 猫 --tensor c --out c.svg --json && test -s c.svg"),
        "\"tokens\": [\"猫\", \"<eos>\"], \"values\": [[");
    assert_command_fails("gradus trace m 猫 --tensor keep", 2, "no tensor \"keep\"");
    assert_command_fails("gradus trace m 猫 --out a.png", 2, "needs a --tensor");
    assert_command_fails("printf '猫\\n猫' | gradus trace m -", 1, "one sentence");
}

TEST(neighbours_finds_the_side_that_has_the_word)
{
    save_model();
    ck_assert(g_regex_match_simple("^cats, in the target embedding:\n(.*\\d  \\S+\n){2}"
                                   "猫.*source embedding:\n(.*\n){2}$",
                                   command_output("gradus neighbours m Cats 猫 --count 2"), 0, 0));
    ck_assert_str_eq(command_output("gradus neighbours m 喜欢 . --json | wc -l | xargs"), "3\n");
    assert_command_fails("gradus neighbours m cats --side source", 1, "source vocabulary");
    assert_command_fails("gradus neighbours m '<eos>'", 1, "not in the model's");
}
