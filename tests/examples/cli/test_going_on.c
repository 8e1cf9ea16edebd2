/* train --from, --freeze, --config and word vectors, through the command. */
#include "nn/store/model_file.h"
#include "tests/examples/cli/command.h"

#define TRAIN "PATH=/none \"$0\" train "
#define TINY " --embed 8 --hidden 8 --epochs 2 --threads 1 "

static void train_parent(void)
{
    test_file("old", "der Hund schläft\tthe dog sleeps\ndie Katze läuft\tthe cat runs\n", -1);
    test_file("new", "der Fuchs schläft\tthe fox sleeps\ndie Eule läuft\tthe owl runs\n", -1);
    command_output(TRAIN "old --valid old --out parent" TINY);
}

static nn_translator *load(const char *name)
{
    g_autofree char *path = g_build_filename(test_folder(), name, NULL);
    nn_translator *translator = nn_translator_load(path, NULL);
    ck_assert_ptr_nonnull(translator);
    return translator;
}

static void expect_said(const char *line, const char *message)
{
    command_result result = run_command(line);
    ck_assert_msg(result.status == 0, "%s: %s", line, result.err);
    assert_contains(result.err, message);
}

TEST(new_words_are_learned_and_frozen_layers_stay_on_any_threads)
{
    train_parent();
    expect_said(TRAIN "new --valid new --from parent --out child --epochs 60 --lr 0.03 --threads 2 "
                      "--average 0.1 --freeze encoder/forward --freeze '*/reverse,decoder/layer 0'",
                "2 new source and 2 new target tokens");
    ck_assert_str_eq(command_output("echo die Eule läuft | gradus translate child"),
                     "the owl runs\n");
    g_autoptr(nn_translator) parent = load("parent"), child = load("child");
    for (int i = 0; i < parent->model->parameters.count; i++) {
        const ag_tensor *old = parent->model->parameters.tensors[i];
        const ag_tensor *new = nn_parameters_find(&child->model->parameters, old->name);
        bool same = memcmp(old->data, new->data, ag_count(old) * sizeof *old->data) == 0;
        ck_assert_msg(same == (strstr(old->name, "layer 0") != NULL), "%s", old->name);
    }
}

TEST(the_direction_is_the_parents_unless_a_flag_says)
{
    train_parent();
    command_output(TRAIN "old --valid old --reverse --out back" TINY);
    expect_said(TRAIN "new --from back --out a --epochs 1", "new: from column 2 to column 1");
    expect_said(TRAIN "new --from back --out b --epochs 1 --reverse",
                "new: from column 2 to column 1");
    assert_command_fails("awk -F '\\t' '{ print $2 FS $1 }' old > turned;" TRAIN
                         "turned --from parent --out c",
                         1, "add --columns 2,1");
    expect_said(TRAIN "new --valid old --from parent --out d --epochs 1",
                "2 of 2 pairs are also in training");
}

