/* The corpus in memory: its pairs, languages and direction. */
#include "nn/text/corpus.h"

#include <string.h>

#include "nn/text/chrf.h"
#include "nn/text/language.h"
#include "nn/text/names.h"
#include "nn/text/normalize.h"

/* This many evenly spaced pairs are enough to tell a side's language. */
enum { SAMPLE_SIZE = 500 };

struct nn_survey {
    int count;
    const char *first;
    GUnicodeScript script[2];
    bool about_letters;
};

void nn_note_line(nn_skipped *lines, int line)
{
    if (lines->count++ == 0)
        lines->first_line = line;
}

void nn_layout_set_name(nn_layout *layout, nn_side side, const char *name)
{
    size_t room = sizeof layout->name[side];
    g_strlcpy(layout->name[side], strlen(name) < room ? name : "", room);
}

nn_corpus *nn_corpus_new(const char *name)
{
    nn_corpus *corpus = g_new0(nn_corpus, 1);
    corpus->name = g_strdup(name);
    corpus->survey = g_new0(struct nn_survey, 1);
    corpus->layout = (nn_layout){.column = {1, 2}};
    return corpus;
}

void nn_corpus_add(nn_corpus *corpus, const char *source, const char *target, int line)
{
    if (corpus->count == corpus->capacity) {
        corpus->capacity = 2 * corpus->capacity + 16;
        corpus->pairs = g_renew(nn_pair, corpus->pairs, corpus->capacity);
    }
    corpus->pairs[corpus->count++] = (nn_pair){g_strdup(source), g_strdup(target), line};
}

void nn_corpus_free(nn_corpus *corpus)
{
    if (!corpus)
        return;
    for (int i = 0; i < corpus->count; i++) {
        g_free(corpus->pairs[i].source);
        g_free(corpus->pairs[i].target);
    }
    g_free(corpus->pairs);
    g_free(corpus->survey);
    g_free(corpus->name);
    g_free(corpus);
}

static const char *sampled_sentence(const nn_corpus *corpus, nn_side side, int index)
{
    const nn_pair *pair =
        &corpus->pairs[(gint64)index * corpus->count / MIN(corpus->count, SAMPLE_SIZE)];
    return side == NN_SOURCE ? pair->source : pair->target;
}

const char **nn_corpus_sample(const nn_corpus *corpus, nn_side side)
{
    const char **sample = g_new0(const char *, SAMPLE_SIZE + 1);
    for (int i = 0; i < MIN(corpus->count, SAMPLE_SIZE); i++)
        sample[i] = sampled_sentence(corpus, side, i);
    return sample;
}

static double share_of_digits(const char *const sentences[])
{
    long digits = 0, characters = 0;
    for (; *sentences; sentences++) {
        for (const char *at = *sentences; *at; at = g_utf8_next_char(at)) {
            digits += g_ascii_isdigit(*at);
            characters += *at != ' ';
        }
    }
    return (double)digits / MAX(characters, 1);
}

/* The sides share most pairs of neighbouring letters, yet a fifth of the sources' distinct words
 * stand in no target. Correcting grammar or word order does the first, but not the second. */
static bool is_respelling(const char *const sources[], const char *const targets[])
{
    nn_chrf_counts shared = {0};
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint distinct[2]; /* words in the targets, then in both sides */
    for (int pass = 0; pass < 2; pass++) {
        for (const char *const *sentence = pass ? sources : targets; *sentence; sentence++) {
            g_autofree char **split = nn_split_on_spaces(*sentence);
            for (char **word = split; *word; word++)
                g_hash_table_add(words, *word);
        }
        distinct[pass] = g_hash_table_size(words);
    }
    for (int i = 0; sources[i]; i++)
        nn_chrf_add(&shared, sources[i], (const char *[]){targets[i], NULL}, true);
    return shared.matches[1] > 0.65 * shared.in_reference[1] &&
           distinct[1] - distinct[0] > 0.2 * distinct[0];
}

/* Surveying takes milliseconds, and a caller may ask once for each sentence. So the answer is kept
 * until the pairs change, which shows in their number or in the first of them. */
static struct nn_survey survey(const nn_corpus *corpus)
{
    static GMutex mutex;
    [[maybe_unused]] g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&mutex);
    const char *first = corpus->count ? corpus->pairs[0].source : NULL;
    if (corpus->survey && corpus->survey->count == corpus->count && corpus->survey->first == first)
        return *corpus->survey;
    g_autofree const char **sources = nn_corpus_sample(corpus, NN_SOURCE);
    g_autofree const char **targets = nn_corpus_sample(corpus, NN_TARGET);
    struct nn_survey found = {
        corpus->count, first, {nn_script_of(sources), nn_script_of(targets)}, false};
    /* Even a date in words, such as "9 September 1998", is 36% digits. */
    found.about_letters =
        nn_are_single_words(sources) || nn_are_single_words(targets) ||
        share_of_digits(sources) + share_of_digits(targets) > 0.7 ||
        (found.script[NN_SOURCE] == found.script[NN_TARGET] &&
         nn_script_has_spaces(found.script[NN_SOURCE]) && is_respelling(sources, targets));
    if (corpus->survey)
        *corpus->survey = found;
    return found;
}

