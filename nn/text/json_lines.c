/* JSON Lines as a table: each key is a column, in order of first appearance. */
#include "nn/text/normalize.h"
#include "nn/text/table.h"

#include <jansson.h>
#include <stdlib.h>

/* A list, an object and null are no sentence, and leave their cell blank. */
static char *cell_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdelimit(g_strdup(json_string_value(value)), "\t\r\n", ' ');
    char *number =
        json_is_number(value) ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL;
    char *text = g_strdup(number ? number : "");
    free(number);
    return text;
}

/* A cell for each key so far. `keys` is an object, used as a set that keeps its order. */
static char **cells_of(json_t *object, json_t *keys)
{
    /* Hugging Face's form: {"translation": {"en": ..., "zh": ...}}, where the rest is about it. */
    json_t *translation = json_object_get(object, "translation");
    object = json_is_object(translation) ? translation : object;
    if (json_object_size(object) == 1) /* half a pair, which must not settle the keys' order */
        return g_memdup2(
            (char *[]){cell_text(json_object_iter_value(json_object_iter(object))), NULL},
            2 * sizeof(char *));
    json_object_update_missing(keys, object);
    char **cells = g_new0(char *, json_object_size(keys) + 1), **next = cells;
    for (void *key = json_object_iter(keys); key; key = json_object_iter_next(keys, key))
        *next++ = cell_text(json_object_get(object, json_object_iter_key(key)));
    return cells;
}

GArray *nn_json_lines_parse(const nn_lines *lines, const char *name, GError **error)
{
    g_autoptr(GArray) rows = nn_rows_new();
    json_auto_t *keys = json_object();
    for (int i = 0; i < lines->count && json_object_size(keys) <= NN_MAX_COLUMNS; i++) {
        json_error_t problem;
        json_auto_t *object = nn_is_blank(lines->text[i])
                                  ? json_object()
                                  : json_loads(lines->text[i], JSON_REJECT_DUPLICATES, &problem);
        if (!json_is_object(object)) {
            nn_fail(error, NN_ERROR_DATA,
                    "%s: line %d is not one JSON object (%s); JSON Lines has one on each line",
                    name, i + 1, object ? "it is a list" : problem.text);
            return NULL;
        }
        nn_rows_add(rows, cells_of(object, keys), i + 1);
    }
    char **names = g_new0(char *, json_object_size(keys) + 1), **next = names;
    for (void *key = json_object_iter(keys); key; key = json_object_iter_next(keys, key))
        *next++ = g_strdup(json_object_iter_key(key));
    g_array_prepend_vals(rows, &(nn_row){names, json_object_size(keys), 0}, 1);
    return g_steal_pointer(&rows);
}
