#include "nn/inspect/reading.h"

#include <math.h>
#include <string.h>

#include "nn/inspect/search_tree.h"
#include "nn/translator/copying.h"
#include "nn/translator/review.h"
#include "nn/translator/writing.h"

static void *keep(nn_reading *reading, void *memory)
{
    g_ptr_array_add(reading->memory, memory);
    return memory;
}

#define NEW(reading, type, count) ((type *)keep(reading, g_new0(type, count)))

/* A reading while it is made. Its arrays grow with each piece. */
typedef struct {
    nn_reading *reading;
    const nn_translator *translator;
    nn_piece *pieces;    /* [piece_count] */
    nn_sentence *starts; /* [piece_count]: what each translation must begin with; often nothing */
    GArray *ids[2], *labels[2], *unknown[2];
} draft;

static const char *target_token(const draft *d, int piece, int id)
{
    return keep(d->reading, g_strdup(nn_target_token(d->translator, id, d->pieces[piece].tokens)));
}

/* A token that the model does not know keeps its own spelling, and is marked. */
static void add_tokens(draft *d, nn_side side, int piece, nn_sentence sentence,
                       char *const tokens[])
{
    g_array_append_vals(d->ids[side], sentence.ids, sentence.length);
    for (int i = 0; i < sentence.length; i++) {
        int id = sentence.ids[i];
        const char *label = tokens && tokens[i] ? keep(d->reading, g_strdup(tokens[i]))
                                                : target_token(d, piece, id);
        bool unknown =
            nn_is_unknown(d->translator, side, id) ||
            (side == NN_SOURCE && g_strv_contains((const char **)d->reading->unknown, label));
        g_array_append_val(d->labels[side], label);
        g_array_append_val(d->unknown[side], unknown);
    }
}

/* The review cuts out repetitions, but none of a start that was asked for. */
static void restore_start(nn_hypothesis *found, const nn_search_node nodes[], nn_sentence start)
{
    if (start.length == 0 || (found->length >= start.length &&
                              memcmp(found->ids, start.ids, start.length * sizeof(int)) == 0))
        return;
    found->length = nodes[found->node].length;
    for (int node = found->node; node > 0; node = nodes[node].parent)
        found->ids[nodes[node].length - 1] = nodes[node].token;
}

static bool add_translation(draft *d, int piece, nn_search_settings settings, GError **error)
{
    const nn_piece *source = &d->pieces[piece];
    const nn_sentence start = d->starts[piece];
    nn_search_result result;
    settings.keep_pruned = settings.beam > 1;
    nn_search_from(d->translator->model, source->sentence, start, settings, &result);
    g_autofree nn_hypothesis *unreviewed =
        g_memdup2(result.hypotheses, result.count * sizeof *unreviewed);
    nn_review(d->translator, source, &result);
    restore_start(&result.hypotheses[0], result.nodes, start);
    if (settings.keep_pruned)
        nn_reading_add_tree(d->reading, d->translator, source, &result, unreviewed);
    const nn_hypothesis best = result.hypotheses[0];
    add_tokens(d, NN_TARGET, piece, (nn_sentence){best.ids, best.length}, NULL);
    nn_search_result_free(&result);
    d->reading->pair.forced_count += start.length;
    return best.length >= start.length ||
           nn_fail(error, NN_ERROR_DATA,
                   "the start is longer than the %d tokens that the search may write", best.length);
}

static bool add_given_target(draft *d, const char *text, GError **error)
{
    g_auto(GStrv) tokens = NULL;
    nn_sentence target = nn_encode_target(d->translator, text, d->pieces[0].tokens, &tokens);
    keep(d->reading, (int *)target.ids);
    if (!nn_sentence_check(target, error))
        return false;
    add_tokens(d, NN_TARGET, 0, target, tokens);
    char **unknown = d->reading->unknown;
    for (int i = 0; tokens[i]; i++)
        if (nn_is_unknown(d->translator, NN_TARGET, target.ids[i]) &&
            !g_strv_contains((const char **)unknown, tokens[i]))
            unknown[g_strv_length(unknown)] = keep(d->reading, g_strdup(tokens[i]));
    return true;
}

/* The labels stay, but the model, the review and the writing all lose the hidden tokens. */
static void hide(draft *d, int piece)
{
    const int first = d->reading->pieces[piece].first_source;
    const nn_sentence *source = &d->pieces[piece].sentence;
    nn_blank_hidden(&d->pieces[piece], d->reading->pair.hidden + first);
    memcpy(&g_array_index(d->ids[NN_SOURCE], int, first), source->ids,
           source->length * sizeof(int));
}

static void *keep_array(nn_reading *reading, GArray *array)
{
    return keep(reading, g_array_free(array, FALSE));
}

