/* No command replaces a file that it was not told to. */
#include "tests/examples/cli/command.h"

#define TRAIN "PATH=/none \"$0\" train pairs --threads 1 --embed 4 --hidden 4 --epochs 1 "

static void train(const char *flags)
{
    test_file("pairs", "a b\tc d\ne f\tg h\n", -1);
    g_autofree char *line = g_strconcat(TRAIN, flags, NULL);
    command_output(line);
}

/* The line must fail, and leave every file as it was. */
static void expect_spared(const char *line, const char *cause)
{
    const char *list = "find . -type f -exec cksum {} + | sort", *before = command_output(list);
    assert_command_fails(line, 1, cause);
    ck_assert_str_eq(command_output(list), before);
}

TEST(only_what_gradus_drew_is_drawn_again_without_force)
{
    train("--out m");
    const char *const cases[][2] = {{"attend m a --out", "index.html"},
                                    {"attend m a --out", "photo.png"},
                                    {"gradients m a c --graph", "net.dot"},
                                    {"gradients m a c --graph", "net.svg"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *draw = g_strjoin(" ", "gradus", cases[i][0], cases[i][1], NULL);
        g_autofree char *twice = g_strconcat(draw, " --force && ", draw, NULL);
        g_autofree char *edit =
            g_strdup_printf("(echo; cat %s) > t; mv t %s", cases[i][1], cases[i][1]);
        test_file(cases[i][1], "mine", -1);
        expect_spared(draw, "add --force");
        command_output(twice);
        command_output(edit);
        expect_spared(draw, "add --force");
    }
    test_file("flow.saliency.png", "mine", -1);
    expect_spared("gradus gradients m a c --out flow.png", "flow.saliency.png exists");
}

TEST(training_spares_the_files_of_others_even_with_force)
{
    train("--out m.safetensors --log-gradients");
    train("--out m.safetensors --log-gradients --force");
    expect_spared(TRAIN "--out m --force", "the model m.safetensors");
    const char *const names[] = {"n.metrics.tsv", "n.curves.png", "n.checkpoint.safetensors",
                                 "n.gradients.tsv", "n.watch.html"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = test_file(names[i], "mine", -1);
        expect_spared(TRAIN "--out n --force --log-gradients --watch a", names[i]);
        remove(path);
    }
}

TEST(no_input_is_replaced_even_with_force)
{
    train("--out encoder.onnx");
    command_output("mkdir words && gradus tokenize pairs --learn bpe --out words/tokenizer.json");
    const char *const lines[] = {
        TRAIN "--target-tokenizer words/tokenizer.json --out ./words/tokenizer.json --force",
        TRAIN "--source-tokenizer words --out words/tokenizer.json --force",
        "gradus train - --out pairs --force < pairs",
        "gradus tokenize --learn bpe --out pairs --force < pairs",
        "gradus export encoder.onnx --out . --force"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        expect_spared(lines[i], "would overwrite an input");
}

TEST(an_export_is_replaced_whole_or_not_at_all)
{
    train("--out old --subwords 260 && gradus export old --out onnx && echo mine > onnx/notes");
    /* The encoder fits under the limit, but what holds the large target vocabulary does not. */
    command_output("seq 3000 | sed 's/.*/a b\\tsome long-word-number-&x ends here/' > pairs");
    command_output(TRAIN "--out new --target-tokenizer treebank --min-count 1 --max-steps 1 "
                         "--valid builtin:pairs=1");
    expect_spared("ulimit -f 100; gradus export new --out onnx --force", "cannot write onnx/");
    ck_assert_str_eq(command_output("gradus export new --out onnx --force && ls -A onnx"),
                     "decoder.onnx\nencoder.onnx\nnotes\ntranslator.json\n");
}
