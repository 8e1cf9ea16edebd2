#include "tests/examples/cli/command.h"

#include <jansson.h>

#include "nn/translator/settings.h"

/* Without gnuplot on the PATH, which is faster. $0 is the command itself: before the function
 * `gradus`, some shells would keep this PATH for the rest of the line. */
#define TRAIN \
    "PATH=/none \"$0\" train --preset classic --threads 1 --embed 6 --hidden 10 --batch 8 "
#define PAIRS "builtin:pairs=24,words=3-5 "

static json_t *json_line(const char *text, int number)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    ck_assert_int_lt(number, g_strv_length(lines));
    return json_loads(lines[number], 0, NULL);
}

TEST(json_has_a_line_for_each_epoch_and_a_summary_that_info_agrees_with)
{
    command_result result = run_command(TRAIN PAIRS "--out m --epochs 3 --max-steps 5 --json &&"
                                                    "gradus info m --json");
    ck_assert_msg(result.status == 0, "%s", result.err);
    json_t *second = json_line(result.out, 1), *summary = json_line(result.out, 2);
    json_t *info = json_line(result.out, 3);
    int epoch = 0, steps = 0, parameters = 0, hidden = 0;
    double loss = 0, bleu = -1, speed = 0;
    ck_assert(!json_unpack(second, "{si si sf}", "epoch", &epoch, "steps", &steps, "loss", &loss));
    ck_assert(epoch == 2 && steps == 5 && loss > 1);
    ck_assert(!json_unpack(summary, "{si sf sf}", "parameters", &parameters, "valid_bleu", &bleu,
                           "tokens_per_second", &speed));
    ck_assert(parameters > 0 && bleu >= 0 && speed > 0);
    ck_assert(!json_unpack(info, "{s{si}}", "settings", "hidden", &hidden) && hidden == 10);
    ck_assert_int_eq(json_integer_value(json_object_get(info, "parameters")), parameters);
    ck_assert(json_equal(json_object_get(info, "epoch"), json_object_get(summary, "best_epoch")));
    json_decref(second);
    json_decref(summary);
    json_decref(info);

    /* gnuplot is missed once, and all but the picture is written. */
    const char *missed = strstr(result.err, "apt install gnuplot");
    ck_assert(missed && !strstr(missed + 1, "apt install gnuplot"));
    ck_assert_ptr_null(strpbrk(result.err, "\r\033"));
    ck_assert_str_eq(command_output("ls; cut -f 1,2 m.metrics.tsv"),
                     "m\nm.metrics.tsv\nepoch\tsteps\n1\t3\n2\t5\n");
    assert_contains(command_output("gradus info m"), "source_vocabulary");
    assert_command_fails(TRAIN PAIRS "--out m", 1, "m exists");
    assert_command_fails("gradus info m.metrics.tsv", 1, "m.metrics.tsv: not a model");
}

/* Training on the reverse of a file is training on a file with its columns swapped. */
TEST(reverse_turns_the_validation_corpus_too)
{
    test_file("a", "the cat\tdie katze\nthe dog\tder hund\na cat\teine katze\n", -1);
    test_file("b", "die katze\tthe cat\nder hund\tthe dog\neine katze\ta cat\n", -1);
    command_output(TRAIN "a --valid a --reverse --out m --epochs 1 &&" TRAIN
                         "b --valid b --out n --epochs 1 &&"
                         "[ \"$(cut -f 4 m.metrics.tsv)\" = \"$(cut -f 4 n.metrics.tsv)\" ]");
}

/* The pipe holds the first epoch's line until training has surely begun. */
TEST(ctrl_c_saves_and_resume_goes_on_with_the_log)
{
    const char *script =
        "stop() { rm -f out; mkfifo out; PATH=/none \"$0\" train " PAIRS "--out m --threads 1 "
        "--embed 6 --hidden 10 --batch 64 --epochs 100000 --stop-after 0 --json $2 > out & "
        "{ read line; kill -$1 $!; cat; } < out > /dev/null; wait $!; echo $?; };"
        "stop INT; stop TERM --resume; rm out; ls | grep -v curves;"
        "awk 'NR > 1 && ($1 != NR - 1 || $2 != $1) { exit 1 } END { exit NR < 3 }' m.metrics.tsv";
    command_result result = run_command(script);
    ck_assert_msg(result.status == 0, "%s", result.err);
    ck_assert_str_eq(result.out, "130\n143\nm\nm.checkpoint.safetensors\nm.metrics.tsv\n");
    assert_contains(result.err, "run the same command with --resume");
    assert_contains(result.err, "resuming after step ");
}

