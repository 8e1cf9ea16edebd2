/* Gradus's side of the training benchmark. Takes twice STEPS steps of nn_train, and times the
 * second half, as the peer does. SETTINGS is JSON that overrides the preset; it may name the cell
 * "peephole", and "all-steps": false leaves the model only `encode` and `step`. */
#include "nn/nn.h"
#include "nn/store/safetensors.h"
#include "tests/support/peephole.h"

typedef struct {
    nn_listener listener;
    ag_observer observer;
    double tokens, seconds;
    double flops; /* in all, and later for each target token */
} stopwatch;

static stopwatch watch;

/* Counts the products' arithmetic. Backward repeats it for each input that needs a gradient. */
static void count_flops(ag_observer *observer, ag_tensor *y, ag_pass pass)
{
    (void)observer;
    if (pass == AG_FORWARD && y->op->flops)
        watch.flops += y->op->flops(y) * (1 + y->inputs[0]->needs_grad + y->inputs[1]->needs_grad);
}

/* An observer would change how threads share the work, so it counts during the warm-up. */
static void after_update(nn_listener *listener, const nn_progress *progress)
{
    (void)listener;
    if (progress->step == progress->steps / 4 + 1) {
        ag_remove_observer(&watch.observer);
        watch.flops /= progress->tokens;
    }
    if (progress->step == progress->steps / 2 || progress->step == progress->steps) {
        watch.tokens = progress->tokens - watch.tokens;
        watch.seconds = progress->seconds - watch.seconds;
    }
}

static nn_settings choose_settings(const char *preset, json_t *changes)
{
    nn_settings settings = nn_preset(preset);
    g_autoptr(json_t) all = nn_settings_to_json(&settings);
    g_autoptr(GError) error = NULL;
    json_object_update(all, changes);
    if (!nn_settings_from_json(&settings, all, &error))
        g_error("%s", error->message);
    return settings;
}

int main(int argc, char **argv)
{
    if (argc != 6)
        g_error("usage: train PAIRS PRESET SETTINGS STEPS THREADS");
    NN_ADD_PART(NN_CELLS, "peephole.c", test_peephole_lstm);
    ag_set_threads(g_ascii_strtoll(argv[5], NULL, 10));
    g_autoptr(json_t) changes = json_loads(argv[3], 0, NULL);
    nn_settings settings = choose_settings(argv[2], changes);
    settings.max_steps = 2 * g_ascii_strtoll(argv[4], NULL, 10);
    watch = (stopwatch){.listener.after_update = after_update, .observer.after = count_flops};

    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    g_autoptr(nn_corpus) corpus = nn_corpus_read(argv[1], NULL, &error);
    g_autoptr(nn_translator) translator =
        corpus ? nn_translator_new(corpus, settings, &error) : NULL;
    if (!translator)
        g_error("%s", error->message);
    if (json_is_false(json_object_get(changes, "all-steps")))
        translator->model->all_steps = NULL;
    nn_dataset_free(nn_dataset_new(translator, corpus, settings.max_tokens));
    double reading = (g_get_monotonic_time() - start) * 1e-6;

    g_autoptr(nn_corpus) valid = nn_corpus_new("valid");
    nn_corpus_add(valid, corpus->pairs[0].source, corpus->pairs[0].target, 1);
    g_autofree char *model = g_strconcat(argv[1], ".safetensors", NULL);
    ag_add_observer(&watch.observer);
    if (!nn_train(translator, corpus, valid, model, (nn_listener *[]){&watch.listener, NULL},
                  &error))
        g_error("%s", error->message);

    g_autoptr(json_t) report =
        json_pack("{sf sf sf sI so}", "tokens_per_second", watch.tokens / watch.seconds, "gflops",
                  1e-9 * watch.flops * watch.tokens / watch.seconds, "reading_seconds", reading,
                  "parameters", (json_int_t)nn_parameters_size(&translator->model->parameters),
                  "settings", nn_settings_to_json(&translator->settings));
    return json_dumpf(report, stdout, 0);
}
