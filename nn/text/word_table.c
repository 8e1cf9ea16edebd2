/* IBM model 1 (Brown and others 1993) explains each word f of a sentence by one word e of its
 * translation, or by none, with probability t(f | e). Starting from equal chances, it repeats:
 *
 *     share(f, e) = t(f | e) / Σ_e' t(f | e')     within each pair of sentences
 *     t(f | e)    = Σ share(f, e) / Σ_f' Σ share(f', e)     over all pairs
 *
 * It runs in both directions. Two words that choose each other are linked, together with any
 * neighbours that choose the same word, and the table keeps each phrase's commonest link. */
#include "nn/text/word_table.h"

#include <math.h>
#include <string.h>

#include "nn/text/prose.h"

enum { PASSES = 5, LONGEST_SENTENCE = 60, MOST_CELLS = 8000000, NO_WORD = 0 };

/* Keeps a rare word from claiming every word that it meets (Moore 2004). */
static const float SMOOTHING = 0.002F;

/* A source word is a cue for a target word that explains it with at least this chance. */
static const float WEAKEST_CUE = 0.03F;

/* Two words that have met. Each [2] is by the side of the word that is explained. */
typedef struct {
    int word[2];
    float chance[2], shares[2];
} meeting;

/* A pair's words, each side's after a NO_WORD, and a grid of their meetings. */
typedef struct {
    char **tokens[2];
    int length[2];
    int *cells; /* [length[0] + 1, length[1] + 1] */
} grid;

typedef struct {
    GArray *grids, *meetings;
    GHashTable *word_numbers[2], *meeting_numbers;
} counting;

/* The key's number, counting from 1. A key that is new gets the next. */
static int number_of(GHashTable *numbers, gpointer key)
{
    int number = GPOINTER_TO_INT(g_hash_table_lookup(numbers, key));
    if (!number) {
        number = g_hash_table_size(numbers) + 1;
        g_hash_table_insert(numbers, key, GINT_TO_POINTER(number));
    }
    return number;
}

static guint hash_two_numbers(gconstpointer key)
{
    return (GPOINTER_TO_SIZE(key) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15)) >> 32;
}

static void add_grid(counting *c, grid g)
{
    int words[2][LONGEST_SENTENCE + 1] = {{NO_WORD}, {NO_WORD}};
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < g.length[side]; i++)
            words[side][i + 1] = number_of(c->word_numbers[side], g.tokens[side][i]);
    int *cell = g.cells = g_new(int, (g.length[0] + 1) * (g.length[1] + 1));
    for (int s = 0; s <= g.length[0]; s++) {
        for (int t = 0; t <= g.length[1]; t++, cell++) {
            meeting m = {{words[0][s], words[1][t]}, {1, 1}, {0, 0}};
            guint64 both = (guint64)m.word[0] << 32 | m.word[1];
            *cell = number_of(c->meeting_numbers, GSIZE_TO_POINTER(both)) - 1;
            if (*cell == (int)c->meetings->len)
                g_array_append_val(c->meetings, m);
        }
    }
    g_array_append_val(c->grids, g);
}

/* Of word `own` of that side and word `other` of the other side. Words count from 1. */
static meeting *meeting_at(const counting *c, const grid *g, int side, int own, int other)
{
    int s = side ? other : own, t = side ? own : other;
    return &g_array_index(c->meetings, meeting, g->cells[s * (g->length[1] + 1) + t]);
}

static void share_out(const counting *c, const grid *g, int side)
{
    for (int own = 1; own <= g->length[side]; own++) {
        float total = 0;
        for (int other = 0; other <= g->length[!side]; other++)
            total += meeting_at(c, g, side, own, other)->chance[side];
        for (int other = 0; other <= g->length[!side]; other++) {
            meeting *m = meeting_at(c, g, side, own, other);
            m->shares[side] += m->chance[side] / total;
        }
    }
}

