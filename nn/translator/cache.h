/* Remembering translations. When the cache is full, the one that was used least recently goes.
 * Threads may share a cache, and they search at the same time. */
#ifndef NN_TRANSLATOR_CACHE_H
#define NN_TRANSLATOR_CACHE_H

#include "nn/translator/translate.h"

typedef struct nn_cache nn_cache;

/* For one translator, which must outlive the cache and keep its weights. */
nn_cache *nn_cache_new(const nn_translator *translator, size_t most_entries, size_t most_bytes);
void nn_cache_free(nn_cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_cache, nn_cache_free)

/* As nn_translate_all. A source is a hit if its normalized text (see nn_normalize) was searched
 * with the same settings, earlier or in this call, and then it gets what that search returned.
 * A search that draws random numbers passes the cache by. */
void nn_cache_translate(nn_cache *cache, int count, const char *const sources[],
                        nn_search_settings settings, nn_translation translations[]);

typedef struct {
    size_t hits, misses;   /* so far */
    size_t entries, bytes; /* now */
} nn_cache_counts;

nn_cache_counts nn_cache_count(nn_cache *cache);

#endif
