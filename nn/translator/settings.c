#include "nn/translator/settings.h"

#include <jansson.h>

#include "nn/layers/recurrent.h"

#define AT(field) offsetof(nn_settings, field)
#define TOKENIZERS "auto|chars|words|treebank|bpe|wordpiece|FILE"

const nn_setting nn_settings_table[] = {
    {"source-tokenizer", NN_NAME_OR_FILE, AT(source_tokenizer), 0, 0, TOKENIZERS,
     "auto follows the script"},
    {"target-tokenizer", NN_NAME_OR_FILE, AT(target_tokenizer), 0, 0, TOKENIZERS,
     "auto follows the script"},
    {"subwords", NN_INTEGER, AT(subwords), 0, 200000, NULL,
     "Learn this many subwords a side (bpe, unless a flag says wordpiece)"},
    {"simplify", NN_SWITCH, AT(simplify), 0, 0, NULL,
     "Fold a traditional Chinese source to simplified"},
    {"latin-words", NN_SWITCH, AT(latin_words), 0, 0, NULL,
     "In Chinese, keep a run of Latin letters or digits as one token"},
    {"prose", NN_SWITCH, AT(prose), 0, 0, NULL,
     "Keep case, take a sentence at a time, and carry numbers and names through"},
    {"min-count", NN_INTEGER, AT(min_count), 1, 1e9, NULL, "Rarer tokens become <unk>"},
    {"max-tokens", NN_INTEGER, AT(max_tokens), 1, 1024, NULL, "Skip pairs with a longer side"},
    {"length-ratio", NN_INTEGER, AT(length_ratio), 1, NN_MAX_LENGTH_RATIO, NULL,
     "A translation may have this many tokens for each of the source's, and 10 more"},
    {"text-rules", NN_INTEGER, AT(text_rules), 1, 2, NULL,
     "1 normalizes and splits the corpus as version 0.1 did"},
    {"architecture", NN_NAME, AT(architecture), 0, 0, "recurrent|transformer", "The kind of model"},
    {"cell", NN_NAME, AT(cell), 0, 0, NULL, "The recurrent cell"},
    {"attention", NN_NAME, AT(attention), 0, 0, NULL, "The attention score"},
    {"query", NN_NAME, AT(query), 0, 0, "previous|current",
     "Which decoder state attends: before its step, or after"},
    {"lexical", NN_SWITCH, AT(lexical), 0, 0, NULL,
     "Attention averages the source's embeddings, not its states"},
    {"local", NN_NAME, AT(local), 0, 0, "none|monotonic|predictive",
     "Attend only within a window, and how it moves"},
    {"window", NN_INTEGER, AT(window), 1, 64, NULL,
     "Positions on each side of a local window's centre"},
    {"copy", NN_SWITCH, AT(copy), 0, 0, NULL, "Let the model copy source tokens"},
    {"coverage", NN_SWITCH, AT(coverage), 0, 0, NULL, "Tell attention where it has already looked"},
    {"coverage-loss", NN_REAL, AT(coverage_loss), 0, 100, NULL,
     "The weight of a loss for looking at a position again"},
    {"embed", NN_INTEGER, AT(embed), 1, 4096, NULL,
     "The width of an embedding, and of a Transformer"},
    {"hidden", NN_INTEGER, AT(hidden), 2, 4096, NULL,
     "The width of a state, or of a Transformer's feed-forward layers"},
    {"layers", NN_INTEGER, AT(layers), 1, NN_MAX_LAYERS, NULL, "Layers on each side"},
    {"heads", NN_INTEGER, AT(heads), 1, 64, NULL, "A Transformer's attention heads"},
    {"bidirectional", NN_SWITCH, AT(bidirectional), 0, 0, NULL, "Read the source both ways"},
    {"tie", NN_SWITCH, AT(tie), 0, 0, NULL, "Use the target embeddings as the output layer"},
    {"normalize", NN_SWITCH, AT(normalize), 0, 0, NULL,
     "With tie, normalize the predicted embedding instead of taking its tanh"},
    {"dropout", NN_REAL, AT(dropout), 0, 0.99, NULL, "The share of values dropped in training"},
    {"batch", NN_INTEGER, AT(batch), 1, 4096, NULL, "Pairs in a step"},
    {"epochs", NN_INTEGER, AT(epochs), 1, 1e6, NULL, "Passes over the corpus, at most"},
    {"max-steps", NN_INTEGER, AT(max_steps), 0, 2e9, NULL, "Steps, at most; 0 for no limit"},
    {"optimizer", NN_NAME, AT(optimizer), 0, 0, "adam|sgd", "How the gradient moves the weights"},
    {"lr", NN_REAL, AT(lr), 1e-12, 1e38, NULL, "The learning rate"},
    {"schedule", NN_NAME, AT(schedule), 0, 0, "plateau|decay|constant",
     "Halve the rate when BLEU stalls, or warm up and decay to 0"},
    {"warm-up", NN_REAL, AT(warm_up), 0, 0.5, NULL,
     "The share of the steps over which decay's rate first rises"},
    {"weight-decay", NN_REAL, AT(weight_decay), 0, 10, NULL,
     "Each step shrinks the matrices by this times the rate"},
    {"patience", NN_INTEGER, AT(patience), 0, 1e6, NULL, "Stalled epochs that plateau tolerates"},
    {"stop-after", NN_INTEGER, AT(stop_after), 0, 1e6, NULL,
     "Stalled epochs that end training; 0 never stops early"},
    {"clip", NN_REAL, AT(clip), 0, 1e9, NULL, "The longest gradient; 0 for no clipping"},
    {"smoothing", NN_REAL, AT(smoothing), 0, 0.99, NULL, "Label smoothing"},
    {"teacher-forcing", NN_REAL, AT(teacher_forcing), 0, 1, NULL,
     "The chance of feeding the true previous token"},
    {"sampling", NN_NAME, AT(sampling), 0, 0, "constant|linear|sigmoid",
     "Scheduled sampling: how that chance falls from 1 to its value"},
    {"average", NN_REAL, AT(average), 0, 1, NULL,
     "Keep a running mean of the weights over about this share of the steps"},
    {"precision", NN_NAME, AT(precision), 0, 0, "auto|f32|bf16",
     "Of training's products; auto is bf16 where the processor has it"},
    {"seed", NN_INTEGER, AT(seed), 0, G_MAXINT, NULL, "Of the weights, dropout and data order"},
    {0},
};

