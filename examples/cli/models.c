#include "examples/cli/models.h"

#include <math.h>
#include <string.h>

#include "nn/models/architecture.h"

int cli_threads;

void cli_apply_threads(void)
{
    if (cli_threads > 0)
        ag_set_threads(cli_threads);
}

nn_translator *cli_load_model(const char *path, GError **error)
{
    cli_apply_threads();
    g_autoptr(nn_translator) translator = nn_translator_load(path, error);
    if (translator && cli_search.coverage_penalty > 0 && !nn_model_attends(translator->model)) {
        nn_fail(error, NN_ERROR_USAGE, "--coverage-penalty needs a model with attention");
        return NULL;
    }
    return g_steal_pointer(&translator);
}

char **cli_model_names(char *const paths[], int count)
{
    char **names = g_new0(char *, count + 1);
    bool repeated = false;
    for (int i = 0; i < count; i++) {
        char *name = g_filename_display_basename(paths[i]);
        if (g_str_has_suffix(name, ".safetensors"))
            *strrchr(name, '.') = '\0';
        repeated |= g_strv_contains((const char *const *)names, name);
        names[i] = name;
    }
    for (int i = 0; repeated && i < count; i++) {
        g_free(names[i]);
        names[i] = g_filename_display_name(paths[i]);
    }
    return names;
}

void cli_report_unknown(const char *where, char *const unknown[])
{
    g_autofree char *list = g_strjoinv(" ", (char **)unknown);
    if (unknown[0])
        cli_message("%s: not in the model's vocabulary: %s", where, list);
}

bool cli_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

bool cli_check_text(const char *sentence, GError **error)
{
    return !sentence || g_utf8_validate(sentence, -1, NULL) ||
           nn_fail(error, NN_ERROR_DATA, "the sentence \"%s\" is not UTF-8", sentence);
}

json_t *cli_json_strings(const char *const strings[], int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, json_string(strings[i]));
    return array;
}

json_t *cli_json_matrix(const float *values, int rows, int columns)
{
    if (!values)
        return json_null();
    json_t *matrix = json_array();
    for (int i = 0; i < rows; i++) {
        json_t *row = json_array();
        for (int j = 0; j < columns; j++, values++)
            json_array_append_new(row, isfinite(*values) ? json_real(*values) : json_null());
        json_array_append_new(matrix, row);
    }
    return matrix;
}
