/* gradus experiment and gradus compare. */
#include "tests/examples/cli/command.h"

#include "nn/base/json.h"

/* Without gnuplot on the PATH, which is faster. $0 is the command itself. */
#define TINY "--preset classic --embed 6 --hidden 10 --batch 16 --threads 2 "
#define PAIRS "builtin:pairs=120,words=3-5 "
#define COMMAND "PATH=/none \"$0\" experiment " TINY "--max-length 6 --seeds 2 "
#define EXPERIMENT COMMAND PAIRS "--epochs 1 "
#define TRAIN "PATH=/none \"$0\" train " TINY PAIRS "--epochs 1 "

static json_t *report_of(const char *line)
{
    json_t *report = json_loads(command_output(line), 0, NULL);
    ck_assert_ptr_nonnull(report);
    return report;
}

static const json_t *field(const json_t *report, const char *list, int index, const char *key)
{
    const json_t *value =
        json_object_get(json_array_get(json_object_get(report, list), index), key);
    ck_assert_msg(value, "%s[%d] has no %s", list, index, key);
    return value;
}

/* The variants of the line's report, as "name:seeds name:seeds ". */
static const char *variants_of(const char *line)
{
    g_autoptr(json_t) report = report_of(line);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(json_object_get(report, "variants")); i++)
        g_string_append_printf(text, "%s:%d ",
                               json_string_value(field(report, "variants", i, "name")),
                               (int)json_integer_value(field(report, "variants", i, "seeds")));
    return g_intern_string(text->str);
}

TEST(each_run_is_the_model_that_train_makes_and_has_the_score_that_evaluate_gives)
{
    g_autoptr(json_t) report =
        report_of(EXPERIMENT "--vary cell=rnn,gru --seed 5 --metric chrf --out e --json");
    command_output("PATH=/none \"$0\" train e/train.jsonl --valid e/valid.jsonl " TINY
                   "--threads 1 --epochs 1 --cell gru --seed 6 --out m &&"
                   "cmp m e/cell=gru/seed-6.safetensors && test -s e/index.html");
    g_autoptr(json_t) alone = report_of("gradus evaluate m e/test.jsonl --max-length 6 --json");
    const json_t *second = json_array_get(field(report, "variants", 1, "runs"), 1);
    ck_assert_double_gt(json_number_value(json_object_get(alone, "chrf")), 0);
    ck_assert(json_equal(json_object_get(second, "score"), json_object_get(alone, "chrf")));
    ck_assert(json_equal(json_object_get(second, "bleu"), json_object_get(alone, "bleu")));
    ck_assert_str_eq(command_output("cat e/*.jsonl | sort -u | wc -l | tr -d ' '"), "120\n");

    g_autoptr(json_t) again = report_of(
        "gradus compare e/cell=rnn e/cell=gru e/test.jsonl --max-length 6 --metric chrf --json");
    ck_assert(json_equal(json_object_get(report, "verdicts"), json_object_get(again, "verdicts")));
}

TEST(variants_combine_and_a_flag_goes_only_where_it_has_an_effect)
{
    ck_assert_str_eq(variants_of(EXPERIMENT "--seeds 1 --vary attention=none,dot --vary coverage "
                                            "--query current --out a --json"),
                     "attention=none,coverage=off:1 attention=none:1 attention=dot,coverage=off:1 "
                     "attention=dot,coverage=on:1 ");
    ck_assert_str_eq(variants_of(EXPERIMENT "--seeds 1 --tie --change 'tie=off hidden=12' "
                                            "--vary beam=1,2 --out b --json"),
                     "beam=1:1 beam=2:1 tie=off,hidden=12,beam=1:1 tie=off,hidden=12,beam=2:1 ");
    ck_assert_str_eq(command_output("cd b; ls */*.safetensors"),
                     "tie=off,hidden=12/seed-1.safetensors\nunchanged/seed-1.safetensors\n");
    assert_contains(command_output("gradus info b/tie*/*.safetensors --json"), "\"tie\": false");
}

