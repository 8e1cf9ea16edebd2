#include "nn/translator/translate.h"

#include "nn/translator/review.h"
#include "nn/translator/writing.h"

/* A batch has at most this many hypotheses, enough for products to run at full speed, and this many
 * source tokens, few enough for its memory to stay near the processor. */
enum { BATCH_ROWS = 96, BATCH_TOKENS = 2048 };

/* Translations are read again this many at a time, or fewer if their attention is large. */
enum { WAITING = 32, WAITING_CELLS = 20000 };

/* One piece of a line, and its own translations. */
typedef struct {
    const nn_piece *piece;
    unsigned number; /* tells its random numbers from those of all other pieces */
    nn_translation found;
} request;

nn_search_settings nn_search_with_beam(int beam)
{
    return (nn_search_settings){.beam = beam, .length_penalty = NN_DEFAULT_LENGTH_PENALTY};
}

char *nn_search_describe(nn_search_settings settings)
{
    GString *text = g_string_new("greedy");
    const nn_search_kind *kind = settings.kind;
    if (kind && kind != nn_kind_named(NN_SEARCHES, "beam")) {
        g_string_assign(text, nn_kind_name(NN_SEARCHES, kind));
        for (const nn_part_setting *own = kind->settings;
             own < kind->settings + NN_MOST_SETTINGS && own->name; own++)
            g_string_append_printf(text, ", %s %g", own->name, own->value);
        if (kind->random)
            g_string_append_printf(text, ", seed %d", settings.seed);
        if (settings.beam > 1)
            g_string_append_printf(text, ", beam %d", settings.beam);
    } else if (settings.beam > 1) {
        g_string_printf(text, "beam %d", settings.beam);
    }
    if (settings.beam > 1 && settings.length_penalty != NN_DEFAULT_LENGTH_PENALTY)
        g_string_append_printf(text, ", length penalty %g", settings.length_penalty);
    if (settings.beam > 1 && settings.coverage_penalty > 0)
        g_string_append_printf(text, ", coverage penalty %g", settings.coverage_penalty);
    return g_string_free(text, FALSE);
}

static void make_room(nn_translation *translation, int count)
{
    translation->count = count;
    translation->texts = g_new0(char *, count + 1);
    translation->scores = g_new0(double, count);
}

/* Translations with gaps, which wait for their attention. */
typedef struct {
    int count;
    const nn_piece **pieces;
    nn_sentence *sources, *targets;
    char ***texts; /* where each one's text belongs */
} waiting;

/* A search keeps no attention, so the model reads these translations once more. */
static void write_with_attention(const nn_translator *translator, const waiting *w)
{
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_mark mark = ag_tape_mark();
    nn_sequences targets = nn_pack_sentences(w->count, w->targets);
    const ag_tensor *all = /* [target tokens, longest source] */
        nn_model_predict(translator->model, nn_pack_sentences(w->count, w->sources), targets, 1)
            .attention;
    for (int i = 0; i < w->count; i++) {
        const int rows = w->targets[i].length, columns = w->sources[i].length;
        g_autofree float *own = all ? g_new(float, (size_t)rows *columns) : NULL;
        for (int cell = 0; all && cell < rows * columns; cell++) {
            size_t row = nn_row(targets.packing, i, cell / columns);
            own[cell] = ag_value(all, row * ag_size(all, 1) + cell % columns);
        }
        *w->texts[i] = nn_write(translator, w->pieces[i], w->targets[i], own, NULL);
    }
    ag_tape_rewind(mark, NULL, 0);
    ag_set_mode(mode);
}

static void translate_batch(const nn_translator *translator, int count, request *const requests[],
                            nn_search_settings settings)
{
    g_autofree nn_sentence *sources = g_new(nn_sentence, count);
    g_autofree nn_search_result *results = g_new(nn_search_result, count);
    g_autofree unsigned *numbers = g_new(unsigned, count);
    for (int i = 0; i < count; i++) {
        sources[i] = requests[i]->piece->sentence;
        numbers[i] = requests[i]->number;
    }
    settings.numbers = numbers;
    nn_search(translator->model, count, sources, settings, results);

    const nn_piece *pieces[WAITING];
    nn_sentence waiting_sources[WAITING], targets[WAITING];
    char **texts[WAITING];
    waiting w = {0, pieces, waiting_sources, targets, texts};
    for (int i = 0, cells = 0; i < count; i++) {
        const nn_piece *piece = requests[i]->piece;
        nn_translation *found = &requests[i]->found;
        nn_review(translator, piece, &results[i]);
        make_room(found, results[i].count);
        for (int n = 0; n < found->count; n++) {
            const nn_hypothesis *h = &results[i].hypotheses[n];
            nn_sentence target = {h->ids, h->length};
            found->scores[n] = h->score;
            if (!nn_has_gaps(translator, piece, target)) {
                found->texts[n] = nn_write(translator, piece, target, NULL, NULL);
                continue;
            }
            pieces[w.count] = piece;
            waiting_sources[w.count] = sources[i];
            targets[w.count] = target;
            texts[w.count++] = &found->texts[n];
            cells += sources[i].length * target.length;
            if (w.count == WAITING || cells > WAITING_CELLS) {
                write_with_attention(translator, &w);
                w.count = cells = 0;
            }
        }
    }
    if (w.count > 0)
        write_with_attention(translator, &w);
    for (int i = 0; i < count; i++)
        nn_search_result_free(&results[i]);
}

