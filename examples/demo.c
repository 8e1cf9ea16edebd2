/* make demo: trains one model without attention and one with it, and shows the difference. */
#include <stdio.h>

#include "nn/nn.h"
#include "nn/train/monitors/epoch_log.h"

enum { VANILLA, ATTENTION, MODELS, EPOCHS = 4 };
static const char *const NAMES[MODELS] = {"vanilla", "attention"};

/* Small enough for seconds. The two differ in attention alone. */
static nn_settings demo_settings(int which)
{
    nn_settings settings = nn_preset("classic");
    settings.embed = 64;
    settings.hidden = 192;
    settings.bidirectional = settings.tie = true;
    settings.dropout = 0.15;
    settings.smoothing = 0.1;
    settings.batch = 32;
    settings.epochs = EPOCHS;
    settings.schedule = "decay";
    settings.lr = 6e-3;
    settings.attention = which == ATTENTION ? "concat" : "none";
    settings.query = "current";
    settings.lexical = settings.coverage = which == ATTENTION;
    return settings;
}

/* Notes each epoch's validation scores, so that both models' curves can share a picture. */
typedef struct {
    nn_listener listener;
    float loss[EPOCHS], bleu[EPOCHS];
} curves;

static bool note_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)error;
    ((curves *)listener)->loss[progress->epoch - 1] = progress->valid_loss;
    ((curves *)listener)->bleu[progress->epoch - 1] = progress->valid_bleu;
    return true;
}

typedef struct {
    nn_translator *translator;
    nn_evaluation *evaluation; /* on the test part */
    curves curves;
} contestant;

static bool train(contestant *model, int which, const char *folder, const nn_corpus *test,
                  GError **error)
{
    fprintf(stderr, "\nThe %s model:\n", NAMES[which]);
    g_autoptr(nn_corpus) pairs = nn_builtin_corpus(NN_BUILTIN_TRAIN);
    g_autoptr(nn_corpus) valid = nn_builtin_corpus(NN_BUILTIN_VALID);
    g_autofree char *path = g_strdup_printf("%s/%s.safetensors", folder, NAMES[which]);
    g_autoptr(nn_listener) printer = nn_progress_printer_new();
    model->curves.listener.after_epoch = note_epoch;
    nn_listener *listeners[] = {printer, &model->curves.listener, NULL};

    model->translator = nn_translator_new(pairs, demo_settings(which), error);
    if (!model->translator || !nn_train(model->translator, pairs, valid, path, listeners, error))
        return false;
    model->evaluation = nn_evaluate(model->translator, test, nn_search_with_beam(1));
    return true;
}

/* The first test sentence of about each of these lengths, whatever the models made of it. */
static void print_translations(const contestant models[MODELS])
{
    static const int letters[] = {35, 75, 115};
    const nn_items *items = models[0].evaluation->items;
    puts("\nSentences that neither model has seen:");
    for (int i = 0, shown = 0; i < items->count && shown < (int)G_N_ELEMENTS(letters); i++) {
        const nn_item *item = &items->items[i];
        if (ABS((int)strlen(item->references[0]) - letters[shown]) > 10)
            continue;
        printf("\n  %-10s %s\n  %-10s %s\n", "source", item->source, "reference",
               item->references[0]);
        for (int m = 0; m < MODELS; m++)
            printf("  %-10s %s\n", NAMES[m], models[m].evaluation->translations[i]);
        shown++;
    }
}

static void print_scores(const contestant models[MODELS], const nn_corpus *test)
{
    const nn_evaluation *vanilla = models[VANILLA].evaluation;
    const nn_evaluation *attention = models[ATTENTION].evaluation;
    printf("\nBLEU on the synthetic test set (real text scores far lower):\n\n"
           "  length  sentences  vanilla  attention\n     all %10d %8.1f %10.1f\n",
           test->count, vanilla->bleu, attention->bleu);
    for (int i = 0; i < NN_LENGTH_BANDS; i++) {
        const nn_length_band *band = &vanilla->by_length[i];
        g_autofree char *label = nn_length_band_label(band);
        if (band->sentences)
            printf("%8s %10d %8.1f %10.1f\n", label, band->sentences, band->bleu,
                   attention->by_length[i].bleu);
    }
    nn_alignment_counts found = {0}, diagonal = {0};
    nn_count_alignments(models[ATTENTION].translator, test, &found, &diagonal);
    printf("\nNobody told attention where to look. Its strongest weight is on a true link for\n"
           "%.1f%% of aligned words, and %.1f%% of the reordered ones (a diagonal: %.1f%% and "
           "%.1f%%).\n",
           100 * nn_alignment_accuracy(&found), 100 * nn_alignment_reordered_accuracy(&found),
           100 * nn_alignment_accuracy(&diagonal),
           100 * nn_alignment_reordered_accuracy(&diagonal));
}

