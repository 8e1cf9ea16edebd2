#include "nn/translator/variations.h"

#include <string.h>

#include "nn/text/prose.h"
#include "nn/translator/placeholders.h"
#include "nn/translator/typos.h"

static const double NUMERALS_REPLACED = 0.35, WORDS_REPLACED = 0.08, STOPS_DROPPED = 0.15;

/* The commonest words are grammar, which no other word can stand in for. */
enum { GRAMMAR_WORDS = 100 };

/* A word on both sides of an example. Each [2] is by nn_side. */
typedef struct {
    int example, first[2], count[2];
    bool numeral;
    GArray
        *peers; /* of word_link: each different word that has stood between the same neighbours */
} word_link;

struct nn_variations {
    const nn_translator *translator;
    const nn_example *examples;
    GArray *links;   /* in the order of the examples */
    int *first_link; /* [examples + 1] */
    GHashTable *peers_by_neighbours;
};

static nn_sentence side_of(const nn_variations *v, int example, nn_side side)
{
    return side == NN_SOURCE ? v->examples[example].source : v->examples[example].target;
}

/* Whatever the table gives for a number in digits is a numeral, such as "ten". */
static GHashTable *numerals_new(nn_word_table *table)
{
    GHashTable *numerals = g_hash_table_new(g_str_hash, g_str_equal);
    const char *source;
    json_t *target;
    json_object_foreach(table, source, target)
    {
        if (nn_is_number(source) && json_is_string(target))
            g_hash_table_add(numerals, (char *)json_string_value(target));
    }
    return numerals;
}

/* Sets the link's place in the target, if the phrase stands there exactly once. */
static bool find_in_target(const nn_variations *v, word_link *link, const char *phrase)
{
    g_auto(GStrv) words = g_strsplit(phrase, " ", NN_LONGEST_PHRASE);
    int ids[NN_LONGEST_PHRASE], count = 0, places = 0;
    for (; words[count]; count++)
        if ((ids[count] = nn_vocab_id(v->translator->vocab[NN_TARGET], words[count])) == NN_UNK)
            return false;
    nn_sentence target = side_of(v, link->example, NN_TARGET);
    for (int first = 0; first + count < target.length; first++) {
        if (memcmp(target.ids + first, ids, count * sizeof *ids) == 0) {
            link->first[NN_TARGET] = first;
            places++;
        }
    }
    link->count[NN_TARGET] = count;
    return places == 1;
}

static bool overlaps_earlier_link(const nn_variations *v, const word_link *link)
{
    for (guint i = v->first_link[link->example]; i < v->links->len; i++) {
        const word_link *other = &g_array_index(v->links, word_link, i);
        if (other->first[NN_TARGET] < link->first[NN_TARGET] + link->count[NN_TARGET] &&
            link->first[NN_TARGET] < other->first[NN_TARGET] + other->count[NN_TARGET])
            return true;
    }
    return false;
}

/* A character says little about a word, so words are judged on a side that has spaces. */
static void add_link(nn_variations *v, word_link link, GHashTable *listed)
{
    const nn_side side = v->translator->unspaced[NN_TARGET] ? NN_SOURCE : NN_TARGET;
    const int *word = side_of(v, link.example, side).ids + link.first[side];
    if (*word < GRAMMAR_WORDS && !link.numeral)
        return;
    char *neighbours =
        g_strdup_printf("%d %d", link.first[side] ? word[-1] : NN_SOS, word[link.count[side]]);
    link.peers = g_hash_table_lookup(v->peers_by_neighbours, neighbours);
    if (!link.peers) {
        link.peers = g_array_new(FALSE, FALSE, sizeof link);
        g_hash_table_insert(v->peers_by_neighbours, g_strdup(neighbours), link.peers);
    }
    if (g_hash_table_add(listed, g_strdup_printf("%s %d", neighbours, *word)))
        g_array_append_val(link.peers, link);
    g_array_append_val(v->links, link);
    g_free(neighbours);
}

