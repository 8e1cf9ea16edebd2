/* A comparison's table and verdicts, as JSON. The command prints them, and the page shows them. */
#include "nn/compare/comparison.h"

#include <math.h>

#include "nn/compare/verdict.h"
#include "nn/plot/page.h"

static json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

/* If any model writes only small letters, it is fair to ignore case for all. */
static bool agree_on_case(const nn_comparison *comparison)
{
    bool caseless = false;
    for (int pass = 0; pass < 2; pass++)
        for (int v = 0; v < comparison->count; v++)
            for (guint i = 0; i < comparison->variants[v].runs->len; i++) {
                nn_evaluation *evaluation = nn_variant_run(&comparison->variants[v], i)->evaluation;
                caseless |= evaluation->caseless;
                if (evaluation->caseless != caseless)
                    nn_evaluation_score(evaluation, caseless);
            }
    return caseless;
}

static nn_group measure(const nn_variant *variant, nn_metric metric)
{
    nn_measurement *models = g_new(nn_measurement, variant->runs->len);
    for (guint i = 0; i < variant->runs->len; i++) {
        const nn_evaluation *evaluation = nn_variant_run(variant, i)->evaluation;
        nn_measure(&models[i], evaluation->tallies, evaluation->items->count, metric);
    }
    return (nn_group){models, variant->runs->len};
}

static double run_score(const nn_run *run, nn_metric metric, int band)
{
    nn_tally total = nn_evaluation_total(run->evaluation, band);
    return nn_tally_score(&total, metric);
}

static double mean_score(const nn_variant *variant, nn_metric metric, int band)
{
    double sum = 0;
    for (guint i = 0; i < variant->runs->len; i++)
        sum += run_score(nn_variant_run(variant, i), metric, band);
    return sum / variant->runs->len;
}

/* The time of all training steps, which the log's last row has; or NaN. */
static double seconds(const nn_run *run)
{
    const json_t *column = json_object_get(run->log, "seconds");
    const json_t *last = json_array_get(column, json_array_size(column) - 1);
    return json_is_number(last) ? json_number_value(last) : NAN;
}

static json_t *bands_json(const nn_variant *variant, nn_metric metric)
{
    json_t *bands = json_array();
    for (int i = 0; i < NN_LENGTH_BANDS; i++) {
        const nn_length_band *band = &nn_variant_run(variant, 0)->evaluation->by_length[i];
        g_autofree char *label = nn_length_band_label(band);
        if (band->sentences)
            json_array_append_new(bands, json_pack("{ss si sf}", "length", label, "sentences",
                                                   band->sentences, "score",
                                                   mean_score(variant, metric, i)));
    }
    return bands;
}

static json_t *run_json(const nn_run *run, nn_metric chosen)
{
    json_t *object =
        json_pack("{so si sf so}", "model", nn_page_text(run->path), "seed", run->seed, "score",
                  run_score(run, chosen, NN_ALL_LENGTHS), "seconds", number_or_null(seconds(run)));
    for (nn_metric metric = 0; metric < NN_METRICS; metric++)
        json_object_set_new(object, nn_metric_names[metric],
                            json_real(run_score(run, metric, NN_ALL_LENGTHS)));
    return object;
}

static json_t *variant_json(const nn_variant *variant, nn_group group, nn_metric chosen)
{
    json_t *runs = json_array();
    double parameters = 0, time = 0;
    for (int i = 0; i < group.seeds; i++) {
        const nn_run *run = nn_variant_run(variant, i);
        json_array_append_new(runs, run_json(run, chosen));
        parameters += run->parameters;
        time += seconds(run);
    }
    const nn_estimate mean = nn_estimate_mean(group);
    const double margin = nn_margin(mean, 0.05);
    g_autofree char *search = nn_search_describe(variant->search);
    json_t *object =
        json_pack("{ss sf sf sf si sI so ss}", "name", variant->name, "score", mean.value, "low",
                  fmax(mean.value - margin, 0), "high", fmin(mean.value + margin, 100), "seeds",
                  group.seeds, "parameters", (json_int_t)round(parameters / group.seeds), "seconds",
                  number_or_null(time / group.seeds), "search", search);
    for (nn_metric metric = 0; metric < NN_METRICS; metric++)
        json_object_set_new(object, nn_metric_names[metric],
                            json_real(mean_score(variant, metric, NN_ALL_LENGTHS)));
    json_object_set_new(object, "by_length", bands_json(variant, chosen));
    json_object_set_new(object, "runs", runs);
    return object;
}

