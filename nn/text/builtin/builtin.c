/* The parts of the corpus, and the way back from a sentence to its alignment. */
#include "nn/text/builtin/builtin.h"

#include <string.h>

#include "nn/text/builtin/grammar.h"
#include "nn/text/normalize.h"

enum { MAX_PAIRS = 1000000, LONG_SENTENCE = 16 };

static const struct {
    const char *name;
    int count;
} parts[] = {
    [NN_BUILTIN_TRAIN] = {"builtin", 12000},
    [NN_BUILTIN_VALID] = {"builtin validation", 300},
    [NN_BUILTIN_TEST] = {"builtin test", 500},
};

typedef struct {
    int min_words, max_words;
    bool mostly_short; /* or else spread over the range */
} lengths;

static lengths lengths_of(const nn_builtin_request *request)
{
    return request->min_words || request->max_words
               ? (lengths){request->min_words, request->max_words, false}
               : (lengths){NN_BUILTIN_MIN_WORDS, NN_BUILTIN_MAX_WORDS, true};
}

static phrase draw_sentence(draft *d, guint64 seed, const nn_builtin_request *request)
{
    lengths range = lengths_of(request);
    draft_start(d, seed, request);
    int aim = range.min_words + draft_below(d, range.max_words - range.min_words + 1);
    /* In the corpus, the longer the aim, the less often it is kept. */
    bool is_long = aim >= LONG_SENTENCE && (!range.mostly_short || draft_below(d, aim * aim) < 60);
    /* A list overshoots by half a clause. */
    return is_long ? grammar_long_sentence(d, aim - 4) : grammar_short_sentence(d);
}

/* Fills a corpus, and stops short if new sentences have become rare. Unless `seeds` is NULL it
 * receives each Chinese sentence with the seed that drew it. */
static nn_corpus *generate(const nn_builtin_request *request, GHashTable *seeds)
{
    nn_builtin_part part = request->part;
    lengths range = lengths_of(request);
    int count = request->count;
    nn_corpus *corpus = nn_corpus_new(parts[part].name);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    draft d;
    draft_text text;

    /* Neighbouring seeds must not give the same run of sentences, shifted. */
    guint64 next = ((guint64)request->seed * G_N_ELEMENTS(parts) + part) * 0xd1342543de82ef95U;
    for (int repeats = 0; corpus->count < count && repeats < 1000 + 2 * corpus->count; next++) {
        phrase sentence = draw_sentence(&d, next, request);
        int words = draft_length(&d, sentence);
        if (words < range.min_words || words > range.max_words)
            continue;
        draft_write(&d, sentence, &text);
        /* The English decides the part, and the Chinese decides the English. So no sentence of
         * either language can stand in two parts. */
        if (draft_part_of(text.english) != part)
            continue;
        if (request->names && !strpbrk(text.chinese, "aeiou" G_CSET_DIGITS))
            continue; /* nothing in it was invented */
        if (g_hash_table_contains(seen, text.chinese)) {
            repeats++;
            continue;
        }
        nn_corpus_add(corpus, text.chinese, text.english, corpus->count + 1);
        g_hash_table_add(seen, corpus->pairs[corpus->count - 1].source);
        if (seeds)
            g_hash_table_insert(seeds, g_strdup(text.chinese), g_memdup2(&next, sizeof next));
    }
    return corpus;
}

static nn_corpus *generate_part(nn_builtin_part part, GHashTable *seeds)
{
    return generate(&(nn_builtin_request){.part = part, .count = parts[part].count}, seeds);
}

nn_corpus *nn_builtin_corpus(nn_builtin_part part)
{
    return generate_part(part, NULL);
}

