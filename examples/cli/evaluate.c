/* gradus evaluate */
#include "examples/cli/corpora.h"
#include "examples/cli/models.h"

#include <math.h>

#include "nn/inspect/reading.h"
#include "nn/text/builtin/builtin.h"
#include "nn/translator/evaluate.h"

static int worst_count;

static json_t *bands_to_json(const nn_evaluation *evaluation)
{
    json_t *bands = json_array();
    for (int i = 0; i < NN_LENGTH_BANDS; i++) {
        const nn_length_band *band = &evaluation->by_length[i];
        json_t *longest = i + 1 < NN_LENGTH_BANDS ? json_integer(band->longest) : json_null();
        g_autofree char *label = nn_length_band_label(band);
        if (band->sentences)
            json_array_append_new(bands, json_pack("{ss si sO si sf}", "length", label, "shortest",
                                                   band->shortest, "longest", longest, "sentences",
                                                   band->sentences, "bleu", band->bleu));
        json_decref(longest);
    }
    return bands;
}

static int lower_first(const void *a, const void *b, void *scores)
{
    double first = ((double *)scores)[*(const int *)a],
           second = ((double *)scores)[*(const int *)b];
    return (first > second) - (first < second);
}

static json_t *worst_to_json(const nn_evaluation *evaluation)
{
    const nn_items *items = evaluation->items;
    nn_bleu_settings settings = evaluation->bleu_settings;
    settings.effective_order = true;
    g_autofree double *scores = g_new(double, items->count);
    g_autofree int *order = g_new(int, items->count);
    for (int i = 0; i < items->count; i++) {
        scores[i] =
            nn_sentence_bleu(evaluation->translations[i], items->items[i].references, settings);
        order[i] = i;
    }
    g_qsort_with_data(order, items->count, sizeof *order, lower_first, scores);

    json_t *worst = json_array();
    for (int i = 0; i < worst_count && i < items->count; i++) {
        const nn_item *item = &items->items[order[i]];
        json_array_append_new(worst, json_pack("{si sf ss ss ss}", "line", item->line, "bleu",
                                               scores[order[i]], "source", item->source,
                                               "reference", item->references[0], "translation",
                                               evaluation->translations[order[i]]));
    }
    return worst;
}

static json_t *alignment_to_json(const nn_alignment_counts *counts)
{
    return json_pack("{sf sf sf}", "error_rate", nn_alignment_error_rate(counts), "accuracy",
                     nn_alignment_accuracy(counts), "reordered_accuracy",
                     nn_alignment_reordered_accuracy(counts));
}

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void print_report(const json_t *report)
{
    size_t index;
    json_t *row;
    printf("BLEU %.2f (lowercase, tokenize %s, %s, %.0f sentences)\n", number(report, "bleu"),
           json_string_value(json_object_get(report, "tokenize")),
           json_string_value(json_object_get(report, "search")), number(report, "sentences"));
    const char *cased =
        json_is_true(json_object_get(report, "chrf_lowercase")) ? " (lowercase)" : "";
    printf("chrF %.2f%s\nexact matches %.1f%%%s\n", number(report, "chrf"), cased,
           100 * number(report, "exact"), cased);
    if (json_is_number(json_object_get(report, "perplexity")))
        printf("perplexity %.2f\n", number(report, "perplexity"));
    if (json_is_number(json_object_get(report, "seen_in_training")))
        printf("seen in training: %.0f of %.0f pairs\n", number(report, "seen_in_training"),
               number(report, "pairs"));
    puts("\nreference length  sentences   BLEU");
    json_array_foreach(json_object_get(report, "by_length"), index, row)
    {
        printf("%16s %10.0f %6.1f\n", json_string_value(json_object_get(row, "length")),
               number(row, "sentences"), number(row, "bleu"));
    }
    const char *const aligners[] = {"attention", "diagonal"};
    for (int i = 0;
         i < 2 && (row = json_object_get(json_object_get(report, "alignment"), aligners[i])); i++) {
        if (i == 0)
            puts("\nalignment (synthetic)  error rate  on a true link  among reordered words");
        printf("%21s %10.1f%% %14.1f%% %21.1f%%\n", aligners[i], 100 * number(row, "error_rate"),
               100 * number(row, "accuracy"), 100 * number(row, "reordered_accuracy"));
    }
    json_array_foreach(json_object_get(report, "worst"), index, row)
    {
        printf("\nline %.0f, sentence BLEU %.1f\n", number(row, "line"), number(row, "bleu"));
        const char *const parts[] = {"source", "reference", "translation"};
        for (int i = 0; i < 3; i++) {
            g_autofree char *text =
                cli_printable(json_string_value(json_object_get(row, parts[i])));
            printf("  %-12s %s\n", parts[i], text);
        }
    }
}

