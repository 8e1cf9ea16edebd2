#include "nn/translator/cache.h"
#include "tests/nn/train/training.h"

#include <pthread.h>

enum { PLENTY = 1 << 20, THREADS = 4, SOURCES = 6 };

/* Whether it was a hit. Either way the result must be the search's. */
static bool hits(nn_cache *cache, const nn_translator *translator, const char *source,
                 nn_search_settings settings)
{
    size_t before = nn_cache_count(cache).hits;
    nn_translation cached, searched;
    nn_cache_translate(cache, 1, &source, settings, &cached);
    nn_translate_all(translator, 1, &source, settings, &searched);
    ck_assert(g_strv_equal((const char **)cached.texts, (const char **)searched.texts));
    ck_assert(g_strv_equal((const char **)cached.unknown, (const char **)searched.unknown));
    ck_assert_int_eq(cached.count, searched.count);
    ck_assert_mem_eq(cached.scores, searched.scores, cached.count * sizeof(double));
    ck_assert_int_eq(cached.error != NULL, searched.error != NULL);
    nn_translation_clear(&cached);
    nn_translation_clear(&searched);
    return nn_cache_count(cache).hits > before;
}

TEST(the_key_is_the_normalized_sentence_and_the_search)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    g_autoptr(nn_cache) cache = nn_cache_new(t->translator, PLENTY, PLENTY);
    const nn_search_settings searches[] = {{.beam = 2},
                                           {.beam = 3},
                                           {.beam = 2, .max_length = 3},
                                           {.beam = 2, .length_penalty = 0.5},
                                           {.beam = 2, .coverage_penalty = 0.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        ck_assert(!hits(cache, t->translator, "你是𠮷吗？", searches[i]));
        ck_assert(hits(cache, t->translator, " 你是𠮷吗? ", searches[i]));
    }
    g_autofree char *too_long = g_strnfill(NN_MAX_SENTENCE_TOKENS + 1, '1');
    ck_assert(!hits(cache, t->translator, too_long, searches[0]));
    ck_assert(hits(cache, t->translator, too_long, searches[0]));
}

TEST(the_least_recently_used_goes_first)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    g_autoptr(nn_cache) cache = nn_cache_new(t->translator, 2, PLENTY);
    const char *sources[] = {"我", "你", "我", "他", "我", "你", "他"}, *expected = "..H.H..";
    for (int i = 0; expected[i]; i++)
        ck_assert_int_eq(hits(cache, t->translator, sources[i], nn_search_with_beam(1)),
                         expected[i] == 'H');
    ck_assert_int_eq(nn_cache_count(cache).entries, 2);
    ck_assert_int_eq(nn_cache_count(cache).misses, 5);
}

TEST(bytes_are_bounded_too)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    g_autoptr(nn_cache) cache = nn_cache_new(t->translator, PLENTY, 1500);
    for (int i = 0; i < 10; i++) {
        hits(cache, t->translator, t->train->pairs[i].source, nn_search_with_beam(1));
        ck_assert_int_le(nn_cache_count(cache).bytes, 1500);
    }
    size_t entries = nn_cache_count(cache).entries;
    ck_assert(1 < entries && entries < 10);
    g_autofree char *too_large = g_strnfill(2000, '1');
    hits(cache, t->translator, too_large, nn_search_with_beam(1));
    ck_assert_int_eq(nn_cache_count(cache).entries, entries);
}

TEST(a_repeat_within_one_call_is_searched_once)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    g_autoptr(nn_cache) cache = nn_cache_new(t->translator, 1, PLENTY);
    nn_translation results[4];
    nn_cache_translate(cache, 4, (const char *[]){"我", "", "你", "我"}, nn_search_with_beam(1),
                       results);
    ck_assert_int_eq(nn_cache_count(cache).misses, 3);
    ck_assert_str_eq(results[1].texts[0], "");
    ck_assert_double_eq(results[3].scores[0], results[0].scores[0]);
    ck_assert_double_ne(results[2].scores[0], results[0].scores[0]);
    for (int i = 0; i < 4; i++)
        nn_translation_clear(&results[i]);
}

typedef struct {
    nn_cache *cache;
    const nn_translator *inspected; /* between translations, if it is not NULL */
    const nn_corpus *corpus;
    double scores[SOURCES];
} worker;

static void *work(void *data)
{
    worker *w = data;
    ag_set_threads(1);
    for (int i = 0; i < 2 * SOURCES; i++) {
        nn_translation result;
        nn_cache_translate(w->cache, 1, (const char **)&w->corpus->pairs[i / 2].source,
                           nn_search_with_beam(2), &result);
        w->scores[i / 2] = result.scores[0];
        nn_translation_clear(&result);
        if (w->inspected) {
            g_autoptr(nn_reading) reading =
                nn_read(w->inspected, "", w->corpus->pairs[0].source, w->corpus->pairs[0].target,
                        nn_search_with_beam(1), NULL);
            ck_assert(nn_reading_add_saliency(reading, w->inspected, NULL));
            nn_flow_free(nn_flow_new(w->inspected, reading));
        }
    }
    return NULL;
}

/* `make thread-test` runs this under ThreadSanitizer. */
TEST(threads_share_one_loaded_model_and_one_cache_while_some_inspect_it)
{
    nn_settings settings = small_settings();
    settings.simplify = true;
    settings.hidden = 64; /* so that products pack their weights, and share them */
    g_autoptr(training) t = training_new(settings, "model");
    ck_assert(nn_translator_save(t->translator, t->path, NULL));
    g_autoptr(nn_translator) loaded = nn_translator_load(t->path, NULL);
    g_autoptr(nn_cache) shared = nn_cache_new(loaded, 2, PLENTY);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] =
            (worker){.cache = shared, .inspected = i < 2 ? loaded : NULL, .corpus = t->train};
        pthread_create(&threads[i], NULL, work, &workers[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    g_autoptr(nn_cache) own = nn_cache_new(loaded, 0, 0);
    worker alone = {.cache = own, .corpus = t->train};
    work(&alone);
    for (int i = 0; i < THREADS; i++)
        ck_assert_mem_eq(workers[i].scores, alone.scores, sizeof alone.scores);
    nn_cache_counts counts = nn_cache_count(shared);
    ck_assert_int_eq(counts.hits + counts.misses, THREADS * 2 * SOURCES);
}
