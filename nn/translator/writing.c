#include "nn/translator/writing.h"

#include <stdlib.h>
#include <string.h>

#include "nn/text/prose.h"
#include "nn/translator/copying.h"
#include "nn/translator/placeholders.h"

/* A translation as it is being filled in. Steps count its tokens, and positions the source's. */
typedef struct {
    const nn_translator *translator;
    const nn_piece *source;
    const int *ids;
    int steps, positions; /* without <eos> */
    const float *attention;
    char **typed; /* [positions]: the source's tokens as they were typed */
    bool *used;   /* [positions]: already in the translation */
} draft;

/* What is written at a step. One that is `as_typed` keeps its own case. */
typedef struct {
    char *text;
    int step;
    bool as_typed;
} word;

bool nn_is_gap(const nn_translator *translator, int id)
{
    return id == NN_UNK || nn_is_placeholder(translator, NN_TARGET, id);
}

bool nn_is_carried(const nn_translator *translator, const nn_piece *source, int position)
{
    int id = source->sentence.ids[position];
    return nn_is_word(source->tokens[position]) &&
           (id == NN_UNK || nn_is_placeholder(translator, NN_SOURCE, id));
}

bool nn_has_gaps(const nn_translator *translator, const nn_piece *source, nn_sentence target)
{
    if (!translator->prose || translator->subwords[NN_TARGET])
        return false;
    for (int step = 0; step < target.length; step++)
        if (nn_is_gap(translator, target.ids[step]))
            return true;
    for (int position = 0; source->tokens[position]; position++)
        if (nn_is_carried(translator, source, position))
            return true;
    return false;
}

/* A model without attention is taken to go straight through the source. */
static float weight(const draft *d, int step, int position)
{
    return d->attention ? d->attention[step * (d->positions + 1) + position]
                        : 1.0F / (1 + abs(step * d->positions - position * d->steps));
}

static int most_attentive_step(const draft *d, int position)
{
    int best = 0;
    for (int step = 1; step < d->steps; step++)
        best = weight(d, step, position) > weight(d, best, position) ? step : best;
    return best;
}

/* Pairs gaps with carried tokens, the strongest attention first. A number suits <number> best. */
static void pair_gaps(const draft *d, int position_of[])
{
    for (bool found = true; found;) {
        int best_step = -1, best_position = -1;
        float best = -1;
        for (int position = 0; position < d->positions; position++) {
            if (d->used[position] || !nn_is_carried(d->translator, d->source, position))
                continue;
            const char *kind =
                nn_is_number(d->source->tokens[position]) ? NN_NUMBER_TOKEN : NN_WORD_TOKEN;
            int suited = nn_vocab_id(d->translator->vocab[NN_TARGET], kind);
            for (int step = 0; step < d->steps; step++) {
                float score = weight(d, step, position) + (d->ids[step] == suited);
                if (score > best && position_of[step] < 0 && nn_is_gap(d->translator, d->ids[step]))
                    best = score, best_step = step, best_position = position;
            }
        }
        if ((found = best_step >= 0)) {
            position_of[best_step] = best_position;
            d->used[best_position] = true;
        }
    }
}

/* The source word that a step looks at most; or -1 if that is already in the translation. */
static int attended_word(const draft *d, int step)
{
    int best = -1;
    for (int position = 0; position < d->positions; position++)
        if (nn_is_word(d->source->tokens[position]) &&
            (best < 0 || weight(d, step, position) > weight(d, step, best)))
            best = position;
    return best >= 0 && !d->used[best] ? best : -1;
}

static bool accounts_for(const draft *d, const char *target_word, int position)
{
    const json_t *cues = json_object_get(d->translator->habits.cues, target_word);
    return nn_cues_include(json_string_value(cues), d->source->tokens[position]);
}

/* Whether no word of the translation accounts for it. A particle such as 的 needs none. */
static bool is_left_over(const draft *d, int position)
{
    enum { PARTICLES = 30 }; /* they are among this many commonest tokens */
    for (int step = 0; step < d->steps; step++)
        if (accounts_for(d, nn_target_token(d->translator, d->ids[step], d->source->tokens),
                         position))
            return false;
    return d->translator->habits.cues && d->source->sentence.ids[position] >= PARTICLES;
}

