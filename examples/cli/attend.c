/* gradus attend */
#include "examples/cli/readings.h"

#include <math.h>

#include "nn/inspect/heads.h"
#include "nn/inspect/inspection.h"

static const char *out, *given;
static int layer = -1, head = NN_MEAN_OF_HEADS;
static bool all_heads, force;

/* With one of those three flags, the readings that are shown in place of the models' own. */
static GPtrArray *heads;
static int columns;

static json_t *glosses_to_json(const nn_plot_pair *pair)
{
    json_t *glosses = json_array();
    for (const nn_plot_gloss *g = pair->glosses; g < pair->glosses + pair->gloss_count; g++)
        json_array_append_new(glosses, json_pack("{si si ss}", "first", g->first, "count", g->count,
                                                 "text", g->text));
    return glosses;
}

static json_t *reading_to_json(const nn_reading *reading)
{
    const nn_plot_pair *pair = &reading->pair;
    return json_pack("{ss ss ss? so so so so sf}", "model", reading->name, "translation",
                     reading->translation, "search", reading->search, "source",
                     cli_json_strings(pair->source, pair->source_count), "target",
                     cli_json_strings(pair->target, pair->target_count), "weights",
                     cli_json_matrix(reading->attention, pair->target_count, pair->source_count),
                     "glosses", glosses_to_json(pair), "log_probability", reading->log_probability);
}

static bool wants_page(void)
{
    return out && cli_has_extension(out, ".html");
}

static bool choose_heads(const cli_call *call, const nn_translator *translator,
                         const nn_reading *reading, GError **error)
{
    int model_layers, model_heads;
    if (!nn_count_heads(reading, translator->model, &model_layers, &model_heads, error))
        return false;
    g_autofree char *prefix =
        call->count > 2 ? g_strconcat(reading->name, ", ", NULL) : g_strdup("");
    int first = layer >= 0 ? layer : all_heads ? 0 : model_layers - 1;
    int layers = all_heads && layer < 0 ? model_layers : 1;
    int each = all_heads ? model_heads : 1;
    columns = all_heads ? MIN(each, 8) : 0;
    for (int i = 0; i < layers * each; i++) {
        nn_reading *chosen = nn_reading_of_head(reading, translator, prefix, first + i / each,
                                                all_heads ? i % each : head, error);
        if (!chosen)
            return false;
        g_ptr_array_add(heads, chosen);
    }
    return true;
}

static bool complete(const cli_call *call, nn_translator *translator, nn_reading *reading,
                     GError **error)
{
    if (!isfinite(reading->log_probability))
        return nn_reading_trace_nans(reading, translator->model, error) &&
               nn_fail(error, NN_ERROR_DATA, "%s: the translation is impossible", reading->name);
    if (!reading->attention && !wants_page() && call->count == 2)
        return nn_fail(
            error, NN_ERROR_DATA,
            "%s has no attention; `gradus gradients` and --out FILE.html show its saliency",
            call->arguments[0]);
    bool saliency = wants_page() || (out && !reading->attention);
    if (saliency && !nn_reading_add_saliency(reading, translator, error))
        return false;
    return !(all_heads || layer >= 0 || head >= 0) ||
           choose_heads(call, translator, reading, error);
}

static bool run(const cli_call *call, GError **error)
{
    if (!cli_complete_search(call, error))
        return false;
    const int models = call->count - 1;
    const bool page = wants_page();
    if (out ? !page && !cli_has_extension(out, ".png") : !call->json)
        return nn_fail(error, NN_ERROR_USAGE, "give --out FILE.png or --out FILE.html, or --json");
    if (out && !cli_check_output(out, (const char *const *)call->arguments, force, error))
        return false;
    if (all_heads && head >= 0)
        return nn_fail(error, NN_ERROR_USAGE, "give --head or --heads, not both");

    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)nn_reading_free);
    heads = chosen;
    g_autoptr(GPtrArray) readings =
        cli_read_with_each(call, models, call->arguments[models], given, complete, error);
    if (!readings)
        return false;
    const GPtrArray *shown = chosen->len ? chosen : readings;
    nn_reading **all = (nn_reading **)shown->pdata;
    if (out && !(page ? nn_readings_write_page(all, shown->len, out, error)
                      : nn_readings_draw_in_rows(all, shown->len, columns, out, error)))
        return false;
    for (guint i = 0; call->json && i < shown->len; i++)
        cli_print_json(reading_to_json(all[i]));
    for (int i = 0; !call->json && i < models; i++)
        puts(((nn_reading *)readings->pdata[i])->translation);
    return true;
}

static const cli_option OPTIONS[] = {
    {"out", "FILE", "A heatmap, FILE.png, or the explorer page, FILE.html", .text = &out},
    {"force", NULL, "Replace a file that Gradus did not draw", .flag = &force},
    {"target", "SENTENCE", "Follow this translation instead of the model's own", .text = &given},
    {"layer", "N", "A Transformer's layer, from 0 (default the top one)", .integer = &layer,
     .max = 1000},
    {"head", "N", "One of its heads, from 0 (default their mean)", .integer = &head, .max = 1000},
    {"heads", NULL, "Every head, of every layer or of --layer", .flag = &all_heads},
    CLI_THREADS_OPTION,
    {0},
};

const cli_command cli_attend_command = {
    .name = "attend",
    .arguments = "MODEL... SENTENCE --out FILE",
    .summary = "Draw where a model looks as it translates a sentence",
    .details =
        "Several models stand side by side. The search is the same as translate's.\n"
        "The source gets glosses. In a sentence of the built-in corpus, true links are marked.",
    .example = "gradus attend model.safetensors 我想喝茶。 --out attention.png",
    .min_arguments = 2,
    .max_arguments = 33,
    .takes_json = true,
    .options = OPTIONS,
    .more_options = cli_add_search_options,
    .run = run,
};