TEST(a_mistake_is_refused_before_any_training_and_leaves_nothing)
{
    const char *const mistakes[][2] = {
        {"--vary cell=lstm,mien", "cell=mien: cell is \"mien\""},
        {"--vary cel=lstm,gru", "cannot vary \"cel\""},
        {"--vary reverse=on,off", "cannot vary \"reverse\""},
        {"--vary cell=gru", "needs two values"},
        {"--vary cell=gru,gru", "has a value twice"},
        {"--vary cell=gru,rnn --cell lstm", "also given as a flag"},
        {"--vary cell=gru,rnn --change cell=lstm", "varied twice"},
        {"--vary tie=on,maybe", "on or off"},
        {"--vary lr=0.1,fast", "--lr takes a number"},
        {"--vary heads=1,2", "--heads has no effect"},
        {"--vary seed=1,2", "would share seeds"},
        {"--vary lr=1,2,3,4,5,6,7,8,9 --vary clip=1,2,3,4,5,6,7,8", "limit of 64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *line = g_strconcat(EXPERIMENT "--out e ", mistakes[i][0], NULL);
        assert_command_fails(line, 2, mistakes[i][1]);
        ck_assert_str_eq(command_output("ls -A"), "");
    }
}

#define CHECKSUMS "find e -type f | sort | xargs cksum"

TEST(a_folder_gains_seeds_and_variants_but_never_mixes_experiments)
{
    command_output(EXPERIMENT "--seeds 1 --vary cell=rnn,gru --out e");
    const char *before = command_output(CHECKSUMS);
    assert_command_fails(EXPERIMENT "--vary cell=rnn,lstm --out e", 1, "has the variant cell=gru");
    assert_command_fails(EXPERIMENT "--vary cell=rnn,gru --lr 0.1 --out e", 1, "another --lr");
    assert_command_fails(EXPERIMENT "--vary cell=rnn,gru --reverse --out e", 1, "other pairs");
    assert_command_fails(EXPERIMENT "--vary cell=rnn,gru --test builtin --out e", 1, "other pairs");
    ck_assert_str_eq(command_output(CHECKSUMS), before);
    assert_command_fails(EXPERIMENT "--out e/cell=gru", 1, "holds other files");
    ck_assert_str_eq(command_output(CHECKSUMS), before);

    command_output(
        "echo kept >> e/cell=gru/seed-1.log; echo mine >> e/index.html;"
        "sed 's/\"build\": \"/&0/' e/experiment.json > record; mv record e/experiment.json");
    assert_command_fails(EXPERIMENT "--vary cell=rnn,gru --out e", 1, "index.html exists");
    assert_command_fails(EXPERIMENT "--vary cell=rnn,gru --out e --force", 1, "has been rebuilt");
    ck_assert_str_eq(
        variants_of(EXPERIMENT "--vary cell=rnn,gru,lstm --out e --rebuilt --force --json"),
        "cell=rnn:2 cell=gru:2 cell=lstm:2 ");
    command_output("grep kept e/cell=gru/seed-1.log");
}

TEST(after_a_stop_it_goes_on_to_the_same_models)
{
#define LONGER COMMAND PAIRS "--epochs 60 --stop-after 0 --threads 1 --seeds 1 "
    command_result stopped = run_command(
        LONGER
        "--out e & until grep -qs 'epoch 1/' e/*/*.log; do sleep 0.01; done; kill $!; wait $!;"
        "echo $?; ls e/unchanged");
    assert_contains(stopped.err, "run the same command again");
    assert_contains(stopped.out, "143\nseed-1.checkpoint.safetensors");
    command_output(LONGER
                   "--out e && grep 'resuming after' e/unchanged/seed-1.log &&" LONGER
                   "--out whole && cmp e/unchanged/*.safetensors whole/unchanged/*.safetensors");
}

TEST(a_variant_that_diverges_is_named_and_left_out)
{
    for (int time = 0; time < 2; time++) {
        command_result result = run_command(EXPERIMENT "--vary lr=0.01,1e30,0.02 --out e");
        ck_assert_int_eq(result.status, 1);
        assert_contains(result.err, "lr=1e30, seed 1, failed: ");
        assert_contains(result.err, "diverged");
        assert_contains(result.out, "lr=1e30 is left out");
        assert_contains(result.out, "\nlr=0.02 ");
    }
}

TEST(test_pairs_that_were_also_used_otherwise_are_named)
{
    const char *text =
        command_output(EXPERIMENT "--seeds 1 --valid builtin:train,pairs=120,words=3-5 --test "
                                  "builtin:train,pairs=120,words=3-5 --out e");
    assert_contains(text, "120 of the 120 test pairs also chose");
    assert_contains(text, "was trained on 120 of the 120 test pairs");
}

TEST(a_model_of_a_reversed_experiment_reads_the_original_file_as_it_was_trained)
{
    const char *text = command_output(
        "seq 100 160 | sed 's/.*/a&\tb&/' > pairs;" COMMAND "pairs --reverse --epochs 1 --seeds 1 "
        "--out e > table && gradus evaluate e/unchanged/*.safetensors pairs --worst 1");
    assert_contains(text, "source       b1");
}

TEST(compare_takes_models_that_differ_only_in_their_seed_for_one_variant)
{
    command_output(
        "for seed in 1 2; do " TRAIN "--seed $seed --out a$seed.safetensors &&" TRAIN
        "--seed $seed --cell gru --out b$seed || exit; done;"
        "gradus corpus builtin:test,pairs=20 > pairs; cut -f1 pairs > zh; cut -f2 pairs > en");
    ck_assert_str_eq(variants_of("gradus compare a1.safetensors b1 b2 a2.safetensors zh en --json"),
                     "cell=lstm:2 cell=gru:2 ");
    ck_assert_str_eq(variants_of("gradus compare a2.safetensors b1 pairs --json"), "a2:1 b1:1 ");
    assert_contains(command_output("gradus compare b1 b2 pairs"), "same settings but for the seed");
    assert_contains(command_output("gradus compare b1 b1 pairs"), "the very same translations");

    command_output(TRAIN "--reverse --out back; cp b1 b1.safetensors; echo mine > page.html");
    assert_command_fails("gradus compare b1 back pairs", 1, "other direction");
    assert_command_fails("gradus compare . pairs", 1, "a folder is one variant");
    assert_command_fails("gradus compare b1 b3 pairs", 1, "b3");
    assert_command_fails("gradus compare b1 b2 pairs --out page.html", 1, "add --force");
}