GUnicodeScript nn_corpus_script(const nn_corpus *corpus, nn_side side)
{
    return survey(corpus).script[side];
}

bool nn_corpus_is_chinese(const nn_corpus *corpus, nn_side side)
{
    return nn_corpus_script(corpus, side) == G_UNICODE_SCRIPT_HAN;
}

bool nn_corpus_is_about_letters(const nn_corpus *corpus)
{
    return survey(corpus).about_letters;
}

/* Reversing keeps the letters but not their neighbours, and inflecting changes the last one. */
bool nn_corpus_corrects_spelling(const nn_corpus *corpus)
{
    nn_chrf_counts shared = {0};
    g_autoptr(GHashTable) distinct = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gint64 words = 0, same_ends = 0;
    for (const nn_pair *pair = corpus->pairs; pair < corpus->pairs + corpus->count; pair++) {
        g_autofree char **split = nn_split_on_spaces(pair->target);
        for (char **word = split; *word; word++, words++)
            g_hash_table_add(distinct, *word);
        nn_chrf_add(&shared, pair->source, (const char *[]){pair->target, NULL}, true);
        same_ends += *pair->target &&
                     g_str_has_suffix(pair->source, g_utf8_prev_char(strchr(pair->target, '\0')));
    }
    GUnicodeScript script = nn_corpus_script(corpus, NN_TARGET);
    return script != G_UNICODE_SCRIPT_COMMON && nn_script_has_spaces(script) &&
           shared.matches[1] > 0.4 * shared.in_reference[1] &&
           shared.matches[0] > 0.7 * shared.in_hypothesis[0] && 2 * same_ends > corpus->count &&
           words >= 2L * g_hash_table_size(distinct);
}

const nn_tokenizer *nn_corpus_tokenizer(const nn_corpus *corpus, nn_side side)
{
    GUnicodeScript script = nn_corpus_script(corpus, side);
    bool by_characters = !nn_script_has_spaces(script) || script == G_UNICODE_SCRIPT_HANGUL ||
                         nn_corpus_is_about_letters(corpus);
    return by_characters ? &nn_chars_tokenizer : &nn_treebank_tokenizer;
}

void nn_corpus_reverse(nn_corpus *corpus)
{
    for (int i = 0; i < corpus->count; i++) {
        nn_pair pair = corpus->pairs[i];
        corpus->pairs[i] = (nn_pair){pair.target, pair.source, pair.line};
    }
    nn_layout before = corpus->layout;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        corpus->layout.column[side] = before.column[!side];
        nn_layout_set_name(&corpus->layout, side, before.name[!side]);
    }
}

nn_layout nn_corpus_layout(const nn_corpus *corpus)
{
    nn_layout layout = corpus->layout;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
        layout.script[side] = nn_corpus_script(corpus, side);
    return layout;
}

void nn_corpus_orient(nn_corpus *corpus, const nn_layout *training)
{
    const nn_layout own = nn_corpus_layout(corpus);
    int scripts = 0, names = 0; /* above 0 for the corpus as it is, and below 0 for its reverse */
    for (int ours = 0; ours < 2; ours++) {
        for (int theirs = 0; training && theirs < 2; theirs++) {
            int sign = ours == theirs ? 1 : -1;
            scripts += sign * (own.script[ours] == training->script[theirs] &&
                               own.script[ours] != G_UNICODE_SCRIPT_UNKNOWN);
            names += sign * nn_names_agree(own.name[ours], training->name[theirs]);
        }
    }
    if (own.cause == NN_BY_FLAG || (own.cause == NN_BY_HEADER && !scripts && !names))
        return;
    bool swap = false;
    if (scripts || names) {
        swap = (scripts ? scripts : names) < 0;
        corpus->layout.cause = scripts ? NN_BY_SCRIPTS : NN_BY_NAMES;
    } else if (training) {
        swap = (own.column[0] < own.column[1]) != (training->column[0] < training->column[1]);
        corpus->layout.cause = NN_BY_TRAINING;
    } else {
        swap = own.script[1] == G_UNICODE_SCRIPT_HAN && own.script[0] != G_UNICODE_SCRIPT_HAN;
        corpus->layout.cause = swap ? NN_BY_CHINESE : NN_BY_ORDER;
    }
    if (swap)
        nn_corpus_reverse(corpus);
}

nn_items *nn_corpus_items(const nn_corpus *corpus)
{
    nn_items *items = g_new0(nn_items, 1);
    items->items = g_new0(nn_item, corpus->count);
    g_autoptr(GHashTable) by_source = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < corpus->count; i++) {
        const nn_pair *pair = &corpus->pairs[i];
        nn_item *item = g_hash_table_lookup(by_source, pair->source);
        if (!item) {
            item = &items->items[items->count++];
            *item = (nn_item){.source = pair->source, .line = pair->line};
            g_hash_table_insert(by_source, pair->source, item);
        }
        item->references = g_renew(const char *, item->references, item->reference_count + 2);
        item->references[item->reference_count++] = pair->target;
        item->references[item->reference_count] = NULL;
    }
    return items;
}

void nn_items_free(nn_items *items)
{
    if (!items)
        return;
    for (int i = 0; i < items->count; i++)
        g_free(items->items[i].references);
    g_free(items->items);
    g_free(items);
}
