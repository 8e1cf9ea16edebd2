#include "nn/translator/translate.h"

#include <stdatomic.h>

#include "nn/translator/copying.h"

/* A batch has at most this many hypotheses, enough for products to run at full speed, and this many
 * source tokens, few enough for its memory to stay near the processor. */
enum { BATCH_ROWS = 96, BATCH_TOKENS = 2048 };

typedef struct {
    nn_sentence sentence;
    char **tokens;
    nn_translation *translation;
} request;

nn_search_settings nn_search_with_beam(int beam)
{
    return (nn_search_settings){.beam = beam, .length_penalty = NN_DEFAULT_LENGTH_PENALTY};
}

static char **unknown_tokens(const nn_translator *translator, nn_sentence sentence,
                             char *const tokens[])
{
    char **unknown = g_new0(char *, sentence.length);
    for (int i = 0, count = 0; tokens[i] && i < NN_MAX_SENTENCE_TOKENS; i++)
        if (nn_is_unknown(translator, NN_SOURCE, sentence.ids[i]) &&
            !g_strv_contains((const char *const *)unknown, tokens[i]))
            unknown[count++] = g_strdup(tokens[i]);
    return unknown;
}

static void make_room(nn_translation *translation, int count)
{
    translation->count = count;
    translation->texts = g_new0(char *, count + 1);
    translation->scores = g_new0(double, count);
}

static void translate_batch(const nn_translator *translator, int count, const request requests[],
                            nn_search_settings settings)
{
    g_autofree nn_sentence *sources = g_new(nn_sentence, count);
    g_autofree nn_search_result *results = g_new(nn_search_result, count);
    for (int i = 0; i < count; i++)
        sources[i] = requests[i].sentence;
    nn_search(translator->model, count, sources, settings, results);

    for (int i = 0; i < count; i++) {
        nn_translation *translation = requests[i].translation;
        make_room(translation, results[i].count);
        for (int n = 0; n < results[i].count; n++) {
            const nn_hypothesis *found = &results[i].hypotheses[n];
            translation->texts[n] = nn_decode_target(
                translator, (nn_sentence){found->ids, found->length}, requests[i].tokens);
            translation->scores[n] = found->score;
        }
        nn_search_result_free(&results[i]);
        nn_sentence_free(sources[i]);
        g_strfreev(requests[i].tokens);
    }
}

static int longer_first(const void *a, const void *b)
{
    return ((const request *)b)->sentence.length - ((const request *)a)->sentence.length;
}

typedef struct {
    const nn_translator *translator;
    nn_search_settings settings;
    const char *const *sources;
    nn_translation *translations;
    request *requests; /* a refused or empty source's has length 0 */
    int *starts;       /* [batches + 1]: where each batch begins among the requests */
    int batches;
    atomic_int next_batch;
} job;

static void prepare_requests(void *work, int begin, int end)
{
    const job *j = work;
    for (int i = begin; i < end; i++) {
        request r = {.translation = &j->translations[i]};
        r.sentence = nn_encode_source(j->translator, j->sources[i], &r.tokens);
        *r.translation =
            (nn_translation){.unknown = unknown_tokens(j->translator, r.sentence, r.tokens)};
        if (!r.tokens[0] || !nn_sentence_check(r.sentence, &r.translation->error)) {
            make_room(r.translation, 1);
            r.translation->texts[0] = g_strdup("");
            nn_sentence_free(r.sentence);
            g_strfreev(r.tokens);
            r = (request){0};
        }
        j->requests[i] = r;
    }
}

/* Sentences of like length finish together, so the products stay large to the end. */
static void form_batches(job *j, int count)
{
    qsort(j->requests, count, sizeof *j->requests, longer_first);
    while (count > 0 && j->requests[count - 1].sentence.length == 0)
        count--;
    for (int start = j->starts[0] = 0; start < count; j->starts[++j->batches] = start) {
        int size = MIN(BATCH_ROWS / MAX(j->settings.beam, 1),
                       BATCH_TOKENS / j->requests[start].sentence.length);
        start += CLAMP(size, 1, count - start);
    }
}

static void translate_batches(void *work, int thread)
{
    (void)thread;
    job *j = work;
    for (int batch; (batch = j->next_batch++) < j->batches;)
        translate_batch(j->translator, j->starts[batch + 1] - j->starts[batch],
                        j->requests + j->starts[batch], j->settings);
}

void nn_translate_all(const nn_translator *translator, int count, const char *const sources[],
                      nn_search_settings settings, nn_translation translations[])
{
    job j = {translator,
             settings,
             sources,
             translations,
             g_new(request, count + 1),
             g_new(int, count + 1),
             0,
             0};
    ag_parallel(count, NN_SENTENCE_COST, prepare_requests, &j);
    form_batches(&j, count);

    /* Given enough batches, a thread for each beats sharing out every op, if they can share the
     * packed weights. */
    int threads = ag_get_threads();
    bool apart =
        j.batches >= 2 * threads && ag_is_read_only(translator->model->parameters.tensors[0]);
    ag_parallel_tapes(apart ? threads : 1, translate_batches, &j);
    g_free(j.requests);
    g_free(j.starts);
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
    nn_translate_all(translator, 1, &source, nn_search_with_beam(beam), &translation);
    char *text = translation.error ? NULL : g_strdup(translation.texts[0]);
    if (translation.error)
        g_propagate_error(error, g_steal_pointer(&translation.error));
    nn_translation_clear(&translation);
    return text;
}