TEST(a_layer_may_be_added_but_nothing_is_lost)
{
    train_parent();
    expect_said(TRAIN "new --from parent --out a --epochs 1 --attention general",
                "is new, and starts untrained");
    const char *const cases[][2] = {{"--cell gru", "not remove or resize"},
                                    {"--no-bidirectional", "not remove or resize"},
                                    {"--target-tokenizer chars", "its tokenizer"},
                                    {"--freeze encode", "encoder/embedding/table"},
                                    {"--freeze '*'", "nothing to train"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat(TRAIN "new --from parent --out b ", cases[i][0], NULL);
        assert_command_fails(line, 2, cases[i][1]);
    }
    assert_command_fails("gradus quantize parent --out q;" TRAIN "new --from q --out b", 2, "int8");
    assert_command_fails(TRAIN "new --from parent --out ./parent --force", 1, "overwrite an input");
}

#define GO_ON TRAIN "new --valid new --threads 2 --epochs 400 --source-embeddings v "

TEST(resuming_gives_the_same_bytes_and_notices_another_start)
{
    train_parent();
    test_file("v", "fuchs 1 2 3\nhund 3 2 1\n", -1);
    command_output(GO_ON "--from parent --freeze encoder/forward --out whole");
    /* The epochs' lines would fill the pipe, so the signal comes before the end. */
    command_output(
        "mkfifo out;" GO_ON "--from parent --freeze encoder/forward --out m --json > out &"
        "{ read line; kill -TERM $!; cat; } < out; wait $!; test -f m.checkpoint.safetensors");
    assert_command_fails(GO_ON "--from parent --out m --resume", 1,
                         "--freeze was encoder/forward and is now not given");
    command_output("cp v kept; echo eule 1 1 1 >> v");
    assert_command_fails(GO_ON "--from parent --freeze encoder/forward --out m --resume", 1,
                         "--source-embeddings was v and is now changed");
    command_output("cp kept v;" GO_ON
                   "--from parent --freeze encoder/forward --out m --resume && cmp m whole");
}

TEST(a_config_runs_a_training_again_byte_for_byte)
{
    command_output("gradus corpus builtin:pairs=40 > pairs");
    command_output(TRAIN "pairs --out first --reverse --cell gru --copy --min-count 1 --seed 7 "
                         "--lr 0.0123456789012 --freeze encoder/embedding" TINY);
    expect_said("gradus info first --json > c; mkdir in; sed 's/$/\r/' pairs > in/pairs;" TRAIN
                "in/pairs --config c --out again && cmp first again",
                "are as they were");
    g_autoptr(nn_translator) first = load("first");
    g_autofree char *sum = g_compute_checksum_for_string(
        G_CHECKSUM_SHA256, command_output("awk -F '\\t' '{ print $2 FS $1 }' pairs"), -1);
    ck_assert_str_eq(json_string_value(json_object_get(first->record, "corpus_checksum")), sum);
    ck_assert_int_eq(json_integer_value(json_object_get(first->record, "threads")), 1);

    expect_said("sed 1d pairs > fewer;" TRAIN "fewer --config c --cell rnn --out other",
                "the corpus was pairs and is now fewer");
    g_autoptr(nn_translator) other = load("other");
    ck_assert(g_str_equal(other->settings.cell, "rnn") && other->settings.seed == 7);
}

TEST(a_config_may_be_short_but_not_wrong)
{
    test_file("pairs", "a b\tc d\n", -1);
    test_file("c", "\uFEFF{\"cell\": \"gru\",\r\n \"lr\": 1}", -1);
    command_output(TRAIN "pairs --config c --out m" TINY);
    g_autoptr(nn_translator) model = load("m");
    ck_assert(g_str_equal(model->settings.cell, "gru") && model->settings.tie);
    const char *const cases[][2] = {{"{\"weight_decay\": 0}", "\"weight_decay\" is no setting"},
                                    {"{\"epochs\": \"3\"}", "epochs has the wrong type"},
                                    {"{\"epochs\": 0}", "c: epochs is 0"},
                                    {"{\n\"epochs\": 3,\n}", "c: line 3"},
                                    {"[]", "holds no settings"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_file("c", cases[i][0], -1);
        assert_command_fails(TRAIN "pairs --config c --out n", 1, cases[i][1]);
    }
}

TEST(vectors_set_the_width_and_can_be_held)
{
    train_parent();
    test_file("de", "hund 1 2\n", -1);
    test_file("en", "1 3\ndog 1 -2 4\n", -1);
    expect_said("gzip en;" TRAIN
                "old --valid old --out m --hidden 8 --epochs 3 --source-embeddings de "
                "--target-embeddings en.gz --freeze '*/embedding'",
                "3 numbers for 1 of the target's");
    g_autoptr(nn_translator) model = load("m");
    const ag_real *dog =
        nn_parameters_find(&model->model->parameters, "decoder/embedding/table")->data +
        3L * nn_vocab_id(model->vocab[NN_TARGET], "dog");
    ck_assert(model->settings.embed == 3 && dog[1] == -2 * dog[0] && dog[2] == 4 * dog[0]);
    assert_command_fails(TRAIN "old --out n --embed 2 --target-embeddings en.gz", 2, "room for 2");
}