static bool run(const cli_call *call, GError **error)
{
    if (!cli_complete_search(call, error))
        return false;
    g_autoptr(nn_translator) translator = cli_load_model(call->arguments[0], error);
    g_autoptr(nn_corpus) corpus =
        translator ? cli_read_test_corpus((const char *const *)call->arguments + 1, call->encoding,
                                          translator, error)
                   : NULL;
    int seen = 0;
    if (!corpus || !cli_check_held_out(corpus, translator, &seen, error))
        return false;
    g_autoptr(nn_evaluation) evaluation = nn_evaluate(translator, corpus, cli_search);
    if (evaluation->too_long.count)
        cli_message("%s:%d: this and %d more sources are past %d tokens, and count as untranslated",
                    corpus->name, evaluation->too_long.first_line, evaluation->too_long.count - 1,
                    NN_MAX_SENTENCE_TOKENS);

    double perplexity = exp(evaluation->loss);
    json_t *report = json_pack("{sf so si ss si so}", "bleu", evaluation->bleu, "perplexity",
                               isfinite(perplexity) ? json_real(perplexity) : json_null(),
                               "sentences", evaluation->items->count, "tokenize",
                               nn_bleu_tokenizer_names[evaluation->bleu_settings.tokenizer], "beam",
                               cli_search.beam, "by_length", bands_to_json(evaluation));
    json_object_update_new(
        report, json_pack("{sf sf sb si so}", "chrf", evaluation->chrf, "exact", evaluation->exact,
                          "chrf_lowercase", evaluation->caseless, "pairs", corpus->count,
                          "seen_in_training", seen < 0 ? json_null() : json_integer(seen)));
    g_autofree char *search = nn_search_describe(cli_search);
    json_object_set_new(report, "search", json_string(search));
    nn_alignment_counts attention = {0}, diagonal = {0};
    if (nn_is_builtin_name(call->arguments[1]) &&
        nn_count_alignments(translator, corpus, &attention, &diagonal))
        json_object_set_new(report, "alignment",
                            json_pack("{so so}", "attention", alignment_to_json(&attention),
                                      "diagonal", alignment_to_json(&diagonal)));
    if (worst_count)
        json_object_set_new(report, "worst", worst_to_json(evaluation));

    if (call->json) {
        cli_print_json(report);
    } else {
        print_report(report);
        json_decref(report);
    }
    return true;
}

static const cli_option OPTIONS[] = {
    CLI_CORPUS_OPTIONS,
    {"worst", "N", "Also list the N sentences with the lowest BLEU", .integer = &worst_count,
     .min = 0, .max = 1e9},
    CLI_THREADS_OPTION,
    {0},
};

const cli_command cli_evaluate_command = {
    .name = "evaluate",
    .arguments = "MODEL CORPUS",
    .summary = "Measure a model's BLEU, chrF and perplexity on a corpus",
    .details =
        "The corpus is read as the model's training corpus was; --reverse swaps the result.\n"
        "Pairs that share a source count as one sentence with several references.\n"
        "builtin means its test part, and also scores attention against the true alignments.",
    .example = "gradus evaluate model.safetensors builtin --worst 3",
    .min_arguments = 2,
    .max_arguments = 3,
    .takes_json = true,
    .takes_encoding = true,
    .options = OPTIONS,
    .more_options = cli_add_search_options,
    .run = run,
};