static bool draw_heatmap(const contestant models[MODELS], const char *path, GError **error)
{
    g_autofree char *sentence = nn_builtin_showcase(0);
    g_autoptr(nn_reading) reading = nn_read(models[ATTENTION].translator, NAMES[ATTENTION],
                                            sentence, NULL, nn_search_with_beam(1), error);
    return reading && nn_readings_draw(&reading, 1, path, error);
}

static bool draw_curves(const contestant models[MODELS], const char *path, GError **error)
{
    nn_chart_series loss[MODELS], bleu[MODELS];
    for (int m = 0; m < MODELS; m++) {
        loss[m] = (nn_chart_series){NAMES[m], models[m].curves.loss, NULL, EPOCHS};
        bleu[m] = (nn_chart_series){NAMES[m], models[m].curves.bleu, NULL, EPOCHS};
    }
    const nn_chart charts[] = {{"Validation loss (synthetic corpus)", "epoch",
                                "cross-entropy of a token", .series = loss, .series_count = MODELS},
                               {"Validation BLEU (synthetic corpus)", "epoch",
                                "BLEU, greedy search", .series = bleu, .series_count = MODELS}};
    return nn_charts_write(charts, G_N_ELEMENTS(charts), path, error);
}

/* A picture that lacks gnuplot or a font is excused, with a message. */
static bool draw(const contestant models[MODELS], const char *folder, GError **error)
{
    static const struct {
        bool (*draw)(const contestant models[MODELS], const char *path, GError **error);
        const char *file, *shows;
    } pictures[] = {{draw_heatmap, "heatmap.png", "where attention looked for each word"},
                    {draw_curves, "curves.png", "how the two models learned"}};
    puts("");
    for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++) {
        g_autofree char *path = g_build_filename(folder, pictures[i].file, NULL);
        GError *problem = NULL;
        if (pictures[i].draw(models, path, &problem))
            printf("Open %s to see %s.\n", path, pictures[i].shows);
        else if (!nn_excuse_missing_package(problem, true, error))
            return false;
    }
    return true;
}

static void print_next_steps(const char *folder)
{
    g_autofree char *build = g_path_get_dirname(folder);
    const char *sentence = "我昨天在公园和安娜一起踢足球了。";
    printf("\nBoth models are in %s. Try next:\n\n", folder);
    printf("  echo %s | %s/gradus translate %s/vanilla.safetensors\n", sentence, build, folder);
    printf("  %s/gradus attend %s/attention.safetensors %s --out %s/explore.html\n", build, folder,
           sentence, folder);
    printf("  make lesson N=1    # the course, from the first gradient on\n"
           "  make data          # real sentences, for: %s/gradus train data/cmn.txt --out "
           "%s/cmn.safetensors\n",
           build, build);
}

int main(int argc, char **argv)
{
    if (argc != 2 || !g_file_test(argv[1], G_FILE_TEST_IS_DIR)) {
        fputs("usage: demo FOLDER, which must exist and gets the models and pictures\n", stderr);
        return 2;
    }
    const char *folder = argv[1];
    g_autoptr(GError) error = NULL;
    g_autoptr(nn_corpus) test = nn_builtin_corpus(NN_BUILTIN_TEST);
    contestant models[MODELS] = {0};

    fputs("Training two Chinese-English models on the built-in, synthetic corpus.\n", stderr);
    if (train(&models[VANILLA], VANILLA, folder, test, &error) &&
        train(&models[ATTENTION], ATTENTION, folder, test, &error)) {
        print_translations(models);
        print_scores(models, test);
        if (draw(models, folder, &error))
            print_next_steps(folder);
    }
    if (error)
        fprintf(stderr, "demo: %s\n", error->message);
    for (int m = 0; m < MODELS; m++) {
        g_clear_pointer(&models[m].evaluation, nn_evaluation_free);
        nn_translator_free(models[m].translator);
    }
    return error ? 1 : 0;
}
