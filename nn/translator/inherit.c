#include "nn/translator/inherit.h"

#include <string.h>

#include "nn/models/quantize.h"
#include "nn/text/language.h"
#include "nn/translator/languages.h"
#include "nn/translator/word_weights.h"

/* At a preset's full rate, the first steps would undo much of what the parent knows. */
static const double SHARE_OF_RATE = 0.5;

nn_settings nn_settings_to_go_on(const nn_translator *parent, nn_settings preset)
{
    nn_settings settings = parent->settings;
    /* The table ends with the training options. */
    for (const nn_setting *setting = nn_setting_named("batch"); setting->name; setting++)
        memcpy(nn_setting_field(setting, &settings), nn_setting_field(setting, &preset),
               setting->type == NN_INTEGER  ? sizeof(int)
               : setting->type == NN_REAL   ? sizeof(double)
               : setting->type == NN_SWITCH ? sizeof(bool)
                                            : sizeof(char *));
    settings.min_count = preset.min_count;
    settings.seed = parent->settings.seed;
    settings.lr *= SHARE_OF_RATE;
    return settings;
}

/* The parent, or NULL if that side of the corpus is in another script. */
static const nn_translator *parent_for(const nn_translator *parent, const nn_corpus *corpus,
                                       nn_side side)
{
    GUnicodeScript now = nn_corpus_script(corpus, side);
    GUnicodeScript then = parent->origin ? parent->origin->layout.script[side] : now;
    if (now == G_UNICODE_SCRIPT_UNKNOWN || then == G_UNICODE_SCRIPT_UNKNOWN)
        return parent;
    /* A model of version 0.1 remembers no script, but its vocabulary shows Chinese. */
    bool same = parent->origin ? now == then : parent->unspaced[side] != nn_script_has_spaces(now);
    return same ? parent : NULL;
}

/* The tokenizers, and the memory of earlier corpora. */
static bool inherit_text(nn_translator *translator, const nn_translator *parent,
                         const nn_corpus *corpus, GError **error)
{
    nn_settings *settings = &translator->settings;
    const char **names[] = {&settings->source_tokenizer, &settings->target_tokenizer};
    bool same_languages = true;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        const char *old_name = parent->tokenizer[side]->name;
        bool as_before = g_str_equal(*names[side], old_name) || g_str_equal(*names[side], "auto");
        if (!parent_for(parent, corpus, side)) {
            *names[side] = as_before ? "auto" : *names[side];
            same_languages = false;
            continue;
        }
        if (!as_before || settings->subwords != parent->settings.subwords)
            return nn_fail(error, NN_ERROR_USAGE,
                           "it learned its own %s tokens, so its tokenizer and --subwords cannot "
                           "change",
                           old_name);
        *names[side] = old_name;
        if (parent->origin)
            translator->origin->layout.script[side] = parent->origin->layout.script[side];
        g_autofree char *json =
            parent->subwords[side] ? nn_subwords_json(parent->subwords[side]) : NULL;
        if (json && !(translator->subwords[side] = nn_subwords_from_json(json, error)))
            return false;
    }
    if (same_languages && parent->origin)
        nn_origin_add_earlier(translator->origin, parent->origin, corpus);
    if (settings->copy || parent->settings.typos == 0 || !nn_corpus_corrects_spelling(corpus))
        settings->typos = 0;
    if (!same_languages) {
        settings->text_rules = nn_preset("classic").text_rules;
        nn_settings_fit_languages(settings, corpus);
    }
    return true;
}

/* Where both tables have a phrase, the one that was counted from more pairs is likelier right. */
static void join_tables(json_t **own, json_t *parents, bool parent_saw_more)
{
    if (!*own)
        *own = json_deep_copy(parents);
    else
        (parent_saw_more ? json_object_update : json_object_update_missing)(*own, parents);
}

/* A target token may account for whatever it did in either corpus. */
static void join_cues(json_t **own, json_t *parents)
{
    if (!*own && parents)
        *own = json_object();
    const char *token;
    json_t *value;
    json_object_foreach(parents, token, value)
    {
        const char *later = json_string_value(json_object_get(*own, token));
        g_autoptr(GString) cues = g_string_new(json_string_value(value));
        g_auto(GStrv) added = g_strsplit(later ? later : "", " ", -1);
        for (char **cue = added; *cue; cue++)
            if (**cue && !nn_cues_include(cues->str, *cue))
                g_string_append_printf(cues, " %s", *cue);
        json_object_set_new(*own, token, json_string(cues->str));
    }
}

static void inherit_habits(nn_habits *habits, const nn_translator *parent, int pairs)
{
    habits->long_sentence = MAX(habits->long_sentence, parent->habits.long_sentence);
    join_tables(&habits->table, parent->habits.table,
                parent->origin && nn_origin_pair_count(parent->origin) > pairs);
    join_cues(&habits->cues, parent->habits.cues);
}

nn_translator *nn_translator_new_from(const nn_translator *parent, const nn_corpus *corpus,
                                      nn_settings settings, GError **error)
{
    if (nn_model_is_quantized(parent->model)) {
        nn_fail(error, NN_ERROR_USAGE,
                "its weights are rounded to int8: go on from the model that it was made of");
        return NULL;
    }
    const nn_translator *const parents[] = {parent_for(parent, corpus, NN_SOURCE),
                                            parent_for(parent, corpus, NN_TARGET)};
    g_autoptr(nn_translator) translator =
        g_memdup2(&(nn_translator){.settings = settings, .origin = nn_origin_new(corpus)},
                  sizeof *translator);
    if (!nn_settings_check(&settings, error) || !inherit_text(translator, parent, corpus, error) ||
        !nn_translator_build(translator, parents, corpus, error) ||
        !nn_copy_weights(translator, parent, error))
        return NULL;
    if (parents[NN_SOURCE] && parents[NN_TARGET])
        inherit_habits(&translator->habits, parent, corpus->count);
    return g_steal_pointer(&translator);
}
