/* A validation set must not share a sentence with the training set, or it measures memory.
 * Pairs that share one, directly or through other pairs, form a group, and a group moves whole. */
#include "nn/text/corpus.h"

#include "nn/text/chinese.h"
#include "nn/text/normalize.h"

enum { MAX_VALIDATION_PAIRS = 1000, PAIRS_PER_VALIDATION_PAIR = 10 };

static char *without_case_and_spaces(const char *text)
{
    char *key = nn_lowercase(text), *end = key;
    for (const char *at = key; *at; at++)
        if (*at != ' ')
            *end++ = *at;
    *end = '\0';
    return key;
}

char *nn_sentence_key(const char *sentence, bool about_letters)
{
    g_autofree char *normal = nn_normalize(sentence);
    bool fold = nn_is_chinese(normal) && !nn_is_japanese(normal) && nn_simplify_load(NULL);
    g_autofree char *simplified = fold ? nn_simplify(normal) : g_steal_pointer(&normal);
    return about_letters ? g_steal_pointer(&simplified) : without_case_and_spaces(simplified);
}

typedef enum { SENTENCES, LETTERS, FIRST_RULES } grouping;

static char *key_of(const char *sentence, grouping by)
{
    if (by != FIRST_RULES)
        return nn_sentence_key(sentence, by == LETTERS);
    g_autofree char *normal = nn_normalize_any_script(sentence);
    return without_case_and_spaces(normal);
}

/* Union-find: each pair points to another of its group, and the group's leader to itself. */
static int leader(int *parents, int pair)
{
    while (parents[pair] != pair) {
        parents[pair] = parents[parents[pair]]; /* shortens the way for next time */
        pair = parents[pair];
    }
    return pair;
}

/* The leader of each pair's group. Many misspellings share one right word, which a model can only
 * learn by seeing it, so there a shared target is no leak. */
static int *find_groups(const nn_corpus *corpus, grouping by)
{
    int *parents = g_new0(int, corpus->count);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < corpus->count; i++) {
        parents[i] = i;
        const char *sentences[] = {corpus->pairs[i].source, corpus->pairs[i].target};
        for (int side = 0; side < (by == LETTERS ? 1 : 2); side++) {
            char *key = key_of(sentences[side], by);
            const nn_pair *earlier = g_hash_table_lookup(seen, key);
            if (earlier) {
                int joined = leader(parents, i);
                parents[joined] = leader(parents, earlier - corpus->pairs);
            }
            g_hash_table_insert(seen, key, &corpus->pairs[i]);
        }
    }
    for (int i = 0; i < corpus->count; i++)
        parents[i] = leader(parents, i);
    return parents;
}

/* Marks the leaders of randomly chosen groups that fit into the wanted size. */
static bool *choose_groups(const int *leaders, int count, guint64 seed)
{
    int *sizes = g_new0(int, count), *order = g_new0(int, count);
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, seed >> 32}, 2);
    for (int i = 0; i < count; i++) {
        sizes[leaders[i]]++;
        int other = g_rand_int_range(random, 0, i + 1); /* Fisher-Yates, inside out */
        order[i] = order[other];
        order[other] = i;
    }
    int smallest = count;
    for (int i = 0; i < count; i++)
        if (sizes[i] > 0)
            smallest = MIN(smallest, sizes[i]);
    /* Where every group is larger than wanted, one still goes, unless it is the only one. */
    int wanted = MIN(count / PAIRS_PER_VALIDATION_PAIR, MAX_VALIDATION_PAIRS);
    int room = smallest < count ? MAX(wanted, smallest) : 0;
    bool *chosen = g_new0(bool, count);
    for (int i = 0; i < count; i++) {
        chosen[order[i]] = sizes[order[i]] <= room;
        if (chosen[order[i]])
            room -= sizes[order[i]];
    }
    g_free(sizes);
    g_free(order);
    return chosen;
}

static nn_corpus *split(nn_corpus *corpus, guint64 seed, grouping by)
{
    nn_corpus *validation = nn_corpus_new(corpus->name);
    validation->layout = corpus->layout;
    int count = corpus->count;
    if (count < 2)
        return validation;
    int *leaders = find_groups(corpus, by);
    bool *chosen = choose_groups(leaders, count, seed);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        nn_pair pair = corpus->pairs[i];
        if (chosen[leaders[i]]) {
            nn_corpus_add(validation, pair.source, pair.target, pair.line);
            g_free(pair.source);
            g_free(pair.target);
        } else {
            corpus->pairs[kept++] = pair;
        }
    }
    corpus->count = kept;
    g_free(leaders);
    g_free(chosen);
    return validation;
}

nn_corpus *nn_corpus_split_validation(nn_corpus *corpus, guint64 seed)
{
    return split(corpus, seed, nn_corpus_is_about_letters(corpus) ? LETTERS : SENTENCES);
}

nn_corpus *nn_corpus_split_by_first_rules(nn_corpus *corpus, guint64 seed)
{
    return split(corpus, seed, FIRST_RULES);
}