char *nn_setting_choices(const nn_setting *setting)
{
    if (setting->choices)
        return g_strdup(setting->choices);
    bool cell = setting->offset == AT(cell);
    GString *choices = g_string_new(cell ? "" : "none");
    for (const nn_entry *entry = cell ? nn_cells : nn_scores; entry; entry = entry->next)
        g_string_append_printf(choices, "%s%s", choices->len ? "|" : "", entry->name);
    return g_string_free(choices, FALSE);
}

static bool check_name(const nn_setting *setting, const char *name, GError **error)
{
    g_autofree char *choices = nn_setting_choices(setting);
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    if (name && g_strv_contains((const char *const *)names, name))
        return true;
    return nn_fail(error, NN_ERROR_USAGE, "%s is \"%s\", but this build knows only %s",
                   setting->name, name ? name : "", choices);
}

bool nn_settings_check(const nn_settings *settings, GError **error)
{
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const void *field = nn_setting_field(setting, settings);
        if (setting->type == NN_NAME && !check_name(setting, *(const char *const *)field, error))
            return false;
        if (setting->type != NN_INTEGER && setting->type != NN_REAL)
            continue;
        double value = setting->type == NN_REAL ? *(const double *)field : *(const int *)field;
        if (!(value >= setting->min && value <= setting->max))
            return nn_fail(error, NN_ERROR_USAGE, "%s is %g, but must be from %g to %g",
                           setting->name, value, setting->min, setting->max);
    }
    return true;
}

json_t *nn_settings_to_json(const nn_settings *settings)
{
    json_t *object = json_object();
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const void *field = nn_setting_field(setting, settings);
        json_object_set_new(object, setting->name,
                            setting->type == NN_INTEGER ? json_integer(*(const int *)field)
                            : setting->type == NN_REAL  ? json_real(*(const double *)field)
                            : setting->type == NN_SWITCH
                                ? json_boolean(*(const bool *)field)
                                : json_string(*(const char *const *)field));
    }
    return object;
}

/* A setting that the object lacks keeps the classic value, so files outlive new settings. */
bool nn_settings_from_json(nn_settings *settings, const json_t *object, GError **error)
{
    *settings = nn_preset("classic");
    settings->text_rules = 1; /* a file that does not say is from version 0.1 */
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        void *field = nn_setting_field(setting, settings);
        const json_t *value = json_object_get(object, setting->name);
        if (setting->type == NN_INTEGER && json_is_integer(value))
            *(int *)field = CLAMP(json_integer_value(value), G_MININT, G_MAXINT);
        else if (setting->type == NN_REAL && json_is_number(value))
            *(double *)field = json_number_value(value);
        else if (setting->type == NN_SWITCH && json_is_boolean(value))
            *(bool *)field = json_is_true(value);
        else if (setting->type >= NN_NAME && json_is_string(value)) /* kept for good, once each */
            *(const char **)field = g_ref_string_new_intern(json_string_value(value));
        else if (value)
            return nn_fail(error, NN_ERROR_DATA, "%s has the wrong type", setting->name);
    }
    return nn_settings_check(settings, error);
}