nn_corpus *nn_builtin_draw(nn_builtin_request request, GError **error)
{
    int count = request.count = request.count ? request.count : parts[request.part].count;
    int min_words = lengths_of(&request).min_words, max_words = lengths_of(&request).max_words;
    if (count < 1 || count > MAX_PAIRS) {
        nn_fail(error, NN_ERROR_USAGE, "the built-in corpus gives 1 to %d pairs, not %d", MAX_PAIRS,
                count);
        return NULL;
    }
    if (min_words < NN_BUILTIN_MIN_WORDS || max_words > NN_BUILTIN_MAX_WORDS ||
        min_words > max_words) {
        nn_fail(error, NN_ERROR_USAGE, "built-in sentences have %d to %d words, not %d to %d",
                NN_BUILTIN_MIN_WORDS, NN_BUILTIN_MAX_WORDS, min_words, max_words);
        return NULL;
    }
    g_autoptr(nn_corpus) corpus = generate(&request, NULL);
    if (corpus->count < count) {
        nn_fail(error, NN_ERROR_USAGE,
                "the built-in grammar gave only %d different pairs of %d to %d words, not %d: ask "
                "for fewer, or for longer ones",
                corpus->count, min_words, max_words, count);
        return NULL;
    }
    return g_steal_pointer(&corpus);
}

nn_corpus *nn_builtin_generate(nn_builtin_part part, int seed, int count, int min_words,
                               int max_words, GError **error)
{
    return nn_builtin_draw((nn_builtin_request){part, count, min_words, max_words, seed, false},
                           error);
}

/* Every Chinese sentence of the corpus with its seed. Made once, and kept. */
static gpointer index_sentences([[maybe_unused]] gpointer unused)
{
    GHashTable *seeds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (nn_builtin_part part = NN_BUILTIN_TRAIN; part <= NN_BUILTIN_TEST; part++)
        nn_corpus_free(generate_part(part, seeds));
    return seeds;
}

nn_alignment *nn_builtin_alignment(const char *chinese, char **english)
{
    static GOnce index = G_ONCE_INIT;
    GHashTable *seeds = g_once(&index, index_sentences, NULL);

    g_auto(GStrv) tokens = nn_tokenize_for_model(&nn_chars_tokenizer, chinese);
    g_autofree char *key = g_strjoinv("", tokens);
    const guint64 *seed = g_hash_table_lookup(seeds, key);
    if (english)
        *english = NULL;
    if (!seed)
        return NULL;

    draft d;
    phrase sentence = draw_sentence(&d, *seed, &(nn_builtin_request){0});
    if (english) {
        draft_text text;
        draft_write(&d, sentence, &text);
        *english = g_strdup(text.english);
    }
    return draft_align(&d, sentence);
}

typedef struct {
    const nn_pair *pair;
    int jumps;
} candidate;

/* How often a reader of the English has to jump back in the Chinese. */
static int count_jumps_back(const nn_alignment *alignment)
{
    int jumps = 0, previous = 0;
    for (int target = 0; target < alignment->target_count; target++) {
        int source = nn_alignment_source(alignment, target);
        if (source >= 0) {
            jumps += source < previous;
            previous = source;
        }
    }
    return jumps;
}

static int most_jumps_first(gconstpointer first, gconstpointer second)
{
    const candidate *a = first, *b = second;
    return a->jumps != b->jumps ? b->jumps - a->jumps : a->pair->line - b->pair->line;
}

char *nn_builtin_showcase(int rank)
{
    g_autoptr(nn_corpus) test = nn_builtin_corpus(NN_BUILTIN_TEST);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(candidate));
    for (const nn_pair *pair = test->pairs; pair < test->pairs + test->count; pair++) {
        g_auto(GStrv) words = nn_split_on_spaces(pair->target);
        if (g_strv_length(words) < 10 || g_strv_length(words) > 14)
            continue;
        g_autoptr(nn_alignment) alignment = nn_builtin_alignment(pair->source, NULL);
        candidate found = {pair, count_jumps_back(alignment)};
        g_array_append_val(candidates, found);
    }
    g_array_sort(candidates, most_jumps_first);
    if (rank < 0 || rank >= (int)candidates->len)
        return NULL;
    return g_strdup(g_array_index(candidates, candidate, rank).pair->source);
}
