/* gradus attend */
#include "examples/cli/readings.h"

#include <math.h>

#include "examples/cli/figures.h"
#include "nn/inspect/heads.h"
#include "nn/inspect/inspection.h"
#include "nn/plot/seal.h"

enum { QUICK_SALIENCY_CELLS = 120 * 120 };

static const char *out, *given;
static int layer = NN_TOP_LAYER, head = NN_MEAN_OF_HEADS;
static bool all_heads, saliency, force;
static nn_what_if what_if;

/* ---- Reading ---- */

static bool wants_page(void)
{
    return out && cli_has_extension(out, ".html");
}

static bool is_what_if(void)
{
    return what_if.hide || what_if.start;
}

/* Saliency takes time in proportion to this, and much longer than all the rest of a page. */
static int largest_heatmap(const nn_reading *reading)
{
    int cells = 0;
    for (int i = 0; i < reading->piece_count; i++)
        cells = MAX(cells, reading->pieces[i].source.length * reading->pieces[i].target.length);
    return cells;
}

static bool add_saliency(const nn_translator *translator, nn_reading *reading, GError **error)
{
    if (saliency || (out && !reading->attention))
        return nn_reading_add_saliency(reading, translator, error);
    if (wants_page() && (largest_heatmap(reading) > QUICK_SALIENCY_CELLS ||
                         !nn_reading_add_saliency(reading, translator, NULL)))
        cli_message("%s: the page has no saliency, which is slow for so long a sentence; "
                    "--saliency adds it",
                    reading->name);
    return true;
}

static bool complete(const cli_call *call, nn_translator *translator, nn_reading *reading,
                     GError **error)
{
    if (!isfinite(reading->log_probability))
        return nn_reading_trace_nans(reading, translator->model, error) &&
               nn_fail(error, NN_ERROR_DATA, "%s: the translation is impossible", reading->name);
    if (!reading->attention && !wants_page() && !is_what_if() && !saliency && call->count == 2)
        return nn_fail(error, NN_ERROR_DATA,
                       "%s has no attention; --saliency and --out FILE.html show its saliency",
                       call->arguments[0]);
    if ((all_heads || layer >= 0 || head >= 0) &&
        !nn_reading_add_heads(reading, translator->model, all_heads && layer < 0 ? NN_EVERY : layer,
                              all_heads ? NN_EVERY : head, error))
        return false;
    return add_saliency(translator, reading, error);
}

/* ---- Printing ---- */

static json_t *glosses_to_json(const nn_plot_pair *pair)
{
    json_t *glosses = json_array();
    for (const nn_plot_gloss *g = pair->glosses; g < pair->glosses + pair->gloss_count; g++)
        json_array_append_new(glosses, json_pack("{si si ss}", "first", g->first, "count", g->count,
                                                 "text", g->text));
    return glosses;
}

static void print_json(const nn_reading *reading, const char *name, const float *weights)
{
    const nn_plot_pair *pair = &reading->pair;
    json_t *hidden = json_array();
    for (int i = 0; i < pair->source_count; i++)
        if (pair->hidden[i])
            json_array_append_new(hidden, json_integer(i));
    cli_print_json(
        json_pack("{ss ss ss ss? so so so so so sf so si}", "model", name, "sentence",
                  reading->sentence, "translation", reading->translation, "search", reading->search,
                  "source", cli_json_strings(pair->source, pair->source_count), "target",
                  cli_json_strings(pair->target, pair->target_count), "weights",
                  cli_json_matrix(weights, pair->target_count, pair->source_count), "saliency",
                  cli_json_matrix(reading->saliency, pair->target_count, pair->source_count),
                  "glosses", glosses_to_json(pair), "log_probability", reading->log_probability,
                  "hidden", hidden, "forced", pair->forced_count));
}

/* `several` tells whether the sentence has other readings. */
static void print(const nn_reading *reading, bool json, bool several)
{
    for (int i = 0; json && i < reading->head_count; i++) {
        g_autofree char *name = g_strjoin(", ", reading->name, reading->heads[i].name, NULL);
        print_json(reading, several ? name : reading->heads[i].name, reading->heads[i].attention);
    }
    g_autofree char *name = cli_printable(reading->name);
    if (json && !reading->heads)
        print_json(reading, reading->name, reading->attention);
    else if (!json && is_what_if())
        printf("%s\n  %s  (log probability %.2f)\n", name, reading->translation,
               reading->log_probability);
    else if (!json)
        puts(reading->translation);
}

/* ---- Drawing ---- */