TEST(a_failed_write_leaves_the_earlier_model_and_no_litter)
{
    test_file("m", "earlier", -1);
    assert_command_fails("ulimit -f 8;" TRAIN PAIRS "--out m --force", 1, "cannot write m: ");
    ck_assert_str_eq(command_output("ls; cat m"), "m\nm.checkpoint.safetensors\nearlier");
}

TEST(a_bad_out_is_found_before_the_corpus_is_read)
{
    test_file("a", "not a corpus", -1);
    assert_command_fails(TRAIN "a --out none/m", 1, "cannot write none/m: No such file");
    assert_command_fails(TRAIN "a --out .", 1, "it is a folder");
    assert_command_fails(TRAIN "a --out ./a --force", 1, "would overwrite an input");
    assert_command_fails(TRAIN "builtin --valid a --out a --force", 1, "would overwrite an input");
    ck_assert_str_eq(command_output("ls"), "a\n");
}

TEST(divergence_exits_with_1_and_leaves_nothing_in_the_way)
{
    assert_command_fails(TRAIN PAIRS "--out m --lr 1e30", 1, "diverged at step 2: the forward of ");
    ck_assert_str_eq(command_output("ls"), "");
}

TEST(settings_that_would_do_nothing_are_refused)
{
    assert_command_fails(TRAIN PAIRS "--out m --sampling linear", 2, "--teacher-forcing below 1");
    assert_command_fails(TRAIN PAIRS "--out m --window 3", 2, "--window");
}

/* ASan needs terabytes of addresses, and macOS does not let `ulimit -v` limit them. */
#if !defined(AG_DEBUG) && !defined(__APPLE__)
TEST(a_model_too_large_for_memory_is_refused_and_such_a_batch_goes_in_pieces)
{
    assert_command_fails("ulimit -v 1000000;" TRAIN PAIRS "--out m --hidden 4096 --layers 4", 1,
                         "memory");
    ck_assert_str_eq(command_output("ls"), "");
    assert_contains(command_output("ulimit -v 1000000;" TRAIN
                                   "builtin:pairs=1200,words=50-60 --out m "
                                   "--hidden 256 --batch 4096 --epochs 1"),
                    "from epoch 1");
}
#endif

/* All numbers go through one parser, so each flag gets one kind of nonsense in turn. */
TEST(every_numeric_flag_rejects_nonsense)
{
    const char *nonsense[] = {"nan", "-1", "1e99", "12x", "inf", " ", "99999999999e999"};
    int count = 0;
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        if (setting->type != NN_INTEGER && setting->type != NN_REAL)
            continue;
        g_autofree char *line =
            g_strdup_printf("gradus train builtin --out m --%s '%s'", setting->name,
                            nonsense[count++ % G_N_ELEMENTS(nonsense)]);
        g_autofree char *cause = g_strdup_printf("--%s takes a ", setting->name);
        assert_command_fails(line, 2, cause);
    }
    ck_assert_int_ge(count, 20);
    assert_command_fails("gradus train builtin --out m --threads 0", 2, "--threads takes a ");
    assert_command_fails("gradus train builtin --out m --batch 1.5", 2, "a whole number");
}

TEST(a_small_corpus_keeps_every_word_unless_the_model_must_learn_to_copy)
{
    const char *train = "gradus train builtin:pairs=20 --embed 8 --hidden 8 --epochs 1 --out m";
    g_autofree char *plain = g_strconcat(train, " && gradus info m --json", NULL);
    g_autofree char *copying = g_strconcat(train, " --copy --force && gradus info m --json", NULL);
    assert_contains(command_output(plain), "\"min-count\": 1,");
    assert_contains(command_output(copying), "\"min-count\": 2,");
}
