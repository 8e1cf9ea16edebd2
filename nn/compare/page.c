/* Adds the curves and some sentences to a report, and puts it into the page in page/. */
#include "nn/plot/page.h"

#include <math.h>

#include "nn/compare/comparison.h"
#include "nn/inspect/reading.h"
#include "nn/plot/colour.h"
#include "nn/store/model_file.h"

static const unsigned char html[] = {
#embed "page/comparison.html" suffix(, )
    0};
static const unsigned char style[] = {
#embed "page/comparison.css" suffix(, )
    0};
static const unsigned char scripts[] = {
#embed "page/drawings.js" suffix(, )
/* Last, because it starts the page. */
#embed "page/comparison.js" suffix(, )
    0};

enum { SENTENCES_SHOWN = 8, MOST_CELLS = 10000 };

/* One sentence is too short for BLEU to say much, so sentences go by chrF. */
static double sentence_score(const nn_run *run, int sentence)
{
    return nn_tally_score(&run->evaluation->tallies[sentence], NN_CHRF);
}

static double mean_over_seeds(const nn_variant *variant, int sentence)
{
    double sum = 0;
    for (guint i = 0; i < variant->runs->len; i++)
        sum += sentence_score(nn_variant_run(variant, i), sentence);
    return sum / variant->runs->len;
}

/* The seed that did most like the variant's mean. */
static const nn_run *typical_run(const nn_variant *variant, int sentence)
{
    const double mean = mean_over_seeds(variant, sentence);
    const nn_run *typical = nn_variant_run(variant, 0);
    for (guint i = 1; i < variant->runs->len; i++) {
        const nn_run *run = nn_variant_run(variant, i);
        if (fabs(sentence_score(run, sentence) - mean) <
            fabs(sentence_score(typical, sentence) - mean))
            typical = run;
    }
    return typical;
}

static double best_minus_worst(const nn_comparison *comparison, int sentence)
{
    double best = 0, worst = 100;
    for (int i = 0; i < comparison->count; i++) {
        const double score = mean_over_seeds(&comparison->variants[i], sentence);
        best = fmax(best, score);
        worst = fmin(worst, score);
    }
    return best - worst;
}

static json_t *strings_json(const char *const strings[], int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, nn_page_text(strings[i]));
    return list;
}

/* The weights are [target, source], in percent. In place of a heatmap, a string says why not. */
static json_t *heatmap_json(const nn_reading *reading)
{
    if (!reading || reading->pair.source_count * reading->pair.target_count > MOST_CELLS)
        return json_string("This sentence is too long for a heatmap.");
    if (!reading->attention)
        return json_string("This model has no attention.");
    const nn_plot_pair *pair = &reading->pair;
    json_t *weights = json_array(), *glosses = json_array();
    for (int i = 0; i < pair->target_count * pair->source_count; i++)
        json_array_append_new(weights,
                              json_integer(lround(100 * fmin(fmax(reading->attention[i], 0), 1))));
    for (int i = 0; i < pair->gloss_count; i++)
        json_array_append_new(glosses,
                              json_pack("{si si ss}", "first", pair->glosses[i].first, "count",
                                        pair->glosses[i].count, "text", pair->glosses[i].text));
    return json_pack("{so so so so}", "source", strings_json(pair->source, pair->source_count),
                     "target", strings_json(pair->target, pair->target_count), "glosses", glosses,
                     "weights", weights);
}

/* Adds the variant's translation to each of the sentences. No model is loaded twice. */
static bool add_translations(const nn_variant *variant, json_t *sentences, GError **error)
{
    for (guint i = 0; i < variant->runs->len; i++) {
        const nn_run *run = nn_variant_run(variant, i);
        g_autoptr(nn_translator) translator = NULL;
        for (size_t shown = 0; shown < json_array_size(sentences); shown++) {
            const json_t *sentence = json_array_get(sentences, shown);
            const int index = json_integer_value(json_object_get(sentence, "index"));
            if (typical_run(variant, index) != run)
                continue;
            if (!translator && !(translator = nn_translator_load(run->path, error)))
                return false;
            g_autoptr(nn_reading) reading =
                nn_read(translator, variant->name, run->evaluation->items->items[index].source,
                        NULL, variant->search, NULL);
            /* A search that draws random numbers may say something else this time. */
            const char *text =
                reading ? reading->translation : run->evaluation->translations[index];
            json_array_append_new(json_object_get(sentence, "translations"),
                                  json_pack("{ss? si sf so}", "text", text, "seed", run->seed,
                                            "chrf", mean_over_seeds(variant, index), "heatmap",
                                            heatmap_json(reading)));
        }
    }
    return true;
}

static json_t *most_different_sentences(const nn_comparison *comparison)
{
    const nn_items *items = nn_variant_run(&comparison->variants[0], 0)->evaluation->items;
    double *gaps = g_new0(double, items->count);
    for (int i = 0; i < items->count; i++)
        gaps[i] = best_minus_worst(comparison, i);
    json_t *sentences = json_array();
    while (json_array_size(sentences) < SENTENCES_SHOWN) {
        int widest = 0;
        for (int i = 0; i < items->count; i++)
            widest = gaps[i] > gaps[widest] ? i : widest;
        if (gaps[widest] == 0)
            break;
        gaps[widest] = 0;
        const nn_item *item = &items->items[widest];
        json_array_append_new(
            sentences,
            json_pack("{si ss so s[]}", "index", widest, "source", item->source, "references",
                      strings_json(item->references, item->reference_count), "translations"));
    }
    g_free(gaps);
    return sentences;
}

/* [variant][seed] */
static json_t *logs_json(const nn_comparison *comparison)
{
    json_t *logs = json_array();
    for (int v = 0; v < comparison->count; v++) {
        json_t *of_variant = json_array();
        for (guint i = 0; i < comparison->variants[v].runs->len; i++)
            json_array_append(of_variant, nn_variant_run(&comparison->variants[v], i)->log);
        json_array_append_new(logs, of_variant);
    }
    return logs;
}

/* For each percentage. */
static json_t *colours_json(void)
{
    json_t *colours = json_array();
    for (int percent = 0; percent <= 100; percent++)
        json_array_append_new(colours, json_sprintf("#%06x", nn_colour_of(percent / 100.0F)));
    return colours;
}

bool nn_comparison_write_page(const nn_comparison *comparison, json_t *report, const char *path,
                              GError **error)
{
    g_autoptr(json_t) data =
        json_pack("{sO so so so}", "report", report, "colours", colours_json(), "logs",
                  logs_json(comparison), "sentences", most_different_sentences(comparison));
    for (int i = 0; i < comparison->count; i++)
        if (!add_translations(&comparison->variants[i], json_object_get(data, "sentences"), error))
            return false;
    return nn_page_write((const char *)html, (const char *)style, (const char *)scripts,
                         g_steal_pointer(&data), path, error);
}
