/* What a reading's source means, for readers who cannot read it. */
#include "nn/inspect/reading.h"

#include "nn/text/builtin/builtin.h"
#include "nn/translator/placeholders.h"

/* The true links, if the pair is from the built-in corpus and is split as its links are. */
static nn_alignment *true_alignment(const nn_reading *reading, const nn_translator *translator)
{
    g_autofree char *english = NULL;
    g_autoptr(nn_alignment) truth = nn_builtin_alignment(reading->sentence, &english);
    if (!truth || translator->tokenizer[NN_SOURCE] != &nn_chars_tokenizer ||
        reading->source.length != truth->source_count + 1 ||
        reading->target.length != truth->target_count + 1)
        return NULL;
    g_auto(GStrv) expected = nn_tokenize_for_model(&nn_treebank_tokenizer, english);
    for (int i = 0; expected[i]; i++)
        if (g_ascii_strcasecmp(expected[i], reading->pair.target[i]) != 0)
            return NULL;
    return g_steal_pointer(&truth);
}

static void add_true_links(nn_reading *reading, const nn_translator *translator)
{
    g_autoptr(nn_alignment) truth = true_alignment(reading, translator);
    if (!truth)
        return;
    nn_plot_pair *pair = &reading->pair;
    bool *links = g_new0(bool, pair->target_count * pair->source_count);
    for (int t = 0; t < truth->target_count; t++)
        for (int s = 0; s < truth->source_count; s++)
            links[t * pair->source_count + s] =
                truth->links[t * truth->source_count + s] == NN_LINK_SURE;
    pair->links = links;
    g_ptr_array_add(reading->memory, links);
}

/* The lexicon counts a character to a token, so it serves only where the reading does too. */
static bool add_builtin_glosses(GArray *glosses, const nn_reading *reading,
                                const nn_translator *translator)
{
    int count = 0;
    if (translator->tokenizer[NN_SOURCE] != &nn_chars_tokenizer || reading->piece_count > 1)
        return false;
    g_autofree nn_gloss *known = nn_builtin_glosses(reading->sentence, &count);
    if (count == 0 || known[count - 1].first + known[count - 1].count >= reading->source.length)
        return false;
    for (int i = 0; i < count; i++)
        g_array_append_vals(glosses,
                            &(nn_plot_gloss){known[i].first, known[i].count, known[i].text}, 1);
    return true;
}

static void add_learned_glosses(GArray *glosses, nn_reading *reading,
                                const nn_translator *translator)
{
    g_autofree char **tokens = g_new0(char *, reading->source.length + 1);
    for (int i = 0; i < reading->source.length; i++)
        tokens[i] = (char *)reading->pair.source[i];
    for (int first = 0, count; tokens[first]; first += count) {
        const char *phrase = nn_word_table_match(translator->habits.table, tokens + first, &count);
        if (!phrase || (count == 1 && nn_is_literal(translator, tokens[first])))
            continue;
        g_auto(GStrv) words = g_strsplit(phrase, " ", -1);
        char *text = nn_detokenize(translator->tokenizer[NN_TARGET], (const char *const *)words);
        g_ptr_array_add(reading->memory, text);
        g_array_append_vals(glosses, &(nn_plot_gloss){first, count, text}, 1);
    }
}

void nn_reading_add_glosses(nn_reading *reading, const nn_translator *translator)
{
    GArray *glosses = g_array_new(FALSE, FALSE, sizeof(nn_plot_gloss));
    if (add_builtin_glosses(glosses, reading, translator))
        add_true_links(reading, translator);
    else
        add_learned_glosses(glosses, reading, translator);
    reading->pair.gloss_count = glosses->len;
    reading->pair.glosses = (nn_plot_gloss *)g_array_free(glosses, FALSE);
    g_ptr_array_add(reading->memory, (nn_plot_gloss *)reading->pair.glosses);
}

bool nn_count_alignments(const nn_translator *translator, const nn_corpus *corpus,
                         nn_alignment_counts *attention, nn_alignment_counts *diagonal)
{
    bool counted = false, attends = true;
    for (int i = 0; attends && i < corpus->count; i++) {
        const nn_pair *pair = &corpus->pairs[i];
        nn_reading *reading =
            nn_read(translator, "", pair->source, pair->target, nn_search_with_beam(1), NULL);
        if (!reading)
            continue;
        attends = reading->attention != NULL;
        g_autoptr(nn_alignment) truth = attends ? true_alignment(reading, translator) : NULL;
        if (truth) {
            nn_alignment_count(attention, truth, reading->attention, reading->source.length);
            nn_alignment_count_diagonal(diagonal, truth);
            counted = true;
        }
        nn_reading_free(reading);
    }
    return counted;
}