/* Chinese does not show where a word ends. A neighbouring character belongs to the word if the
 * model cannot read it either, if only this gap, or one beside it, paid it attention, or if it
 * follows and is left over. */
static bool joins_word(const draft *d, int position, int step, bool follows)
{
    if (position < 0 || position >= d->positions || d->used[position] ||
        !nn_is_unspaced(d->source->tokens[position]))
        return false;
    int owner = most_attentive_step(d, position);
    return nn_is_carried(d->translator, d->source, position) ||
           (follows && is_left_over(d, position)) ||
           (owner < d->steps && abs(owner - step) <= 1 && nn_is_gap(d->translator, d->ids[owner]));
}

/* The table's word for a phrase around `position`, if the model could not have written it, or
 * could not read the phrase. Sets the phrase's place. */
static char *rare_word(const draft *d, int position, int *first, int *count)
{
    const nn_translator *translator = d->translator;
    char *const *tokens = d->source->tokens;
    bool literal = nn_is_literal(translator, tokens[position]);
    for (*count = literal ? 0 : NN_LONGEST_PHRASE; *count > 0; --*count) {
        for (*first = MAX(position + 1 - *count, 0);
             *first <= position && *first + *count <= d->positions; ++*first) {
            const char *phrase =
                nn_word_table_get(translator->habits.table, tokens + *first, *count);
            if (phrase && g_ascii_strcasecmp(phrase, tokens[position]) != 0 &&
                (nn_is_carried(translator, d->source, position) ||
                 nn_vocab_id(translator->vocab[NN_TARGET], phrase) == NN_UNK)) {
                g_auto(GStrv) words = g_strsplit(phrase, " ", -1);
                return nn_detokenize(translator->tokenizer[NN_TARGET], (const char *const *)words);
            }
        }
    }
    return NULL;
}

/* What to write at `step` for the source word around `position`. */
static word carry(const draft *d, int position, int step)
{
    int first = position, last = position, rare_first, rare_count;
    bool unspaced = nn_is_unspaced(d->source->tokens[position]);
    while (unspaced && joins_word(d, first - 1, step, false))
        first--;
    while (unspaced && joins_word(d, last + 1, step, true))
        last++;

    /* One character of a longer word, such as a name, does not translate it. */
    char *text = rare_word(d, position, &rare_first, &rare_count);
    bool rare = text != NULL;
    for (int at = first; rare && rare_count == 1 && at <= last; at++)
        rare = at == position || accounts_for(d, text, at);
    if (rare && rare_count > 1) {
        first = rare_first, last = rare_first + rare_count - 1;
    } else if (!rare) {
        g_free(text);
        g_autofree const char **typed = g_new0(const char *, last - first + 2);
        memcpy(typed, d->typed + first, (last - first + 1) * sizeof *typed);
        text = nn_detokenize(d->translator->tokenizer[NN_SOURCE], typed);
    }
    memset(d->used + first, true, (last - first + 1) * sizeof *d->used);
    return (word){text, step, !rare};
}

/* Fills words[steps], and adds to `missed` the carried tokens for which the model left no gap. */
static void fill_gaps(const draft *d, word words[], GArray *missed)
{
    int *position_of = g_new(int, d->steps + 1);
    for (int step = 0; step < d->steps; step++)
        position_of[step] = -1;
    pair_gaps(d, position_of);
    memset(d->used, false, d->positions * sizeof *d->used);

    for (int paired = true; paired >= false; paired--) {
        for (int step = 0; step < d->steps; step++) {
            if (!nn_is_gap(d->translator, d->ids[step]) || paired != (position_of[step] >= 0))
                continue;
            int position = paired ? position_of[step] : attended_word(d, step);
            g_clear_pointer(&words[step].text, g_free);
            if (position >= 0 && !d->used[position])
                words[step] = carry(d, position, step);
        }
    }
    g_free(position_of);
    for (int position = 0; position < d->positions; position++) {
        if (!d->used[position] && nn_is_carried(d->translator, d->source, position)) {
            word w = carry(d, position, most_attentive_step(d, position));
            g_array_append_val(missed, w);
        }
    }
}

