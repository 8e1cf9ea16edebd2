#include "examples/cli/readings.h"

/* One model's turn. */
typedef struct {
    const cli_call *call;
    nn_translator *translator;
    cli_reader reader;
} turn;

static nn_reading *read_one(const turn *t, const char *name, cli_sentence sentence,
                            nn_what_if what_if, GError **error)
{
    g_autoptr(nn_reading) reading = nn_read_what_if(t->translator, name, sentence.source,
                                                    sentence.target, cli_search, what_if, error);
    if (reading && t->reader(t->call, t->translator, reading, error))
        return g_steal_pointer(&reading);
    if (sentence.file)
        g_prefix_error(error, "%s:%d: ", sentence.file, sentence.line);
    return NULL;
}

/* "after: 茶 hidden, starting with “We”", for g_free. */
static char *name_after(const char *prefix, nn_what_if what_if)
{
    GString *name = g_string_new(prefix);
    g_string_append(name, "after: ");
    for (int i = 0; what_if.hide && what_if.hide[i]; i++)
        g_string_append_printf(name, "%s %s", what_if.hide[i],
                               what_if.hide[i + 1] ? "and " : "hidden");
    if (what_if.start)
        g_string_append_printf(name, "%sstarting with “%s”", what_if.hide ? ", " : "",
                               what_if.start);
    return g_string_free(name, FALSE);
}

/* Sets readings[0], and with a change also readings[1]. */
static bool read_sentence(const turn *t, const char *name, bool alone, cli_sentence sentence,
                          const nn_what_if *what_if, nn_reading *readings[], GError **error)
{
    g_autofree char *prefix = alone ? g_strdup("") : g_strconcat(name, ", ", NULL);
    g_autofree char *before = g_strconcat(prefix, "before", NULL);
    readings[0] = read_one(t, what_if ? before : name, sentence, (nn_what_if){0}, error);
    if (!readings[0])
        return false;
    g_autofree char *where = sentence.file
                                 ? g_strdup_printf("%s:%d: %s", sentence.file, sentence.line, name)
                                 : g_strdup(name);
    cli_report_unknown(where, readings[0]->unknown);
    if (!what_if)
        return true;
    g_autofree char *after = name_after(prefix, *what_if);
    readings[1] = read_one(t, after, sentence, *what_if, error);
    return readings[1] != NULL;
}

static void free_reading(void *reading)
{
    if (reading)
        nn_reading_free(reading);
}

GPtrArray *cli_read_sentences(const cli_call *call, int models, const cli_sentence sentences[],
                              int count, const nn_what_if *what_if, cli_reader reader,
                              GError **error)
{
    if (!cli_check_text(sentences[0].source, error) || !cli_check_text(sentences[0].target, error))
        return NULL;
    const int variants = what_if ? 2 : 1;
    g_auto(GStrv) names = cli_model_names(call->arguments, models);
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(free_reading);
    g_ptr_array_set_size(readings, count * models * variants);
    for (int i = 0; i < models; i++) {
        int copy = 1; /* the explorer would take readings of one name for a model's epochs */
        for (int j = 0; j < i; j++)
            copy += g_str_equal(names[j], names[i]);
        g_autofree char *name =
            copy > 1 ? g_strdup_printf("%s (%d)", names[i], copy) : g_strdup(names[i]);

        g_autoptr(nn_translator) translator = cli_load_model(call->arguments[i], error);
        if (!translator)
            return NULL;
        for (int s = 0; s < count; s++)
            if (!read_sentence(&(turn){call, translator, reader}, name, models == 1, sentences[s],
                               what_if,
                               (nn_reading **)readings->pdata + (s * models + i) * variants, error))
                return NULL;
    }
    return g_steal_pointer(&readings);
}

GPtrArray *cli_read_with_each(const cli_call *call, int models, const char *source,
                              const char *target, cli_reader reader, GError **error)
{
    const cli_sentence sentence = {.source = source, .target = target};
    return cli_read_sentences(call, models, &sentence, 1, NULL, reader, error);
}

json_t *cli_json_list(const float *values, int count)
{
    json_t *matrix = cli_json_matrix(values, 1, count);
    json_t *list = json_incref(json_array_get(matrix, 0));
    json_decref(matrix);
    return list;
}
