/* One sentence's alignment, epoch by epoch. */
#include <stdio.h>

#include "nn/inspect/reading.h"
#include "nn/store/model_file.h"
#include "nn/text/builtin/builtin.h"
#include "nn/train/monitors/monitors.h"

/* The picture has at most MOST_PANELS, and fewer if they would hold more than MOST_CELLS. */
enum { MOST_PANELS = 12, MOST_CELLS = 40000, MOST_EPOCHS = 100, WATCH_BEAM = 3 };

typedef struct {
    nn_listener listener;
    char *picture_path, *page_path, *sentence, *target;
    GPtrArray *readings;
    bool has_complained;
} watcher;

static nn_reading *read_sentence(const watcher *self, const nn_translator *translator,
                                 GError **error)
{
    g_autoptr(nn_reading) reading = nn_read(translator, "training", self->sentence, self->target,
                                            nn_search_with_beam(WATCH_BEAM), error);
    return reading && nn_reading_add_saliency(reading, translator, error)
               ? g_steal_pointer(&reading)
               : NULL;
}

/* Draws evenly spaced epochs, from the first to the last. Saliency only stands in for attention. */
static bool draw(const watcher *self, GError **error)
{
    int epochs = self->readings->len, side = 1;
    for (int i = 0; i < epochs; i++) {
        const nn_plot_pair *pair = &((nn_reading *)self->readings->pdata[i])->pair;
        side = MAX(side, MAX(pair->source_count, pair->target_count));
    }
    int room = CLAMP(MOST_CELLS / (side * side), 1, MOST_PANELS), count = MIN(epochs, room);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        int epoch = count == 1 ? epochs - 1 : i * (epochs - 1) / (count - 1);
        nn_reading *copy = g_memdup2(self->readings->pdata[epoch], sizeof *copy);
        if (copy->attention)
            copy->saliency = NULL;
        g_ptr_array_add(chosen, copy);
    }
    return nn_readings_draw((nn_reading **)chosen->pdata, count, self->picture_path, error);
}

static bool take_reading(watcher *self, const nn_progress *progress, int epoch, GError **error)
{
    nn_reading *reading = read_sentence(self, progress->translator, error);
    if (reading) {
        reading->epoch = epoch;
        g_ptr_array_add(self->readings, reading);
    }
    return reading != NULL;
}

/* Epoch 0 shows where the alignment starts from. */
static void begin(nn_listener *listener, const nn_progress *progress)
{
    take_reading((watcher *)listener, progress, progress->epochs_before, NULL);
}

/* No picture is worth a training: a problem is told once, and training goes on. */
static bool after_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)error;
    watcher *self = (watcher *)listener;
    int every = (progress->epochs + MOST_EPOCHS - 1) / MOST_EPOCHS;
    if (progress->epoch % every != 0 && !progress->last)
        return true;
    g_autoptr(GError) problem = NULL;
    bool well = take_reading(self, progress, progress->epoch, &problem) &&
                nn_readings_write_page((nn_reading **)self->readings->pdata, self->readings->len,
                                       self->page_path, &problem) &&
                draw(self, &problem);
    if (!well && !self->has_complained)
        fprintf(stderr, "the watched sentence: %s\n", problem->message);
    self->has_complained |= !well;
    return true;
}

static void free_watcher(nn_listener *listener)
{
    watcher *self = (watcher *)listener;
    g_free(self->picture_path);
    g_free(self->page_path);
    g_free(self->sentence);
    g_free(self->target);
    g_ptr_array_unref(self->readings);
}

nn_listener *nn_watcher_new(const nn_translator *translator, const char *model_path,
                            const char *sentence, const nn_corpus *corpus, GError **error)
{
    watcher *self = g_new0(watcher, 1);
    g_autoptr(nn_listener) listener = &self->listener;
    *listener = (nn_listener){.begin = begin, .after_epoch = after_epoch, .free = free_watcher};
    self->picture_path = nn_path_beside_model(model_path, "watch.png");
    self->page_path = nn_path_beside_model(model_path, "watch.html");
    self->sentence = g_strdup(sentence);
    self->readings = g_ptr_array_new_with_free_func((GDestroyNotify)nn_reading_free);

    nn_alignment_free(nn_builtin_alignment(sentence, &self->target));
    for (int i = 0; !self->target && i < corpus->count; i++)
        if (g_str_equal(corpus->pairs[i].source, sentence))
            self->target = g_strdup(corpus->pairs[i].target);

    /* A sentence that cannot be read is better refused now than after an epoch. */
    g_autoptr(nn_reading) trial = read_sentence(self, translator, error);
    g_prefix_error(error, "the sentence to watch: ");
    return trial ? g_steal_pointer(&listener) : NULL;
}
