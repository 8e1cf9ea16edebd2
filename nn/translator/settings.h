/* Everything that can be chosen about a model and its training. */
#ifndef NN_TRANSLATOR_SETTINGS_H
#define NN_TRANSLATOR_SETTINGS_H

#include "nn/base/error.h"

enum { NN_MAX_LENGTH_RATIO = 16 };

/* Start from nn_preset. The table in settings.c describes each field. The strings are not copied.
 */
typedef struct {
    const char *source_tokenizer, *target_tokenizer;
    int subwords, min_count, max_tokens, length_ratio, text_rules;
    bool simplify, latin_words, prose;

    const char *architecture, *cell, *attention, *query, *local;
    int embed, hidden, layers, heads, window;
    bool bidirectional, tie, normalize, lexical, copy, coverage;
    double dropout, coverage_loss;

    int batch, epochs, max_steps;
    const char *optimizer, *schedule, *sampling, *precision;
    double lr, warm_up, weight_decay, clip, smoothing, teacher_forcing, average;
    int patience, stop_after, seed;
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

/* The fields by name, from which come the command's flags and the model file's configuration. */
typedef enum { NN_INTEGER, NN_REAL, NN_SWITCH, NN_NAME, NN_NAME_OR_FILE } nn_setting_type;
typedef struct {
    const char *name;
    nn_setting_type type;
    size_t offset;
    double min, max;     /* of a number */
    const char *choices; /* of a name, as "a|b"; NULL if a registry has them */
    const char *help;
} nn_setting;

/* Ends with a NULL name. */
extern const nn_setting nn_settings_table[];

static inline void *nn_setting_field(const nn_setting *setting, const nn_settings *settings)
{
    return (char *)settings + setting->offset;
}

/* A name's choices as "a|b", your own cells and scores among them. Free it with g_free. */
char *nn_setting_choices(const nn_setting *setting);

/* As a Jansson object, and back. Reading checks the result. */
struct json_t *nn_settings_to_json(const nn_settings *settings);
bool nn_settings_from_json(nn_settings *settings, const struct json_t *object, GError **error);

#endif
