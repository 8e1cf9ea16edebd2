#include "examples/cli/config.h"

#include "examples/cli/corpora.h"
#include "examples/cli/models.h"
#include "nn/base/version.h"
#include "nn/text/lines.h"
#include "nn/train/record.h"

#define FORM "--config takes a JSON object in UTF-8, as `gradus info MODEL --json` prints"

bool cli_config_read(cli_config *config, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(nn_lines) lines = nn_lines_read(config->path, NULL, &failure);
    if (!lines && failure->code == NN_ERROR_FILE)
        return nn_fail(error, NN_ERROR_FILE, "%s", failure->message);
    if (!lines)
        return nn_fail(error, NN_ERROR_DATA, "%s is not UTF-8 text; " FORM, config->path);
    g_autofree char *text = g_strjoinv("\n", lines->text);
    json_error_t problem;
    g_autoptr(json_t) document = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!document)
        return nn_fail(error, NN_ERROR_DATA, "%s: line %d: %s; " FORM, config->path, problem.line,
                       problem.text);
    json_t *settings = json_object_get(document, "settings");
    config->settings = json_incref(settings ? settings : document);
    config->record = json_incref(json_object_get(document, "record"));
    return json_is_object(config->settings) ||
           nn_fail(error, NN_ERROR_DATA, "%s holds no settings; " FORM, config->path);
}

bool cli_config_apply(const cli_config *config, nn_settings *settings, GError **error)
{
    g_autoptr(json_t) merged = nn_settings_to_json(settings);
    json_object_update(merged, config->settings);
    g_autoptr(GError) problem = NULL;
    if (!nn_settings_from_json(settings, merged, &problem) ||
        !nn_settings_check(settings, &problem))
        return nn_fail(error, NN_ERROR_DATA, "%s: %s", config->path, problem->message);
    g_autoptr(json_t) known = nn_settings_to_json(settings);
    for (void *at = json_object_iter(config->settings); at;
         at = json_object_iter_next(config->settings, at))
        if (!json_object_get(known, json_object_iter_key(at)))
            return nn_fail(error, NN_ERROR_DATA,
                           "%s: \"%s\" is no setting of this model or its training; `gradus train "
                           "--help` has their names",
                           config->path, json_object_iter_key(at));
    return true;
}

void cli_config_repeat_flags(const cli_config *config, const cli_call *call, json_t *record)
{
    if (!cli_given(call, "threads"))
        cli_threads =
            CLAMP(json_integer_value(json_object_get(config->record, "threads")), 0, 1024);

    const char *const names[] = {"reverse", "header", "no-header", "columns", "separator"};
    bool *const switches[] = {&cli_corpus.reverse, &cli_corpus.header, &cli_corpus.no_header};
    const char **const texts[] = {&cli_corpus.columns, &cli_corpus.separator};
    bool repeat =
        json_equal(json_object_get(config->record, "corpus"), json_object_get(record, "corpus"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        repeat &= !cli_given(call, names[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const json_t *then = json_object_get(config->record, names[i]);
        if (i < G_N_ELEMENTS(switches)) {
            *switches[i] |= repeat && json_is_true(then);
            if (*switches[i])
                json_object_set_new(record, names[i], json_true());
        } else {
            const char **text = texts[i - G_N_ELEMENTS(switches)];
            *text = repeat ? json_string_value(then) : *text;
            if (*text)
                json_object_set_new(record, names[i], json_string(*text));
        }
    }
}

void cli_config_compare(const cli_config *config, json_t *record)
{
    if (!json_object_get(config->record, "corpus"))
        return;
    g_autofree char *differences = nn_record_differences(config->record, record);
    const char *version = json_string_value(json_object_get(config->record, "version"));
    if (differences)
        cli_message("%s: this is another training, since %s", config->path, differences);
    else
        cli_message("%s: the corpus and other inputs are as they were", config->path);
    if (version && !g_str_equal(version, NN_VERSION))
        cli_message("%s is from version %s, and this is " NN_VERSION, config->path, version);
}