/* Finds each piece's target, and sets the reading's tokens. */
static bool add_pieces(draft *d, const char *target, nn_search_settings settings, GError **error)
{
    nn_reading *reading = d->reading;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        d->ids[side] = g_array_new(FALSE, FALSE, sizeof(int));
        d->labels[side] = g_array_new(FALSE, FALSE, sizeof(char *));
        d->unknown[side] = g_array_new(FALSE, FALSE, sizeof(bool));
    }
    bool well = true;
    for (int i = 0; well && i < reading->piece_count; i++) {
        nn_reading_piece *piece = &reading->pieces[i];
        piece->first_source = d->ids[NN_SOURCE]->len;
        piece->first_target = d->ids[NN_TARGET]->len;
        add_tokens(d, NN_SOURCE, i, d->pieces[i].sentence, d->pieces[i].tokens);
        /* A given target is encoded before the hiding, so that it has the same ids as without. */
        well = !target || add_given_target(d, target, error);
        hide(d, i);
        well = well && (target || add_translation(d, i, settings, error));
        piece->source.length = d->ids[NN_SOURCE]->len - piece->first_source;
        piece->target.length = d->ids[NN_TARGET]->len - piece->first_target;
    }
    nn_plot_pair *pair = &reading->pair;
    reading->source.length = pair->source_count = d->ids[NN_SOURCE]->len;
    reading->target.length = pair->target_count = d->ids[NN_TARGET]->len;
    reading->source.ids = keep_array(reading, d->ids[NN_SOURCE]);
    reading->target.ids = keep_array(reading, d->ids[NN_TARGET]);
    pair->source = keep_array(reading, d->labels[NN_SOURCE]);
    pair->target = keep_array(reading, d->labels[NN_TARGET]);
    pair->source_unknown = keep_array(reading, d->unknown[NN_SOURCE]);
    pair->target_unknown = keep_array(reading, d->unknown[NN_TARGET]);
    for (int i = 0; well && i < reading->piece_count; i++) {
        reading->pieces[i].source.ids = reading->source.ids + reading->pieces[i].first_source;
        reading->pieces[i].target.ids = reading->target.ids + reading->pieces[i].first_target;
    }
    return well;
}

nn_reading nn_reading_of_piece(const nn_reading *reading, int piece)
{
    return (nn_reading){.name = reading->name,
                        .source = reading->pieces[piece].source,
                        .target = reading->pieces[piece].target};
}

float *nn_reading_row(const nn_reading *reading, float matrix[], int piece, int step)
{
    const nn_reading_piece *p = &reading->pieces[piece];
    return matrix + (size_t)(p->first_target + step) * reading->source.length + p->first_source;
}

nn_prediction nn_reading_predict(const nn_reading *reading, const nn_model *model)
{
    nn_sequences source = nn_pack_sentences(1, &reading->source);
    return nn_model_predict(model, source, nn_pack_sentences(1, &reading->target), 1);
}

/* The likeliest tokens, best first. The one that was written takes the last place if it has none.
 */
static void list_alternatives(const draft *d, int piece, int time, ag_real *log_probabilities,
                              int words)
{
    const nn_reading *reading = d->reading;
    nn_explorer_alternative *list = reading->alternatives + time * NN_ALTERNATIVES;
    int written = reading->target.ids[time];
    for (int place = 0; place < NN_ALTERNATIVES && place < words - NN_EOS; place++) {
        int best = NN_EOS;
        for (int id = NN_EOS; id < words; id++)
            best = log_probabilities[id] > log_probabilities[best] ? id : best;
        if (place == NN_ALTERNATIVES - 1 && log_probabilities[written] > -INFINITY)
            best = written;
        list[place].token = target_token(d, piece, best);
        list[place].probability = exp(log_probabilities[best]);
        log_probabilities[best] = -INFINITY;
    }
}

/* Sets one piece's attention and alternatives. Returns that attention alone, for g_free; or NULL.
 */
static float *follow_target(const draft *d, int piece)
{
    nn_reading *reading = d->reading, view = nn_reading_of_piece(reading, piece);
    const int steps = view.target.length, positions = view.source.length;
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_mark mark = ag_tape_mark();
    nn_prediction prediction = nn_reading_predict(&view, d->translator->model);
    float *attention = prediction.attention ? g_new(float, (size_t)steps *positions) : NULL;
    if (attention && !reading->attention)
        reading->attention =
            NEW(reading, float, (size_t)reading->target.length * reading->source.length);
    for (int i = 0; attention && i < steps * positions; i++)
        attention[i] =
            nn_reading_row(reading, reading->attention, piece, i / positions)[i % positions] =
                ag_value(prediction.attention, i);

    ag_tensor *log_probabilities = ag_log_softmax(prediction.logits, 1); /* [target, words] */
    const int words = ag_size(log_probabilities, 1);
    for (int step = 0; step < steps; step++) {
        ag_real *row = log_probabilities->data + (size_t)step * words;
        reading->log_probability += row[view.target.ids[step]];
        list_alternatives(d, piece, reading->pieces[piece].first_target + step, row, words);
    }
    ag_tape_rewind(mark, NULL, 0);
    ag_set_mode(mode);
    return attention;
}