static void shares_to_chances(const counting *c, int side)
{
    meeting *first = (meeting *)c->meetings->data, *end = first + c->meetings->len;
    g_autofree float *totals = g_new0(float, g_hash_table_size(c->word_numbers[!side]) + 1);
    float unseen = SMOOTHING * g_hash_table_size(c->word_numbers[side]);
    for (meeting *m = first; m < end; m++)
        totals[m->word[!side]] += m->shares[side];
    for (meeting *m = first; m < end; m++) {
        m->chance[side] = (m->shares[side] + SMOOTHING) / (totals[m->word[!side]] + unseen);
        m->shares[side] = 0;
    }
}

/* Sets choice[own] to the word that explains it best. Of two as good, the nearer one wins. */
static void choose(const counting *c, const grid *g, int side, int choice[])
{
    for (int own = 1; own <= g->length[side]; own++) {
        float best = meeting_at(c, g, side, own, NO_WORD)->chance[side];
        for (int other = 1; other <= g->length[!side]; other++) {
            float distance = fabsf((float)own / g->length[side] - (float)other / g->length[!side]);
            float chance = meeting_at(c, g, side, own, other)->chance[side] * (1 - distance / 2);
            if (chance > best && nn_is_word(g->tokens[side][own - 1])) {
                best = chance;
                choice[own] = other;
            }
        }
    }
}

static void spell(GString *phrase, char *const tokens[], int count)
{
    g_string_truncate(phrase, 0);
    for (int i = 0; i < count; i++)
        g_string_append(i ? g_string_append_c(phrase, ' ') : phrase, tokens[i]);
}

/* Spells word `own` with the neighbours that share its choice. Only characters make phrases. */
static bool spell_around(GString *phrase, char *const tokens[], const int choice[], int own)
{
    int first = own, last = own;
    bool unspaced = nn_is_unspaced(tokens[own - 1]);
    while (unspaced && choice[first - 1] == choice[own])
        first--;
    while (unspaced && choice[last + 1] == choice[own])
        last++;
    spell(phrase, tokens + first - 1, last - first + 1);
    return last - first < NN_LONGEST_PHRASE;
}

static void count_one(json_t *counts, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(counts, key));
    json_object_set_new_nocheck(counts, key, json_integer(count + 1));
}

/* Adds to links[source phrase][target phrase]. */
static void count_links(const counting *c, const grid *g, json_t *links)
{
    int choice[2][LONGEST_SENTENCE + 2] = {{NO_WORD}, {NO_WORD}};
    choose(c, g, 0, choice[0]);
    choose(c, g, 1, choice[1]);
    g_autoptr(GString) source = g_string_new(NULL), target = g_string_new(NULL);
    for (int s = 1; s <= g->length[0]; s++) {
        int t = choice[0][s];
        if (choice[1][t] != s || !spell_around(source, g->tokens[0], choice[0], s) ||
            !spell_around(target, g->tokens[1], choice[1], t))
            continue;
        if (!json_object_get(links, source->str))
            json_object_set_new_nocheck(links, source->str, json_object());
        count_one(json_object_get(links, source->str), target->str);
    }
}

/* Adds to seen[phrase], for each phrase that has a link somewhere. */
static void count_phrases(const grid *g, const json_t *links, json_t *seen)
{
    g_autoptr(GString) phrase = g_string_new(NULL);
    for (int first = 0; first < g->length[0]; first++) {
        for (int count = 2; count <= MIN(NN_LONGEST_PHRASE, g->length[0] - first); count++) {
            spell(phrase, g->tokens[0] + first, count);
            if (json_object_get(links, phrase->str))
                count_one(seen, phrase->str);
        }
    }
}

/* Characters that are seldom linked when they stand together are neighbours by chance. */
static nn_word_table *keep_commonest(json_t *links, const json_t *seen)
{
    nn_word_table *table = json_object();
    const char *source, *target;
    json_t *counts, *count;
    json_object_foreach(links, source, counts)
    {
        const char *best = NULL;
        json_int_t most = 0, all = 0;
        json_object_foreach(counts, target, count)
        {
            all += json_integer_value(count);
            best = json_integer_value(count) > most ? target : best;
            most = MAX(most, json_integer_value(count));
        }
        if (5 * all >= 2 * json_integer_value(json_object_get(seen, source)))
            json_object_set_new(table, source, json_string(best));
    }
    return table;
}

