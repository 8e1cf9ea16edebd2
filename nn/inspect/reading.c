#include "nn/inspect/reading.h"

#include <math.h>

#include "nn/text/builtin/builtin.h"
#include "nn/translator/copying.h"

static void *keep(nn_reading *reading, void *memory)
{
    g_ptr_array_add(reading->memory, memory);
    return memory;
}

#define NEW(reading, type, count) ((type *)keep(reading, g_new0(type, count)))

static const char *target_token(nn_reading *reading, const nn_translator *translator, int id)
{
    return keep(reading, g_strdup(nn_target_token(translator, id, reading->source_tokens)));
}

/* Sets one side's ids and labels. An unknown token keeps its own spelling, and is marked. */
static bool set_side(nn_reading *reading, const nn_translator *translator, nn_side side,
                     const char *text, nn_sentence found, GError **error)
{
    g_auto(GStrv) tokens = NULL;
    nn_sentence sentence = found;
    if (side == NN_SOURCE) {
        sentence = nn_encode_source(translator, text, &tokens);
        reading->source_tokens = g_strdupv(tokens);
    } else if (text) {
        sentence = nn_encode_target(translator, text, reading->source_tokens, &tokens);
    }
    keep(reading, (int *)sentence.ids);
    if (text && !nn_sentence_check(sentence, error))
        return false;

    const char **labels = NEW(reading, const char *, sentence.length);
    bool *unknown = NEW(reading, bool, sentence.length);
    for (int i = 0; i < sentence.length; i++) {
        bool typed = text && tokens[i];
        labels[i] = typed ? keep(reading, g_strdup(tokens[i]))
                          : target_token(reading, translator, sentence.ids[i]);
        unknown[i] = nn_is_unknown(translator, side, sentence.ids[i]);
        if (typed && unknown[i] && !g_strv_contains((const char **)reading->unknown, labels[i]))
            reading->unknown[g_strv_length(reading->unknown)] = (char *)labels[i];
    }
    nn_plot_pair *pair = &reading->pair;
    *(side == NN_SOURCE ? &reading->source : &reading->target) = sentence;
    *(side == NN_SOURCE ? &pair->source : &pair->target) = labels;
    *(side == NN_SOURCE ? &pair->source_count : &pair->target_count) = sentence.length;
    *(side == NN_SOURCE ? &pair->source_unknown : &pair->target_unknown) = unknown;
    return true;
}

/* Returns the best translation, and for a beam search keeps the tree, without its root. */
static nn_sentence search(nn_reading *reading, const nn_translator *translator,
                          nn_search_settings settings)
{
    nn_search_result result;
    settings.keep_pruned = settings.beam > 1;
    nn_search(translator->model, 1, &reading->source, settings, &result);
    nn_hypothesis best = result.hypotheses[0];

    reading->tree_size = settings.keep_pruned ? result.node_count - 1 : 0;
    reading->tree = NEW(reading, nn_explorer_node, reading->tree_size);
    for (int i = 0; i < reading->tree_size; i++) {
        const nn_search_node *node = &result.nodes[i + 1];
        reading->tree[i] =
            (nn_explorer_node){.parent = node->parent - 1,
                               .token = target_token(reading, translator, node->token),
                               .log_probability = node->log_probability,
                               .kept = node->fate != NN_NODE_PRUNED,
                               .finished = node->fate == NN_NODE_FINISHED};
    }
    for (int i = best.node - 1; reading->tree && i >= 0; i = reading->tree[i].parent)
        reading->tree[i].winning = true;
    nn_sentence found = {g_memdup2(best.ids, best.length * sizeof(int)), best.length};
    nn_search_result_free(&result);
    return found;
}

nn_prediction nn_reading_predict(const nn_reading *reading, const nn_model *model)
{
    nn_sequences source = nn_pack_sentences(1, &reading->source);
    return nn_model_predict(model, source, nn_pack_sentences(1, &reading->target), 1);
}

/* The likeliest tokens, best first. The one that was written takes the last place if it has none.
 */
static void list_alternatives(nn_reading *reading, const nn_translator *translator, int time,
                              ag_real *log_probabilities, int words)
{
    nn_explorer_alternative *list = reading->alternatives + time * NN_ALTERNATIVES;
    int written = reading->target.ids[time];
    for (int place = 0; place < NN_ALTERNATIVES && place < words - NN_EOS; place++) {
        int best = NN_EOS;
        for (int id = NN_EOS; id < words; id++)
            best = log_probabilities[id] > log_probabilities[best] ? id : best;
        if (place == NN_ALTERNATIVES - 1 && log_probabilities[written] > -INFINITY)
            best = written;
        list[place].token = target_token(reading, translator, best);
        list[place].probability = exp(log_probabilities[best]);
        log_probabilities[best] = -INFINITY;
    }
}