static int longer_first(const void *a, const void *b)
{
    const request *first = *(request *const *)a, *second = *(request *const *)b;
    return second->piece->sentence.length - first->piece->sentence.length;
}

typedef struct {
    GArray *pieces;    /* of nn_piece; none if the line is empty or refused */
    request *requests; /* [pieces] */
} line;

typedef struct {
    const nn_translator *translator;
    nn_search_settings settings;
    const char *const *sources;
    nn_translation *translations;
    line *lines;
    GPtrArray *requests; /* of all lines */
    int *starts;         /* [batches + 1]: where each batch begins among the requests */
    int batches;
} job;

static void prepare_lines(void *work, int begin, int end)
{
    const job *j = work;
    for (int i = begin; i < end; i++) {
        nn_translation *translation = &j->translations[i];
        *translation = (nn_translation){0};
        GArray *pieces = nn_pieces_new(j->translator, j->sources[i], true, &translation->error);
        translation->unknown = nn_unknown_tokens(j->translator, pieces);
        j->lines[i] = (line){pieces, g_new0(request, pieces->len)};
        for (guint p = 0; p < pieces->len; p++)
            j->lines[i].requests[p] = (request){.piece = &g_array_index(pieces, nn_piece, p),
                                                .number = i + p * 2654435761u};
    }
}

/* Sentences of like length finish together, so the products stay large to the end. */
static void form_batches(job *j, int lines)
{
    for (int i = 0; i < lines; i++)
        for (guint p = 0; p < j->lines[i].pieces->len; p++)
            g_ptr_array_add(j->requests, &j->lines[i].requests[p]);
    g_ptr_array_sort(j->requests, longer_first);
    const int count = j->requests->len;
    j->starts = g_new(int, count + 1);
    for (int start = j->starts[0] = 0; start < count; j->starts[++j->batches] = start) {
        const request *longest = j->requests->pdata[start];
        int size = MIN(BATCH_ROWS / MAX(j->settings.beam, 1),
                       BATCH_TOKENS / longest->piece->sentence.length);
        start += CLAMP(size, 1, count - start);
    }
}

static void translate_numbered_batch(void *work, int batch)
{
    const job *j = work;
    translate_batch(j->translator, j->starts[batch + 1] - j->starts[batch],
                    (request **)j->requests->pdata + j->starts[batch], j->settings);
}

/* What a piece loses by going on from the translation that it last offered to its next. */
static double next_loss(const request *r, int offered)
{
    return offered + 1 < r->found.count ? r->found.scores[0] - r->found.scores[offered + 1]
                                        : G_MAXDOUBLE;
}

/* The best line has each piece's best. A runner-up changes the one piece that loses least. */
static void join_pieces(const line *l, int beam, nn_translation *translation)
{
    const int pieces = l->pieces->len;
    g_autofree int *offered = g_new0(int, pieces + 1);
    int most = 1;
    for (int p = 0; p < pieces; p++)
        most += l->requests[p].found.count - 1;
    make_room(translation, MIN(most, MAX(beam, 1)));
    for (int n = 0; n < translation->count; n++) {
        int changed = 0;
        for (int p = 1; p < pieces; p++)
            if (next_loss(&l->requests[p], offered[p]) <
                next_loss(&l->requests[changed], offered[changed]))
                changed = p;
        offered[changed] += n > 0;
        GString *text = g_string_new(NULL);
        for (int p = 0; p < pieces; p++) {
            int choice = p == changed ? offered[p] : 0;
            nn_append_piece(text, l->requests[p].found.texts[choice]);
            translation->scores[n] += l->requests[p].found.scores[choice];
        }
        translation->texts[n] = g_string_free(text, FALSE);
    }
}

void nn_translate_all(const nn_translator *translator, int count, const char *const sources[],
                      nn_search_settings settings, nn_translation translations[])
{
    g_autofree line *lines = g_new(line, count + 1);
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    job j = {translator, settings, sources, translations, lines, requests, NULL, 0};
    ag_parallel(count, NN_SENTENCE_COST, prepare_lines, &j);
    form_batches(&j, count);

    /* Given enough batches, a thread for each beats sharing out every op, if they can share the
     * packed weights. */
    if (j.batches >= 2 * ag_get_threads() &&
        ag_is_read_only(translator->model->parameters.tensors[0]))
        ag_parallel_tapes(j.batches, translate_numbered_batch, &j);
    else
        for (int batch = 0; batch < j.batches; batch++)
            translate_numbered_batch(&j, batch);
    g_free(j.starts);

    for (int i = 0; i < count; i++) {
        join_pieces(&lines[i], settings.beam, &translations[i]);
        for (guint p = 0; p < lines[i].pieces->len; p++)
            nn_translation_clear(&lines[i].requests[p].found);
        g_free(lines[i].requests);
        g_array_unref(lines[i].pieces);
    }
}

void nn_translation_clear(nn_translation *translation)
{
    g_strfreev(translation->texts);
    g_strfreev(translation->unknown);
    g_free(translation->scores);
    g_clear_error(&translation->error);
}

char *nn_translate(const nn_translator *translator, const char *source, int beam, GError **error)
{
    nn_translation translation;
    nn_translate_all(translator, 1, &source, nn_search_with_beam(beam ? beam : NN_DEFAULT_BEAM),
                     &translation);
    char *text = translation.error ? NULL : g_strdup(translation.texts[0]);
    if (translation.error)
        g_propagate_error(error, g_steal_pointer(&translation.error));
    nn_translation_clear(&translation);
    return text;
}