/* Of several sentences, each gets a picture with its line's number. For g_free. */
static char *picture_path(const GArray *sentences, int index)
{
    g_autofree char *line =
        g_strdup_printf("%d", g_array_index(sentences, cli_sentence, index).line);
    return sentences->len > 1 ? cli_path_with(out, line) : g_strdup(out);
}

static bool check_outputs(const cli_call *call, const GArray *sentences, GError **error)
{
    g_autofree const char **inputs = cli_inputs(call, given);
    if (wants_page() || sentences->len == 1)
        return cli_check_output(out, inputs, force, error);
    for (guint i = 0; i < sentences->len; i++) {
        g_autofree char *path = picture_path(sentences, i); /* which nobody named, so no --force */
        if (!cli_check_output(path, inputs, true, error))
            return false;
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !nn_plot_is_sealed(path))
            return nn_fail(error, NN_ERROR_FILE,
                           "%s is not as Gradus drew it: move it, or choose another --out", path);
    }
    return true;
}

static bool draw(const GArray *sentences, const GPtrArray *readings, nn_figure figure,
                 GError **error)
{
    nn_reading **all = (nn_reading **)readings->pdata;
    const int count = sentences->len, each = readings->len / count;
    if (wants_page())
        return nn_sentences_write_page(all, count, each, figure.title, out, error);
    for (int i = 0; i < count; i++) {
        g_autofree char *path = picture_path(sentences, i);
        figure.path = path;
        if (!nn_readings_draw_figure(all + i * each, each, figure, error))
            return false;
        if (count > 1)
            cli_message("wrote %s", path);
    }
    return true;
}

static bool run(const cli_call *call, GError **error)
{
    nn_figure figure;
    if (!cli_complete_search(call, error) || !cli_complete_figure(call, out, true, &figure, error))
        return false;
    if (!out && !call->json && !is_what_if())
        return nn_fail(error, NN_ERROR_USAGE, "give --out FILE.png or --out FILE.html, or --json");
    if (all_heads && head >= 0)
        return nn_fail(error, NN_ERROR_USAGE, "give --head or --heads, not both");

    const int models = call->count - 1;
    g_autoptr(GArray) sentences =
        cli_find_sentences(call->arguments[models], given, call->encoding, error);
    if (!sentences || (out && !check_outputs(call, sentences, error)))
        return false;
    g_autoptr(GPtrArray) readings =
        cli_read_sentences(call, models, (cli_sentence *)sentences->data, sentences->len,
                           is_what_if() ? &what_if : NULL, complete, error);
    if (!readings || (out && !draw(sentences, readings, figure, error)))
        return false;
    for (guint i = 0; i < readings->len; i++)
        print(readings->pdata[i], call->json, readings->len > sentences->len);
    return true;
}

static const cli_option OPTIONS[] = {
    {"out", "FILE", "A heatmap (.png, .svg or .pdf) or the explorer page (.html)", .text = &out},
    {"force", NULL, "Replace a file that Gradus did not draw", .flag = &force},
    {"target", "SENTENCE", "Follow this translation, or a file of them, and not the model's own",
     .text = &given},
    {"hide", "TEXT", "What if the model could not see these source tokens? May be repeated",
     .texts = &what_if.hide},
    {"start", "TEXT", "What if the translation had to begin like this?", .text = &what_if.start},
    {"layer", "N", "A Transformer's layer, from 0 (default the top one)", .integer = &layer,
     .max = 1000},
    {"head", "N", "One of its heads, from 0 (default their mean)", .integer = &head, .max = 1000},
    {"heads", NULL, "Every head, of every layer or of --layer", .flag = &all_heads},
    {"saliency", NULL, "Add saliency to a heatmap, or to the page of a very long sentence",
     .flag = &saliency},
    CLI_THREADS_OPTION,
    {0},
};

static void add_options(GArray *options)
{
    cli_add_figure_options(options);
    cli_add_search_options(options);
}

const cli_command cli_attend_command = {
    .name = "attend",
    .arguments = "MODEL... SENTENCE --out FILE",
    .summary = "Draw where a model looks as it translates a sentence, and ask what if",
    .details =
        "Several models stand side by side. The search is the same as translate's.\n"
        "SENTENCE may be a file with one on each line, or - for standard input. Each then gets a\n"
        "picture with its line's number, as in FILE.2.png, or a place in the page's menu.\n"
        "--hide and --start show before beside after. --hide 画#2 hides only the second 画.\n"
        "The source gets glosses. In a sentence of the built-in corpus, true links are marked.",
    .example = "gradus attend model.safetensors 我想喝茶。 --out attention.png",
    .min_arguments = 2,
    .max_arguments = 33,
    .takes_json = true,
    .takes_encoding = true,
    .options = OPTIONS,
    .more_options = add_options,
    .run = run,
};