/* Adds a piece's text to the line. A gap's label becomes the word that filled it. */
static void write_piece(const draft *d, int piece, const float *attention, GString *line)
{
    const nn_reading_piece *p = &d->reading->pieces[piece];
    g_auto(GStrv) words = NULL;
    g_autofree char *text =
        nn_write(d->translator, &d->pieces[piece], p->target, attention, &words);
    nn_append_piece(line, text);
    const char **labels = (const char **)d->reading->pair.target + p->first_target;
    for (int i = 0; words[i]; i++)
        labels[i] = keep(d->reading, g_strdup(words[i]));
}

static bool check_text(const char *text, const char *what, GError **error)
{
    return !text || g_utf8_validate(text, -1, NULL) ||
           nn_fail(error, NN_ERROR_DATA, "the %s is not UTF-8", what);
}

/* Finds what to hide among the pieces' tokens, and each one's start. */
static bool prepare_what_if(draft *d, const GArray *pieces, int tokens, nn_what_if what_if,
                            GError **error)
{
    bool *hidden = NEW(d->reading, bool, tokens + pieces->len);
    d->reading->pair.hidden = hidden;
    bool well = true;
    for (int i = 0; well && what_if.hide && what_if.hide[i]; i++)
        well = check_text(what_if.hide[i], "text to hide", error) &&
               nn_flag_hidden(d->translator, pieces, what_if.hide[i], hidden, error);
    d->starts = NEW(d->reading, nn_sentence, pieces->len);
    well =
        well && check_text(what_if.start, "start", error) &&
        (!what_if.start || nn_encode_start(d->translator, pieces, what_if.start, d->starts, error));
    for (guint i = 0; i < pieces->len; i++)
        keep(d->reading, (int *)d->starts[i].ids);
    return well;
}

static bool fill(nn_reading *reading, const nn_translator *translator, const char *target,
                 nn_search_settings settings, nn_what_if what_if, GError **error)
{
    if (target && what_if.start)
        return nn_fail(error, NN_ERROR_USAGE, "a given translation leaves no start to force");
    g_autoptr(GError) problem = NULL;
    g_autoptr(GArray) pieces = nn_pieces_new(translator, reading->sentence, !target, &problem);
    if (problem)
        return nn_fail(error, problem->code, "%s", problem->message);
    int tokens = 0;
    for (guint i = 0; i < pieces->len; i++)
        tokens += g_array_index(pieces, nn_piece, i).sentence.length - 1;
    if (!nn_sentence_check((nn_sentence){NULL, tokens + 1}, error))
        return false;

    g_auto(GStrv) unknown = nn_unknown_tokens(translator, pieces);
    for (int i = 0; unknown[i]; i++)
        reading->unknown[i] = keep(reading, g_strdup(unknown[i]));
    reading->piece_count = pieces->len;
    reading->pieces = NEW(reading, nn_reading_piece, pieces->len);
    draft d = {reading, translator, .pieces = (nn_piece *)pieces->data};
    if (!prepare_what_if(&d, pieces, tokens, what_if, error) ||
        !add_pieces(&d, target, settings, error))
        return false;

    reading->alternatives =
        NEW(reading, nn_explorer_alternative, reading->target.length * NN_ALTERNATIVES);
    GString *translation = g_string_new(target);
    for (int piece = 0; piece < reading->piece_count; piece++) {
        float *attention = follow_target(&d, piece);
        if (!target)
            write_piece(&d, piece, attention, translation);
        g_free(attention);
    }
    reading->translation = keep(reading, g_string_free(translation, FALSE));
    reading->search = target ? NULL : keep(reading, nn_search_describe(settings));
    nn_reading_add_glosses(reading, translator);
    return true;
}

nn_reading *nn_read_what_if(const nn_translator *translator, const char *name, const char *source,
                            const char *target, nn_search_settings settings, nn_what_if what_if,
                            GError **error)
{
    nn_reading *reading = g_new0(nn_reading, 1);
    reading->memory = g_ptr_array_new_with_free_func(g_free);
    reading->name = keep(reading, g_strdup(name));
    reading->epoch = translator->epoch;
    reading->sentence = keep(reading, g_strdup(source));
    reading->unknown = NEW(reading, char *, 2 * NN_MAX_SENTENCE_TOKENS + 1);
    reading->length_penalty = settings.length_penalty;
    if (!check_text(target, "translation", error) ||
        !fill(reading, translator, target, settings, what_if, error))
        g_clear_pointer(&reading, nn_reading_free);
    return reading;
}

nn_reading *nn_read(const nn_translator *translator, const char *name, const char *source,
                    const char *target, nn_search_settings settings, GError **error)
{
    return nn_read_what_if(translator, name, source, target, settings, (nn_what_if){0}, error);
}

void nn_reading_free(nn_reading *reading)
{
    g_ptr_array_unref(reading->memory);
    g_free(reading);
}