/* A side's words by their numbers. */
static const char **list_words(GHashTable *numbers)
{
    const char **words = g_new0(const char *, g_hash_table_size(numbers) + 1);
    GHashTableIter each;
    gpointer word, number;
    for (g_hash_table_iter_init(&each, numbers); g_hash_table_iter_next(&each, &word, &number);)
        words[GPOINTER_TO_INT(number)] = word;
    return words;
}

static json_t *list_cues(const counting *c)
{
    json_t *cues = json_object();
    g_autofree const char **sources = list_words(c->word_numbers[0]);
    g_autofree const char **targets = list_words(c->word_numbers[1]);
    for (guint i = 0; i < c->meetings->len; i++) {
        const meeting *m = &g_array_index(c->meetings, meeting, i);
        const char *source = sources[m->word[0]], *target = targets[m->word[1]];
        if (!source || !target || m->chance[0] < WEAKEST_CUE)
            continue;
        const char *before = json_string_value(json_object_get(cues, target));
        json_object_set_new(cues, target,
                            before ? json_sprintf("%s %s", before, source) : json_string(source));
    }
    return cues;
}

bool nn_cues_include(const char *cues, const char *token)
{
    for (const char *at = cues; at && (at = strstr(at, token)); at++) {
        char after = at[strlen(token)];
        if ((at == cues || at[-1] == ' ') && (after == ' ' || after == '\0'))
            return true;
    }
    return false;
}

/* A large corpus gives an even sample. */
static void add_grids(counting *c, char **const *sources, char **const *targets, int pairs)
{
    gint64 cells = 0;
    for (int i = 0; i < pairs; i++)
        cells += MIN(g_strv_length(sources[i]), LONGEST_SENTENCE) *
                 MIN(g_strv_length(targets[i]), LONGEST_SENTENCE);
    for (int i = 0; i < pairs; i += 1 + cells / MOST_CELLS) {
        grid g = {
            {sources[i], targets[i]}, {g_strv_length(sources[i]), g_strv_length(targets[i])}, NULL};
        if (MAX(g.length[0], g.length[1]) <= LONGEST_SENTENCE)
            add_grid(c, g);
    }
}

nn_word_table *nn_word_table_count(char **const *sources, char **const *targets, int pairs,
                                   json_t **cues)
{
    g_autoptr(GArray) grids = g_array_new(FALSE, FALSE, sizeof(grid));
    g_autoptr(GArray) meetings = g_array_new(FALSE, FALSE, sizeof(meeting));
    g_autoptr(GHashTable) source_words = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) target_words = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) meeting_numbers = g_hash_table_new(hash_two_numbers, NULL);
    counting c = {grids, meetings, {source_words, target_words}, meeting_numbers};
    add_grids(&c, sources, targets, pairs);

    for (int pass = 0; pass < PASSES; pass++) {
        for (int side = 0; side < 2; side++) {
            for (guint i = 0; i < grids->len; i++)
                share_out(&c, &g_array_index(grids, grid, i), side);
            shares_to_chances(&c, side);
        }
    }
    *cues = list_cues(&c);
    json_auto_t *links = json_object(), *seen = json_object();
    for (guint i = 0; i < grids->len; i++)
        count_links(&c, &g_array_index(grids, grid, i), links);
    for (guint i = 0; i < grids->len; i++) {
        count_phrases(&g_array_index(grids, grid, i), links, seen);
        g_free(g_array_index(grids, grid, i).cells);
    }
    return keep_commonest(links, seen);
}

const char *nn_word_table_get(const nn_word_table *table, char *const tokens[], int count)
{
    g_autoptr(GString) phrase = g_string_new(NULL);
    spell(phrase, tokens, count);
    return json_string_value(json_object_get(table, phrase->str));
}

const char *nn_word_table_match(const nn_word_table *table, char *const tokens[], int *count)
{
    for (*count = 1; *count < NN_LONGEST_PHRASE && tokens[*count];)
        ++*count;
    const char *found;
    while (!(found = nn_word_table_get(table, tokens, *count)) && *count > 1)
        --*count;
    return found;
}