static void add_links(nn_variations *v, int example, GHashTable *numerals, GHashTable *listed)
{
    const nn_vocab *vocab = v->translator->vocab[NN_SOURCE];
    nn_sentence source = side_of(v, example, NN_SOURCE);
    char **tokens = g_new0(char *, source.length);
    for (int i = 0; i < source.length - 1; i++)
        tokens[i] = (char *)nn_vocab_token(
            vocab, source.ids[i] < nn_vocab_size(vocab) ? source.ids[i] : NN_UNK);
    for (int first = 0, count; tokens[first]; first += count) {
        const char *phrase =
            nn_word_table_match(v->translator->habits.table, tokens + first, &count);
        word_link link = {
            example, {first}, {count}, phrase && g_hash_table_contains(numerals, phrase), NULL};
        if (phrase && find_in_target(v, &link, phrase) && !overlaps_earlier_link(v, &link))
            add_link(v, link, listed);
    }
    g_free(tokens);
}

nn_variations *nn_variations_new(const nn_translator *translator, const nn_example examples[],
                                 int count)
{
    nn_variations *v = g_new(nn_variations, 1);
    *v = (nn_variations){
        translator, examples, g_array_new(FALSE, FALSE, sizeof(word_link)), g_new0(int, count + 1),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    g_autoptr(GHashTable) numerals = numerals_new(translator->habits.table);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int example = 0; example < count; example++) {
        if (translator->placeholders) /* a copying model's pointers would not survive a change */
            add_links(v, example, numerals, listed);
        v->first_link[example + 1] = v->links->len;
    }
    return v;
}

void nn_variations_free(nn_variations *variations)
{
    g_array_unref(variations->links);
    g_hash_table_unref(variations->peers_by_neighbours);
    g_free(variations->first_link);
    g_free(variations);
}

/* What a link becomes: a placeholder, or else the word at another link, which may be itself. */
typedef struct {
    const word_link *link, *other;
} change;

static change choose_change(const nn_variations *v, const word_link *link, ag_random *random)
{
    if (ag_random_uniform(random) < (link->numeral ? NUMERALS_REPLACED : WORDS_REPLACED))
        return (change){link, NULL};
    if (ag_random_uniform(random) >= v->translator->settings.swap)
        return (change){link, link};
    int peer = ag_random_below(random, link->peers->len);
    return (change){link, &g_array_index(link->peers, word_link, peer)};
}

static nn_sentence with_changes(const nn_variations *v, int example, nn_side side,
                                const change changes[], int count)
{
    nn_sentence before = side_of(v, example, side);
    int *ids = g_new(int, before.length + count * NN_LONGEST_PHRASE), length = 0;
    for (int at = 0; at < before.length;) {
        const change *c = NULL;
        for (int i = 0; i < count; i++)
            c = changes[i].link->first[side] == at ? &changes[i] : c;
        if (!c) {
            ids[length++] = before.ids[at++];
            continue;
        }
        for (int i = 0; c->other && i < c->other->count[side]; i++)
            ids[length++] = side_of(v, c->other->example, side).ids[c->other->first[side] + i];
        if (!c->other)
            ids[length++] = nn_placeholder(v->translator, side, c->link->numeral);
        at += c->link->count[side];
    }
    return (nn_sentence){ids, length};
}

static void drop_stop(const nn_vocab *vocab, nn_sentence *source)
{
    int *last = (int *)source->ids + source->length - 2; /* before <eos> */
    if (source->length > 2 && *last < nn_vocab_size(vocab) &&
        nn_is_stop(nn_vocab_token(vocab, *last))) {
        *last = NN_EOS;
        source->length--;
    }
}

nn_example nn_vary(const nn_variations *variations, int example, ag_random *random)
{
    const int first = variations->first_link[example];
    const int count = variations->first_link[example + 1] - first;
    change *changes = g_new0(change, count + 1);
    for (int i = 0; i < count; i++)
        changes[i] = choose_change(variations,
                                   &g_array_index(variations->links, word_link, first + i), random);
    nn_example varied = {with_changes(variations, example, NN_SOURCE, changes, count),
                         with_changes(variations, example, NN_TARGET, changes, count)};
    g_free(changes);
    const nn_translator *translator = variations->translator;
    if (translator->prose && ag_random_uniform(random) < STOPS_DROPPED)
        drop_stop(translator->vocab[NN_SOURCE], &varied.source);
    if (ag_random_uniform(random) < translator->settings.typos) {
        nn_sentence_free(varied.source);
        varied.source = nn_mistype(translator, varied.target, random);
    }
    return varied;
}