static void add_word(const nn_translator *translator, GPtrArray *tokens, word *w, bool *capital_due)
{
    if (!w->text)
        return;
    if (*capital_due && nn_is_word(w->text)) {
        g_autofree char *plain = w->text;
        w->text = w->as_typed ? g_strdup(plain) : nn_capitalize(plain);
        *capital_due = false;
    }
    /* Characters are joined without spaces, which two Latin words still need. */
    const char *before = tokens->len ? tokens->pdata[tokens->len - 1] : "";
    if (w->as_typed && translator->tokenizer[NN_TARGET] == &nn_chars_tokenizer &&
        nn_is_word(before) && !nn_is_unspaced(before) && !nn_is_unspaced(w->text))
        g_ptr_array_add(tokens, "▁");
    g_ptr_array_add(tokens, w->text);
}

static char *join(const draft *d, word words[], GArray *missed)
{
    const nn_translator *translator = d->translator;
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    bool capital_due = translator->habits.capitals && d->source->opens;
    for (int step = 0; step <= d->steps; step++) {
        for (guint i = 0; i < missed->len; i++)
            if (g_array_index(missed, word, i).step == step)
                add_word(translator, tokens, &g_array_index(missed, word, i), &capital_due);
        add_word(translator, tokens, &words[step], &capital_due);
    }
    if (!d->source->closes && tokens->len > 0) { /* the sentence goes on */
        bool wide = nn_vocab_id(translator->vocab[NN_TARGET], "，") != NN_UNK &&
                    translator->unspaced[NN_TARGET];
        g_ptr_array_set_size(tokens, tokens->len - nn_is_stop(tokens->pdata[tokens->len - 1]));
        g_ptr_array_add(tokens, wide ? "，" : ",");
    }
    g_ptr_array_add(tokens, NULL);
    return nn_detokenize(translator->tokenizer[NN_TARGET], (const char *const *)tokens->pdata);
}

char *nn_write(const nn_translator *translator, const nn_piece *source, nn_sentence target,
               const float *attention, char ***words_of_ids)
{
    const int steps = target.length - (target.ids[target.length - 1] == NN_EOS);
    const bool has_gaps = nn_has_gaps(translator, source, target);
    const bool copies = translator->prose && translator->settings.copy;
    g_auto(GStrv) typed = has_gaps || copies ? nn_tokens_as_typed(translator, source->text) : NULL;
    bool *used = g_new0(bool, source->sentence.length);
    draft d = {translator, source, target.ids, steps, source->sentence.length - 1,
               attention,  typed,  used};

    word *words = g_new0(word, steps + 1);
    g_autoptr(GArray) missed = g_array_new(FALSE, FALSE, sizeof(word));
    for (int step = 0; step < steps; step++) {
        int id = target.ids[step];
        const char *token = nn_target_token(translator, id, typed ? typed : source->tokens);
        words[step] = (word){g_strdup(token), step,
                             copies && id >= nn_vocab_size(translator->vocab[NN_TARGET])};
    }
    if (has_gaps)
        fill_gaps(&d, words, missed);
    char *text = join(&d, words, missed);

    if (words_of_ids)
        *words_of_ids = g_new0(char *, steps + 1);
    for (int step = 0; step < steps; step++) {
        if (words_of_ids)
            (*words_of_ids)[step] = g_strdup(words[step].text ? words[step].text : "∅");
        g_free(words[step].text);
    }
    for (guint i = 0; i < missed->len; i++)
        g_free(g_array_index(missed, word, i).text);
    g_free(words);
    g_free(used);
    return text;
}

void nn_append_piece(GString *line, const char *text)
{
    const char *last = line->len ? g_utf8_prev_char(line->str + line->len) : NULL;
    if (last && *text && (nn_is_word(last) || !g_unichar_iswide(g_utf8_get_char(last))))
        g_string_append_c(line, ' ');
    g_string_append(line, text);
}
