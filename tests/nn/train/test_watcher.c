/* The listeners that look inside a training: the watcher and the gradient log. */
#include "nn/train/monitors/monitors.h"
#include "tests/nn/plot/pictures.h"
#include "tests/nn/translator/tiny.h"
#include "tests/support/tensors.h"

static void train_with(nn_translator *translator, nn_listener *listener)
{
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    g_autoptr(GError) error = NULL;
    nn_listener *listeners[] = {listener, NULL};
    ck_assert_msg(
        nn_train(translator, corpus, corpus, in_folder("m.safetensors"), listeners, &error), "%s",
        error->message);
    nn_listener_free(listener);
}

static nn_listener *watch(const nn_translator *translator, const char *sentence, GError **error)
{
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    return nn_watcher_new(translator, in_folder("m.safetensors"), sentence, corpus, error);
}

TEST(the_watcher_follows_the_corpus_from_epoch_0_and_does_not_disturb_training)
{
    g_autoptr(nn_translator) watched = tiny_translator(tiny_settings("lstm", "concat"));
    train_with(watched, watch(watched, TINY_SOURCE, NULL));
    g_autofree char *page = read_text("m.watch.html");
    assert_contains(page, "\"epoch\":0");
    assert_contains(page, "\"epoch\":2");
    assert_contains(page, TINY_TARGET);
    cairo_surface_destroy(read_picture("m.watch.png"));

    ck_assert_int_eq(remove(in_folder("m.safetensors")), 0);
    g_autoptr(nn_translator) alone = tiny_translator(tiny_settings("lstm", "concat"));
    train_with(alone, NULL);
    for (int i = 0; i < alone->model->parameters.count; i++)
        assert_same(alone->model->parameters.tensors[i], watched->model->parameters.tensors[i],
                    "watching changed the weights");
}

TEST(a_picture_that_cannot_be_written_does_not_end_training)
{
    ck_assert_int_eq(g_mkdir_with_parents(in_folder("m.watch.html"), 0700), 0);
    ck_assert_ptr_nonnull(freopen(in_folder("messages"), "w", stderr));
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "none"));
    train_with(translator, watch(translator, "书看猫", NULL));
    fflush(stderr);
    g_autofree char *messages = read_text("messages");
    assert_contains(messages, "m.watch.html");
    ck_assert_msg(strchr(messages, '\n') == strrchr(messages, '\n'), "it was told more than once");
}

TEST(a_sentence_that_cannot_be_watched_is_refused_before_training)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "dot"));
    GError *error = NULL;
    ck_assert_ptr_null(watch(translator, " ", &error));
    assert_error_says(&error, "the sentence to watch");
}

/* The last epoch's value in a column of the gradient log. */
static double logged(const char *column)
{
    g_autofree char *table = read_text("m.gradients.tsv");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(table), "\n", -1);
    g_auto(GStrv) names = g_strsplit(lines[0], "\t", -1);
    g_auto(GStrv) values = g_strsplit(lines[g_strv_length(lines) - 1], "\t", -1);
    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], column))
            return g_ascii_strtod(values[i], NULL);
    ck_abort_msg("no column %s in: %s", column, lines[0]);
    return NAN;
}

TEST(the_gradient_log_holds_what_one_clipped_step_of_sgd_must_give)
{
    nn_settings settings = tiny_settings("rnn", "none");
    settings.optimizer = "sgd";
    settings.max_steps = 1;
    settings.clip = 0.01;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    train_with(translator, nn_gradient_log_new(in_folder("m.safetensors")));
    cairo_surface_destroy(read_picture("m.gradients.png"));

    const char *const layers[] = {"encoder/embedding",       "encoder/forward/layer 0/input",
                                  "encoder/forward/layer 0", "decoder/embedding",
                                  "decoder/layer 0/input",   "decoder/layer 0",
                                  "decoder/output"};
    double whole = 0;
    for (int i = 0; i < COUNT(layers); i++) {
        g_autofree char *column = g_strconcat("gradient:", layers[i], NULL);
        whole = hypot(whole, logged(column));
    }
    ck_assert_double_eq_tol(logged("mean_norm"), whole, 1e-4);
    ck_assert_double_eq_tol(logged("largest_norm"), whole, 1e-4);
    ck_assert_double_eq(logged("clipped"), 1);

    double update = settings.lr * settings.clip / whole * logged("gradient:decoder/layer 0");
    double weights =
        ag_summarize(tiny_parameter(translator, "decoder/layer 0/recurrent"), AG_VALUES).norm;
    ck_assert_double_eq_tol(logged("update_ratio:decoder/layer 0") / (update / weights), 1, 0.01);
}
