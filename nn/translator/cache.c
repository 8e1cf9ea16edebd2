/* A hash table finds an entry, and a list keeps the entries in order of use. */
#include "nn/translator/cache.h"

#include <pthread.h>
#include <string.h>

#include "nn/translator/languages.h"

typedef struct {
    char *key;
    nn_translation translation;
    size_t bytes;
    GList link; /* its place in the list */
} entry;

struct nn_cache {
    const nn_translator *translator;
    size_t most_entries, most_bytes;
    pthread_mutex_t lock; /* of all below; never held during a search */
    GHashTable *table;    /* from key to entry */
    GQueue by_use;        /* the latest first */
    nn_cache_counts counts;
};

static void free_entry(void *data)
{
    entry *e = data;
    g_free(e->key);
    nn_translation_clear(&e->translation);
    g_free(e);
}

nn_cache *nn_cache_new(const nn_translator *translator, size_t most_entries, size_t most_bytes)
{
    nn_cache *cache = g_new(nn_cache, 1);
    *cache = (nn_cache){.translator = translator,
                        .most_entries = most_entries,
                        .most_bytes = most_bytes,
                        .table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry)};
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void nn_cache_free(nn_cache *cache)
{
    g_hash_table_unref(cache->table);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

nn_cache_counts nn_cache_count(nn_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    nn_cache_counts counts = cache->counts;
    pthread_mutex_unlock(&cache->lock);
    return counts;
}

static char *key_of(const nn_translator *translator, const char *source,
                    nn_search_settings settings)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%d %d %a %a %p", MAX(settings.beam, 1), settings.max_length,
                    settings.length_penalty, settings.coverage_penalty, (void *)settings.kind);
    for (int i = 0; settings.kind && i < NN_MOST_SETTINGS; i++)
        g_string_append_printf(key, " %a", settings.kind->settings[i].value);
    g_autofree char *text = g_utf8_validate(source, -1, NULL)
                                ? nn_normalize_for_model(&translator->settings, translator->origin,
                                                         NN_SOURCE, source, false)
                                : g_strdup(source);
    g_string_append_printf(key, " %s", text);
    return g_string_free(key, FALSE);
}

static nn_translation copy_of(const nn_translation *translation)
{
    nn_translation copy = *translation;
    copy.texts = g_strdupv(copy.texts);
    copy.scores = g_memdup2(copy.scores, copy.count * sizeof *copy.scores);
    copy.unknown = g_strdupv(copy.unknown);
    copy.error = copy.error ? g_error_copy(copy.error) : NULL;
    return copy;
}

/* With about what the allocator and the lists add to each string. */
static size_t bytes_of(char *const strings[])
{
    size_t bytes = 32;
    for (; *strings; strings++)
        bytes += strlen(*strings) + 32;
    return bytes;
}

static bool recall(nn_cache *cache, const char *key, nn_translation *translation)
{
    entry *e = g_hash_table_lookup(cache->table, key);
    if (!e)
        return false;
    g_queue_unlink(&cache->by_use, &e->link);
    g_queue_push_head_link(&cache->by_use, &e->link);
    *translation = copy_of(&e->translation);
    return true;
}

static void remember(nn_cache *cache, char *key, const nn_translation *translation)
{
    size_t bytes = sizeof(entry) + bytes_of((char *[]){key, NULL}) + bytes_of(translation->texts) +
                   bytes_of(translation->unknown);
    /* Another thread may have searched for the same meanwhile. */
    if (bytes > cache->most_bytes || g_hash_table_contains(cache->table, key))
        return;
    entry *e = g_new(entry, 1);
    *e = (entry){g_strdup(key), copy_of(translation), bytes, {.data = e}};
    g_hash_table_insert(cache->table, e->key, e);
    g_queue_push_head_link(&cache->by_use, &e->link);
    cache->counts.entries++;
    cache->counts.bytes += bytes;

    while (cache->counts.entries > cache->most_entries || cache->counts.bytes > cache->most_bytes) {
        const entry *oldest = g_queue_pop_tail_link(&cache->by_use)->data;
        cache->counts.entries--;
        cache->counts.bytes -= oldest->bytes;
        g_hash_table_remove(cache->table, oldest->key);
    }
}

void nn_cache_translate(nn_cache *cache, int count, const char *const sources[],
                        nn_search_settings settings, nn_translation translations[])
{
    if (settings.kind && settings.kind->random) {
        nn_translate_all(cache->translator, count, sources, settings, translations);
        return;
    }
    char **keys = g_new(char *, count);
    for (int i = 0; i < count; i++)
        keys[i] = key_of(cache->translator, sources[i], settings);

    /* The misses are searched together, each once. `awaited` leads from a key to its result. */
    g_autoptr(GHashTable) awaited = g_hash_table_new(g_str_hash, g_str_equal);
    const char **missed = g_new(const char *, count);
    nn_translation *found = g_new(nn_translation, count);
    int misses = 0;
    pthread_mutex_lock(&cache->lock);
    for (int i = 0; i < count; i++) {
        if (g_hash_table_contains(awaited, keys[i]) || recall(cache, keys[i], &translations[i]))
            continue;
        g_hash_table_insert(awaited, keys[i], &found[misses]);
        missed[misses++] = sources[i];
    }
    cache->counts.hits += count - misses;
    cache->counts.misses += misses;
    pthread_mutex_unlock(&cache->lock);
    if (misses > 0)
        nn_translate_all(cache->translator, misses, missed, settings, found);

    pthread_mutex_lock(&cache->lock);
    for (int i = 0; i < count; i++) {
        const nn_translation *result = g_hash_table_lookup(awaited, keys[i]);
        if (result) {
            translations[i] = copy_of(result);
            remember(cache, keys[i], result);
        }
    }
    pthread_mutex_unlock(&cache->lock);
    for (int i = 0; i < misses; i++)
        nn_translation_clear(&found[i]);
    g_free(found);
    g_free(missed);
    for (int i = 0; i < count; i++)
        g_free(keys[i]);
    g_free(keys);
}
