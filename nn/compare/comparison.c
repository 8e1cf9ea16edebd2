/* Gathering the runs. report.c does the rest. */
#include "nn/compare/comparison.h"

#include <math.h>

#include "nn/store/model_file.h"
#include "nn/text/lines.h"

nn_comparison *nn_comparison_new(const nn_corpus *test)
{
    nn_comparison comparison = {.test = test, .metric = NN_METRICS, .notes = json_array()};
    return g_memdup2(&comparison, sizeof comparison);
}

void nn_comparison_free(nn_comparison *comparison)
{
    for (int i = 0; i < comparison->count; i++) {
        g_free(comparison->variants[i].name);
        g_array_unref(comparison->variants[i].runs);
    }
    g_free(comparison->variants);
    json_decref(comparison->notes);
    g_free(comparison);
}

static void clear_run(void *data)
{
    nn_run *run = data;
    g_free(run->path);
    nn_evaluation_free(run->evaluation);
    json_decref(run->log);
}

void nn_comparison_add_variant(nn_comparison *comparison, const char *name,
                               nn_search_settings search)
{
    nn_variant variant = {g_utf8_make_valid(name, -1), search,
                          g_array_new(FALSE, FALSE, sizeof(nn_run))};
    g_array_set_clear_func(variant.runs, clear_run);
    comparison->variants = g_renew(nn_variant, comparison->variants, comparison->count + 1);
    comparison->variants[comparison->count++] = variant;
}

static json_t *read_log(const char *model_path)
{
    g_autofree char *path = nn_path_beside_model(model_path, "metrics.tsv");
    g_autoptr(nn_lines) lines = nn_lines_read(path, NULL, NULL);
    g_auto(GStrv) names = g_strsplit(lines && lines->count ? lines->text[0] : "", "\t", -1);
    json_t *log = json_object();
    for (char **name = names; *name; name++)
        json_object_set_new(log, *name, json_array());
    for (int row = 1; lines && row < lines->count; row++) {
        g_auto(GStrv) cells = g_strsplit(lines->text[row], "\t", -1);
        for (int i = 0; names[i] && cells[i]; i++) {
            double value = g_ascii_strtod(cells[i], NULL);
            json_array_append_new(json_object_get(log, names[i]),
                                  isfinite(value) ? json_real(value) : json_null());
        }
    }
    return log;
}

void nn_comparison_add_run(nn_comparison *comparison, const nn_translator *translator,
                           const char *path)
{
    nn_variant *variant = &comparison->variants[comparison->count - 1];
    nn_run run = {.path = g_strdup(path),
                  .seed = translator->settings.seed,
                  .parameters = nn_parameters_size(&translator->model->parameters),
                  .evaluation = nn_evaluate(translator, comparison->test, variant->search),
                  .log = read_log(path)};
    g_array_append_val(variant->runs, run);
    int seen =
        translator->origin ? nn_origin_count_seen(translator->origin, comparison->test).count : 0;
    if (seen)
        nn_comparison_note(comparison,
                           "%s was trained on %d of the %d test pairs, so its score partly "
                           "measures memory.",
                           variant->name, seen, comparison->test->count);
    if (run.evaluation->too_long.count)
        nn_comparison_note(comparison,
                           "%s left %d sources untranslated, since they are past %d tokens (first "
                           "at line %d).",
                           variant->name, run.evaluation->too_long.count, NN_MAX_SENTENCE_TOKENS,
                           run.evaluation->too_long.first_line);
}

/* Each seed may come with the same note, which is kept once. */
void nn_comparison_note(nn_comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    for (size_t i = 0; i < json_array_size(comparison->notes); i++)
        if (g_str_equal(json_string_value(json_array_get(comparison->notes, i)), text))
            return;
    json_array_append_new(comparison->notes, json_string(text));
}
