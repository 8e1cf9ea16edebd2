#include "nn/translator/architecture.h"

#include "nn/base/json.h"
#include "nn/models/architecture.h"
#include "nn/models/encoder.h"

static nn_local_kind local_kind(const nn_settings *settings)
{
    return g_str_equal(settings->local, "monotonic")    ? NN_MONOTONIC
           : g_str_equal(settings->local, "predictive") ? NN_PREDICTIVE
                                                        : NN_GLOBAL;
}

/* For each source word, the target's id of the same spelling, or 0. */
static int *shared_words(const nn_vocab *source, const nn_vocab *target)
{
    int *in_target = g_new0(int, nn_vocab_size(source));
    in_target[NN_EOS] = NN_EOS;
    for (int word = NN_SPECIAL_TOKENS; word < nn_vocab_size(source); word++) {
        int id = nn_vocab_id(target, nn_vocab_token(source, word));
        in_target[word] = id == NN_UNK ? 0 : id;
    }
    return in_target;
}

/* All but what the vocabularies decide. */
static nn_model_config config_of(const nn_settings *settings)
{
    return (nn_model_config){.embed = settings->embed,
                             .hidden = settings->hidden,
                             .layers = settings->layers,
                             .cell = nn_settings_kind(settings, NN_CELLS),
                             .score = nn_settings_kind(settings, NN_SCORES),
                             .bidirectional = settings->bidirectional,
                             .tie = settings->tie,
                             .dropout = settings->dropout,
                             .word_dropout = settings->word_dropout,
                             .normalize = settings->normalize,
                             .query = g_str_equal(settings->query, "current") ? NN_QUERY_CURRENT
                                                                              : NN_QUERY_PREVIOUS,
                             .lexical = settings->lexical,
                             .local = local_kind(settings),
                             .window = settings->window,
                             .coverage = settings->coverage,
                             .input_feeding = settings->input_feeding,
                             .normalizer = nn_settings_kind(settings, NN_NORMALIZERS),
                             .encoder = nn_settings_kind(settings, NN_ENCODERS),
                             .heads = settings->heads,
                             .kind = nn_settings_kind(settings, NN_ARCHITECTURES)};
}

nn_model *nn_architecture_new(const nn_settings *settings, const nn_vocab *source,
                              const nn_vocab *target, size_t most_to_fill)
{
    nn_model_config config = config_of(settings);
    g_autofree int *in_target = settings->copy ? shared_words(source, target) : NULL;
    config.source_vocabulary = nn_vocab_size(source);
    config.target_vocabulary = nn_vocab_size(target);
    config.copy = in_target;
    nn_model *model = nn_model_new(config.kind, config, most_to_fill);
    model->made_from_settings = true;
    return model;
}

/* ---- Settings that would have no effect ---- */

static bool lists(const char *uses, const char *name)
{
    g_auto(GStrv) names = g_strsplit(uses ? uses : "", " ", -1);
    return g_strv_contains((const char *const *)names, name);
}

/* The setting whose choice leaves the named one unread, or NULL. A setting that no architecture or
 * encoder lists is not the model's business. */
static const char *ignored_by(const nn_settings *settings, const char *name)
{
    const nn_model_config config = config_of(settings);
    const bool has_encoder = lists(config.kind->uses, "encoder");
    if (lists(config.kind->uses, name) || (has_encoder && lists(config.encoder->uses, name)))
        return NULL;
    for (const nn_part *part = nn_parts(NN_ENCODERS); part; part = part->next)
        if (lists(((const nn_encoder_kind *)part->kind)->uses, name))
            return has_encoder ? "encoder" : "architecture";
    for (const nn_part *part = nn_parts(NN_ARCHITECTURES); part; part = part->next)
        if (lists(((const nn_model_kind *)part->kind)->uses, name))
            return "architecture";
    return NULL;
}

bool nn_architecture_check_used(const nn_settings *settings, const char *name, GError **error)
{
    g_autoptr(json_t) values = nn_settings_to_json(settings);
    const char *chooser = ignored_by(settings, name), *needed = nn_setting_named(name)->needs;
    if (chooser)
        return nn_fail(error, NN_ERROR_USAGE, "--%s has no effect with --%s %s", name, chooser,
                       json_string_value(json_object_get(values, chooser)));
    if (!needed || ignored_by(settings, needed))
        return true;
    const json_t *value = json_object_get(values, needed);
    if (json_is_false(value))
        return nn_fail(error, NN_ERROR_USAGE, "--%s has no effect without --%s", name, needed);
    return g_strcmp0(json_string_value(value), "none") != 0 ||
           nn_fail(error, NN_ERROR_USAGE, "--%s has no effect with --%s none", name, needed);
}

bool nn_architecture_check(const nn_settings *settings, GError **error)
{
    const nn_settings classic = nn_preset("classic");
    g_autoptr(json_t) values = nn_settings_to_json(settings);
    g_autoptr(json_t) untouched = nn_settings_to_json(&classic);
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const char *name = setting->name;
        if (setting->strict &&
            !json_equal(json_object_get(values, name), json_object_get(untouched, name)) &&
            !nn_architecture_check_used(settings, name, error))
            return false;
    }
    const nn_model_config config = config_of(settings);
    const char *objection = config.kind->objection ? config.kind->objection(&config) : NULL;
    return !objection || nn_fail(error, NN_ERROR_USAGE, "%s", objection);
}
