/* Everything that can be chosen about a model and its training. */
#ifndef NN_TRANSLATOR_SETTINGS_H
#define NN_TRANSLATOR_SETTINGS_H

#include "nn/base/error.h"
#include "nn/layers/parts.h"

enum { NN_MAX_LENGTH_RATIO = 16 };

/* Start from nn_preset. The table in settings.c describes each field. The strings are not copied.
 */
typedef struct {
    const char *source_tokenizer, *target_tokenizer;
    int subwords, min_count, max_tokens, length_ratio, text_rules;
    bool simplify, latin_words, prose;
    double typos;

    const char *architecture, *encoder, *cell, *attention, *normalizer, *query, *local;
    int embed, hidden, layers, heads, window;
    bool bidirectional, tie, normalize, input_feeding, lexical, copy, coverage;
    double dropout, word_dropout, swap, coverage_loss;

    int batch, epochs, max_steps, shortlist;
    const char *optimizer, *schedule, *sampling, *precision;
    double lr, warm_up, weight_decay, clip, smoothing, teacher_forcing, average;
    int patience, stop_after, seed;

    nn_part_values of_parts; /* for the settings that the chosen parts declare themselves */
} nn_settings;

/* "quick", "classic", "best", "transformer", then NULL. */
extern const char *const nn_preset_names[];

/* Aborts on any other name. */
nn_settings nn_preset(const char *name);

/* The same, with its training and vocabulary fitted to a corpus of that many pairs. `classic`
 * stays as it is, and so do the others for 8,000 to 60,000 pairs. */
nn_settings nn_preset_for(const char *name, int pairs);

/* An NN_ERROR_USAGE if a value is out of range or a name is unknown. */
bool nn_settings_check(const nn_settings *settings, GError **error);

/* ---- For the engine ---- */

/* The fields by name, from which come the command's flags and the model file's configuration. */
typedef enum { NN_INTEGER, NN_REAL, NN_SWITCH, NN_NAME, NN_NAME_OR_FILE, NN_PART } nn_setting_type;
typedef struct {
    const char *name;
    nn_setting_type type;
    size_t offset;
    double min, max;     /* of a number */
    const char *choices; /* of a name, as "a|b"; of a part, any besides those of its family */
    const char *help;
    nn_family family;    /* of a part */
    bool strict;         /* no preset sets it, so where it has no effect it must be left alone */
    const char *needs;   /* it has no effect while that setting is off or "none" */
    const char *heading; /* in --help, over this setting and those after it */
} nn_setting;

/* Ends with a NULL name. */
extern const nn_setting nn_settings_table[];

static inline void *nn_setting_field(const nn_setting *setting, const nn_settings *settings)
{
    return (char *)settings + setting->offset;
}

/* The row of that name, or NULL. */
const nn_setting *nn_setting_named(const char *name);

/* For a row of type NN_PART: the part that it names, or NULL. */
const nn_part *nn_setting_part(const nn_setting *setting, const nn_settings *settings);

/* That family's chosen kind, with its own settings filled in; or NULL for "none". */
const void *nn_settings_kind(const nn_settings *settings, nn_family family);

/* A name's choices as "a|b", your own parts among them. Free it with g_free. */
char *nn_setting_choices(const nn_setting *setting);
bool nn_setting_check_name(const nn_setting *setting, const char *name, GError **error);

/* As a Jansson object, and back. The chosen parts' own settings stand among the others. Reading
 * checks the result, but a trained model can do without the optimizer that trained it. */
struct json_t *nn_settings_to_json(const nn_settings *settings);
bool nn_settings_from_json(nn_settings *settings, const struct json_t *object, GError **error);

#endif