static void follow_target(nn_reading *reading, const nn_translator *translator)
{
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_mark mark = ag_tape_mark();
    nn_prediction prediction = nn_reading_predict(reading, translator->model);
    if (prediction.attention) {
        reading->attention = NEW(reading, float, ag_count(prediction.attention));
        for (size_t i = 0; i < ag_count(prediction.attention); i++)
            reading->attention[i] = ag_value(prediction.attention, i);
    }
    ag_tensor *log_probabilities = ag_log_softmax(prediction.logits, 1); /* [target, words] */
    int words = ag_size(log_probabilities, 1), length = reading->target.length;
    reading->alternatives = NEW(reading, nn_explorer_alternative, length * NN_ALTERNATIVES);
    for (int time = 0; time < length; time++) {
        ag_real *row = log_probabilities->data + (size_t)time * words;
        reading->log_probability += row[reading->target.ids[time]];
        list_alternatives(reading, translator, time, row, words);
    }
    ag_tape_rewind(mark, NULL, 0);
    ag_set_mode(mode);
}

/* The true links, if the pair is from the built-in corpus and is split as its links are. */
static nn_alignment *true_alignment(const nn_reading *reading, const nn_translator *translator)
{
    g_autofree char *english = NULL;
    g_autoptr(nn_alignment) truth = nn_builtin_alignment(reading->sentence, &english);
    if (!truth || translator->tokenizer[NN_SOURCE] != &nn_chars_tokenizer ||
        reading->target.length != truth->target_count + 1)
        return NULL;
    g_auto(GStrv) expected = nn_tokenize_for_model(&nn_treebank_tokenizer, english);
    for (int i = 0; expected[i]; i++)
        if (!g_str_equal(expected[i], reading->pair.target[i]))
            return NULL;
    return g_steal_pointer(&truth);
}

static void add_what_the_builtin_corpus_knows(nn_reading *reading, const nn_translator *translator)
{
    nn_plot_pair *pair = &reading->pair;
    if (translator->tokenizer[NN_SOURCE] != &nn_chars_tokenizer)
        return;
    g_autofree nn_gloss *known = nn_builtin_glosses(reading->sentence, &pair->gloss_count);
    nn_plot_gloss *glosses = NEW(reading, nn_plot_gloss, pair->gloss_count);
    for (int i = 0; i < pair->gloss_count; i++)
        glosses[i] = (nn_plot_gloss){known[i].first, known[i].count, known[i].text};
    pair->glosses = glosses;

    g_autoptr(nn_alignment) truth = known ? true_alignment(reading, translator) : NULL;
    if (!truth)
        return;
    bool *links = NEW(reading, bool, pair->target_count * pair->source_count);
    for (int t = 0; t < truth->target_count; t++)
        for (int s = 0; s < truth->source_count; s++)
            links[t * pair->source_count + s] =
                truth->links[t * truth->source_count + s] == NN_LINK_SURE;
    pair->links = links;
}

static bool fill(nn_reading *reading, const nn_translator *translator, const char *target,
                 nn_search_settings settings, GError **error)
{
    nn_sentence found = {0};
    if (!set_side(reading, translator, NN_SOURCE, reading->sentence, found, error))
        return false;
    if (!target)
        found = search(reading, translator, settings);
    if (!set_side(reading, translator, NN_TARGET, target, found, error))
        return false;
    reading->translation =
        keep(reading, target ? g_strdup(target)
                             : nn_decode_target(translator, found, reading->source_tokens));
    follow_target(reading, translator);
    add_what_the_builtin_corpus_knows(reading, translator);
    return true;
}

nn_reading *nn_read(const nn_translator *translator, const char *name, const char *source,
                    const char *target, nn_search_settings settings, GError **error)
{
    nn_reading *reading = g_new0(nn_reading, 1);
    reading->memory = g_ptr_array_new_with_free_func(g_free);
    reading->name = keep(reading, g_strdup(name));
    reading->epoch = translator->epoch;
    reading->sentence = keep(reading, g_strdup(source));
    reading->unknown = NEW(reading, char *, 2 * NN_MAX_SENTENCE_TOKENS + 1);
    if (!fill(reading, translator, target, settings, error))
        g_clear_pointer(&reading, nn_reading_free);
    return reading;
}

void nn_reading_free(nn_reading *reading)
{
    g_strfreev(reading->source_tokens);
    g_ptr_array_unref(reading->memory);
    g_free(reading);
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
