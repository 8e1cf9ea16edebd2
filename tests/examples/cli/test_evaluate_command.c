/* gradus evaluate, and the model's options as a user meets them. */
#include "tests/examples/cli/command.h"
#include "tests/nn/translator/tiny.h"

#include <jansson.h>

static json_t *report_of(const char *line)
{
    json_t *report = json_loads(command_output(line), 0, NULL);
    ck_assert_ptr_nonnull(report);
    return report;
}

/* A model that answers "cats cats cats ..." to everything. */
static void save_parrot(void)
{
    nn_translator *translator = tiny_translator(tiny_settings("rnn", "dot"));
    int cats = nn_vocab_id(translator->vocab[NN_TARGET], "cats");
    tiny_parameter(translator, "decoder/output/bias")->data[cats] = 20;
    tiny_save(translator, "model");
    test_file("pairs", "猫。\tcats cats cats cats\n书。\tYou read books.\n我。\tI like cats.\n",
              -1);
}

TEST(the_worst_sentences_come_lowest_first_with_their_lines)
{
    save_parrot();
    json_t *report = report_of("gradus evaluate model pairs --max-length 4 --worst 9 --json");
    const json_t *worst = json_object_get(report, "worst");
    ck_assert_int_eq(json_array_size(worst), 3);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(worst, i), "line")),
                         (i + 1) % 3 + 1);
    ck_assert_ptr_null(json_object_get(report, "alignment"));
    json_decref(report);

    const char *text = command_output("gradus evaluate model pairs --max-length 4 --worst 1");
    assert_contains(text, "beam 5, 3 sentences");
    assert_contains(text, "line 2, sentence BLEU 0.0\n  source       书。");
    ck_assert_ptr_null(strstr(text, "line 3"));
}

TEST(columns_in_either_order_or_two_files_give_the_same_report)
{
    save_parrot();
    const char *first = command_output("gradus evaluate model pairs --beam 2");
    ck_assert_str_eq(first, command_output("cut -f1 pairs > zh; cut -f2 pairs > en; "
                                           "gradus evaluate model en zh --beam 2"));
}

TEST(the_builtin_corpus_also_scores_the_alignments)
{
    save_parrot();
    const char *text = command_output("gradus evaluate model builtin:pairs=5 --max-length 2");
    assert_contains(text, "on a true link");
    assert_contains(text, "diagonal");
}

TEST(a_source_past_the_limit_is_named_and_the_rest_scored)
{
    save_parrot();
    command_result result =
        run_command("{ yes 猫 | head -1025 | tr -d '\\n'; printf '\\tcats\\n'; } >> pairs; "
                    "gradus evaluate model pairs");
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, "pairs:4");
    assert_contains(result.out, "4 sentences");
}

TEST(bad_input_is_named)
{
    save_parrot();
    assert_command_fails("gradus evaluate model absent", 1, "absent");
    assert_command_fails("gradus evaluate model pairs --coverage-penalty -1", 2,
                         "coverage-penalty");
    assert_command_fails("gradus train pairs --out new --attention none --copy", 2,
                         "has no effect with --attention none");
    assert_command_fails("gradus train pairs --out new --preset transformer --cell gru", 2,
                         "--cell has no effect");
}

TEST(a_model_with_every_option_works_in_each_command)
{
    nn_settings settings = tiny_settings("gru", "concat");
    settings.local = "predictive";
    settings.copy = settings.coverage = settings.lexical = settings.latin_words = true;
    nn_translator *translator = tiny_translator(settings);
    tiny_parameter(translator, "decoder/copy/gate/bias")->data[0] = -30;
    tiny_save(translator, "model");
    test_file("pairs", "Zed看Zed书Zed\tzed zed\n", -1);

    ck_assert_str_eq(
        command_output("printf 'Zed看Zed书Zed\\n\\n  \\nKim看Kim书Kim\\n' | gradus translate "
                       "model --beam 3 --max-length 2 --coverage-penalty 0.1"),
        "zed zed\n\n\nkim kim\n");
    assert_contains(command_output("gradus evaluate model pairs --max-length 2 --worst 1"),
                    "sentence BLEU 100.0");
    assert_contains(command_output("gradus attend model 'Zed看Zed书Zed' --max-length 2 --json"),
                    "\"weights\"");
    assert_contains(command_output("gradus gradients model 'Zed看Zed书Zed' zed --json"),
                    "decoder/copy");
}
