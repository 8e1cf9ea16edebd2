#include "nn/translator/origin.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "autograd/autograd.h"

/* With 48 bits, one new pair in a hundred million is taken for a known one, at the worst. */
typedef struct {
    guint8 bytes[6];
} pair_hash;

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(pair_hash));
}

typedef struct {
    const nn_origin *origin;
    const nn_pair *pairs;
    pair_hash *hashes;
} hashing;

static void hash_range(void *job, int begin, int end)
{
    const hashing *h = job;
    for (int i = begin; i < end; i++) {
        g_autofree char *source = nn_sentence_key(h->pairs[i].source, h->origin->about_letters);
        g_autofree char *target = nn_sentence_key(h->pairs[i].target, h->origin->about_letters);
        XXH64_hash_t hash =
            XXH3_64bits_withSeed(target, strlen(target), XXH3_64bits(source, strlen(source)));
        memcpy(&h->hashes[i], &hash, sizeof(pair_hash));
    }
}

static pair_hash *hash_pairs(const nn_origin *origin, const nn_corpus *corpus, int count)
{
    enum { COST = 1000 };
    pair_hash *hashes = g_new(pair_hash, count + 1);
    ag_parallel(count, COST, hash_range, &(hashing){origin, corpus->pairs, hashes});
    return hashes;
}

/* The corpus's hashes and as many of the earlier ones as there is room for, sorted, each once. */
static GBytes *remember(const nn_origin *origin, const nn_corpus *corpus, const nn_origin *earlier)
{
    int own = MIN(corpus->count, NN_MOST_PAIRS_REMEMBERED);
    int count = MIN(own + (earlier ? nn_origin_pair_count(earlier) : 0), NN_MOST_PAIRS_REMEMBERED);
    pair_hash *hashes = g_renew(pair_hash, hash_pairs(origin, corpus, own), count + 1);
    if (count > own)
        memcpy(hashes + own, g_bytes_get_data(earlier->pairs, NULL),
               (count - own) * sizeof *hashes);
    qsort(hashes, count, sizeof *hashes, compare_hashes);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (kept == 0 || compare_hashes(&hashes[i], &hashes[kept - 1]) != 0)
            hashes[kept++] = hashes[i];
    return g_bytes_new_take(hashes, kept * sizeof *hashes);
}

nn_origin *nn_origin_new(const nn_corpus *corpus)
{
    nn_origin *origin = g_new(nn_origin, 1);
    *origin = (nn_origin){nn_corpus_layout(corpus), nn_corpus_is_about_letters(corpus), NULL};
    origin->pairs = remember(origin, corpus, NULL);
    return origin;
}

void nn_origin_add_earlier(nn_origin *origin, const nn_origin *earlier, const nn_corpus *corpus)
{
    origin->about_letters = earlier->about_letters; /* or the hashes would not be comparable */
    g_bytes_unref(origin->pairs);
    origin->pairs = remember(origin, corpus, earlier);
}

int nn_origin_pair_count(const nn_origin *origin)
{
    return g_bytes_get_size(origin->pairs) / sizeof(pair_hash);
}

void nn_origin_free(nn_origin *origin)
{
    if (origin)
        g_bytes_unref(origin->pairs);
    g_free(origin);
}

nn_skipped nn_origin_count_seen(const nn_origin *origin, const nn_corpus *corpus)
{
    gsize size = 0;
    const pair_hash *known = g_bytes_get_data(origin->pairs, &size);
    g_autofree pair_hash *hashes = hash_pairs(origin, corpus, corpus->count);
    nn_skipped seen = {0};
    for (int i = 0; i < corpus->count && size > 0; i++)
        if (bsearch(&hashes[i], known, size / sizeof *known, sizeof *known, compare_hashes))
            nn_note_line(&seen, corpus->pairs[i].line);
    return seen;
}

json_t *nn_script_to_json(GUnicodeScript script)
{
    guint32 code = GUINT32_TO_BE(g_unicode_script_to_iso15924(script));
    return json_stringn((const char *)&code, sizeof code);
}

static GUnicodeScript script_named(const char *name)
{
    guint32 code = 0;
    memcpy(&code, name, MIN(strlen(name), sizeof code));
    return g_unicode_script_from_iso15924(GUINT32_FROM_BE(code));
}

json_t *nn_origin_to_json(const nn_origin *origin)
{
    const nn_layout *layout = &origin->layout;
    gsize size = 0;
    const guchar *hashes = g_bytes_get_data(origin->pairs, &size);
    g_autofree char *pairs = g_base64_encode(hashes, size);
    return json_pack("{s[ii] si s[ss] s[oo] sb ss}", "columns", layout->column[0],
                     layout->column[1], "chosen_among", layout->chosen_among, "names",
                     layout->name[0], layout->name[1], "scripts",
                     nn_script_to_json(layout->script[0]), nn_script_to_json(layout->script[1]),
                     "about_letters", origin->about_letters, "pairs", pairs);
}

nn_origin *nn_origin_from_json(json_t *object)
{
    nn_layout layout = {0};
    const char *names[2], *scripts[2], *pairs = NULL;
    int about_letters = 0;
    if (json_unpack(object, "{s[ii] si s[ss] s[ss] sb ss}", "columns", &layout.column[0],
                    &layout.column[1], "chosen_among", &layout.chosen_among, "names", &names[0],
                    &names[1], "scripts", &scripts[0], &scripts[1], "about_letters", &about_letters,
                    "pairs", &pairs) != 0 ||
        layout.column[0] < 1 || layout.column[1] < 1)
        return NULL;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        nn_layout_set_name(&layout, side, names[side]);
        layout.script[side] = script_named(scripts[side]);
    }
    gsize size = 0;
    guchar *hashes = g_base64_decode(pairs, &size);
    return g_memdup2(&(nn_origin){layout, about_letters, g_bytes_new_take(hashes, size)},
                     sizeof(nn_origin));
}