static bool same_model(const nn_run *a, const nn_run *b)
{
    return g_str_equal(a->path, b->path);
}

static bool same_translations(const nn_run *a, const nn_run *b)
{
    return g_strv_equal((const char *const *)a->evaluation->translations,
                        (const char *const *)b->evaluation->translations);
}

static bool seed_by_seed(const nn_variant *a, const nn_variant *b,
                         bool same(const nn_run *, const nn_run *))
{
    bool all = a->runs->len == b->runs->len;
    for (guint i = 0; all && i < a->runs->len; i++)
        all = same(nn_variant_run(a, i), nn_variant_run(b, i));
    return all;
}

static json_t *verdict_json(nn_comparison *comparison, const nn_group groups[], int index)
{
    const nn_variant *baseline = &comparison->variants[0], *other = &comparison->variants[index];
    const nn_estimate gap =
        nn_estimate_gap(groups[0], groups[index], seed_by_seed(baseline, other, same_model));
    const nn_verdict verdict = nn_judge(gap, comparison->count - 1);
    g_autofree char *text = nn_verdict_describe(&verdict, other->name, baseline->name,
                                                nn_metric_titles[comparison->metric]);
    if (seed_by_seed(baseline, other, same_translations))
        nn_comparison_note(comparison, "%s and %s gave the very same translations.", other->name,
                           baseline->name);
    const bool needs_seeds = verdict.seeds_needed > 0;
    return json_pack("{ss ss ss sf so so sb so so sf ss}", "variant", other->name, "baseline",
                     baseline->name, "verdict", nn_outcome_names[verdict.outcome], "gap", gap.value,
                     "low", number_or_null(gap.value - verdict.margin), "high",
                     number_or_null(gap.value + verdict.margin), "counts_seeds", gap.counts_seeds,
                     "seeds_needed", needs_seeds ? json_integer(verdict.seeds_needed) : json_null(),
                     "to_tell_gap", needs_seeds ? json_real(verdict.gap_told) : json_null(),
                     "bootstrap_p", nn_paired_bootstrap(groups[0], groups[index]), "text", text);
}

json_t *nn_comparison_report(nn_comparison *comparison)
{
    const bool caseless = agree_on_case(comparison);
    const nn_evaluation *first = nn_variant_run(&comparison->variants[0], 0)->evaluation;
    if (comparison->metric == NN_METRICS)
        comparison->metric = first->metric;

    json_t *variants = json_array(), *verdicts = json_array();
    nn_group *groups = g_new0(nn_group, comparison->count);
    for (int i = 0; i < comparison->count; i++) {
        const nn_variant *variant = &comparison->variants[i];
        groups[i] = measure(variant, comparison->metric);
        json_array_append_new(variants, variant_json(variant, groups[i], comparison->metric));
        if (i > 0)
            json_array_append_new(verdicts, verdict_json(comparison, groups, i));
    }
    double best = 0;
    for (int i = 0; i < comparison->count; i++) {
        best = fmax(best, nn_estimate_mean(groups[i]).value);
        g_free((nn_measurement *)groups[i].models);
    }
    g_free(groups);
    if (best < 1 && comparison->metric != NN_CHRF)
        nn_comparison_note(comparison, "Every score is below 1, which says little. Train for "
                                       "longer, or judge by --metric chrf.");
    return json_pack(
        "{so si ss ss sb so so sO}", "test", nn_page_text(comparison->test->name), "sentences",
        first->items->count, "metric", nn_metric_names[comparison->metric], "tokenize",
        nn_bleu_tokenizer_names[first->bleu_settings.tokenizer], "chrf_lowercase", caseless,
        "variants", variants, "verdicts", verdicts, "notes", comparison->notes);
}
