/* Writes the pages that explorer.py opens, into the folder given. The numbers are made up. */
#include "nn/plot/explorer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SOURCES = 14, TARGETS = 10, EPOCHS = 4, CHOICES = 3, LONG = 128 };

static void save(const char *folder, const char *name, nn_explorer explorer)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!nn_explorer_write(&explorer, path, &error)) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

/* Each row gives `peak` to one source token, and shares the rest. */
static void fill_weights(float *weights, int targets, int sources, const int *peaks, float peak)
{
    for (int i = 0; i < targets * sources; i++)
        weights[i] = i % sources == peaks[i / sources] ? peak : (1 - peak) / (sources - 1);
}

/* A model with attention at four epochs, out of order, beside one that has only saliency. */
static void write_models(const char *folder)
{
    const char *source[SOURCES] = {"我", "昨", "天", "在", "图", "书", "馆",
                                   "看", "了", "你", "的", "书", "。", "<eos>"};
    const char *target[TARGETS] = {"i",   "read",    "your",      "book", "in",
                                   "the", "library", "yesterday", ".",    "<eos>"};
    const char *plain_target[] = {"i", "was", "in", "the", "library", ".", "<eos>"};
    const nn_plot_gloss glosses[] = {{0, 1, "I"},       {1, 2, "yesterday"}, {3, 1, "at"},
                                     {4, 3, "library"}, {7, 1, "read"},      {8, 1, "(past)"},
                                     {9, 1, "you"},     {10, 1, "'s"},       {11, 1, "book"}};
    const int attended[TARGETS] = {0, 7, 9, 11, 3, 4, 5, 1, 12, 13};
    const int salient[TARGETS] = {0, 8, 10, 11, 3, 4, 6, 2, 12, 13};
    const bool unknown[SOURCES] = {[6] = true};
    bool links[TARGETS * SOURCES] = {[6 * SOURCES + 4] = true, [6 * SOURCES + 6] = true};
    nn_explorer_alternative alternatives[TARGETS][CHOICES] = {0};
    for (int i = 0; i < TARGETS; i++) {
        links[i * SOURCES + attended[i]] = i < TARGETS - 1;
        alternatives[i][0] = (nn_explorer_alternative){target[i], 0.75F};
    }
    alternatives[6][1] = (nn_explorer_alternative){"bookshop", 0.125F};
    alternatives[6][2] = (nn_explorer_alternative){"school", 0.05F};
    const nn_explorer_node beam[] = {
        {-1, "yesterday", -1.6F, true, false, false, 0}, {-1, "i", -0.3F, true, false, true, 0},
        {-1, "we", -3.5F, false, false, false, 0},       {1, "read", -0.7F, true, false, true, 0},
        {0, "i", -1.7F, true, false, false, 0},          {1, "saw", -2.3F, false, false, false, 0},
        {3, "your", -0.9F, true, false, true, 0},        {3, "<eos>", -1.05F, true, true, false, 0},
        {4, "saw", -2.9F, false, false, false, 0},       {6, "book", -1.0F, true, false, true, 0},
        {9, "<eos>", -1.2F, true, true, true, 0}};
    /* The likelier of the two finished hypotheses loses. */
    const nn_explorer_result ranking[] = {{10, -0.24F, 0, 0.4F, 0.16F, 0},
                                          {7, -0.35F, 0, 0.1F, -0.25F, 0}};
    nn_plot_pair pair = {source,        SOURCES, target,  TARGETS,
                         unknown,       NULL,    glosses, G_N_ELEMENTS(glosses),
                         .links = links};

    float attention[EPOCHS][TARGETS * SOURCES], saliency[TARGETS * SOURCES];
    fill_weights(saliency, TARGETS, SOURCES, salient, 0.55F);
    nn_explorer_view views[EPOCHS + 1];
    for (int i = 0; i < EPOCHS; i++) {
        int epoch = EPOCHS - i;
        fill_weights(attention[i], TARGETS, SOURCES, attended, 0.2F * epoch);
        views[i] = (nn_explorer_view){"with attention",
                                      epoch,
                                      pair,
                                      attention[i],
                                      saliency,
                                      alternatives[0],
                                      beam,
                                      CHOICES,
                                      G_N_ELEMENTS(beam),
                                      .ranking = ranking,
                                      .ranking_count = 2,
                                      .length_penalty = 1};
    }
    pair.target = plain_target;
    pair.target_count = G_N_ELEMENTS(plain_target);
    pair.links = NULL;
    views[EPOCHS] = (nn_explorer_view){.model = "vanilla", .pair = pair, .saliency = saliency};
    save(
        folder, "models.html",
        (nn_explorer){"我昨天在图书馆看了你的书。", "Two models, one sentence", views, EPOCHS + 1});
}

/* Every string is one of these, in the order of HOSTILE in explorer.py. */
static void write_hostile(const char *folder)
{
    const char *labels[] = {"</script><script>window.ran=1</script>",
                            "<img src=x onerror=\"window.ran=1\">",
                            "<!--<script>",
                            "a\u2028b\nc",
                            "\"DATA\" /* SCRIPTS */ \\ &amp; ${x}",
                            "\xff"};
    enum { COUNT = G_N_ELEMENTS(labels) };
    nn_plot_gloss glosses[COUNT];
    nn_explorer_alternative alternatives[COUNT];
    nn_explorer_node beam[COUNT];
    for (int i = 0; i < COUNT; i++) {
        glosses[i] = (nn_plot_gloss){i, 1, labels[i]};
        alternatives[i] = (nn_explorer_alternative){labels[i], NAN};
        beam[i] =
            (nn_explorer_node){.parent = i - 1, .token = labels[i], .log_probability = -INFINITY};
    }
    const float weights[COUNT * COUNT] = {NAN, INFINITY, -1, 7};
    nn_plot_pair pair = {labels, COUNT, labels, COUNT, .glosses = glosses, .gloss_count = COUNT};
    nn_explorer_view view = {labels[1],
                             0,
                             pair,
                             NULL,
                             weights,
                             alternatives,
                             beam,
                             1,
                             COUNT,
                             .translation = labels[3],
                             .ranking = &(nn_explorer_result){.node = 1, .score = NAN},
                             .ranking_count = 1};
    save(folder, "hostile.html", (nn_explorer){labels[0], labels[2], &view, 1});
}

static void write_diagonal(const char *folder, const char *name, int count)
{
    static float weights[LONG * LONG], saliency[LONG * LONG];
    const char *source[LONG], *target[LONG];
    int peaks[LONG];
    for (int i = 0; i < count; i++) {
        source[i] = i % 2 ? "好" : "很";
        target[i] = i % 2 ? "good" : "very";
        peaks[i] = i;
    }
    fill_weights(weights, count, count, peaks, 1);
    fill_weights(saliency, count, count, peaks, 0.04F);
    nn_explorer_view view = {
        .pair = {.source = source, .source_count = count, .target = target, .target_count = count},
        .attention = weights,
        .saliency = count > 1 ? saliency : NULL};
    save(folder, name, (nn_explorer){.views = &view, .view_count = 1});
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s FOLDER\n", argv[0]);
        return 2;
    }
    write_models(argv[1]);
    write_hostile(argv[1]);
    write_diagonal(argv[1], "short.html", 1);
    write_diagonal(argv[1], "long.html", LONG);
    return 0;
}
