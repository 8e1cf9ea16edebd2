/* gradus score: corpus BLEU, chrF and exact matches of standard input. */
#include "examples/cli/cli.h"

#include "nn/text/bleu.h"
#include "nn/text/chrf.h"
#include "nn/text/language.h"
#include "nn/text/lines.h"
#include "nn/text/table.h"

#include <stdio.h>
#include <unistd.h>

static const char *const SMOOTHING_NAMES[] = {"exp", "none", NULL};

static nn_bleu_settings settings;
static int tokenizer, smoothing;
static const char *input_encoding;

typedef struct {
    nn_bleu_counts bleu;
    nn_chrf_counts chrf;
    int exact, lines;
} tally;

static void print_result(const tally *all, int reference_files, bool as_json)
{
    const nn_bleu_counts *counts = &all->bleu;
    double chrf = nn_chrf_score(&all->chrf), exact = (double)all->exact / all->lines;
    nn_bleu bleu = nn_bleu_score(counts, settings);
    const double *precisions = bleu.precisions;
    const char *tokenizer_name = nn_bleu_tokenizer_names[settings.tokenizer];
    if (as_json) {
        cli_print_json(json_pack(
            "{s:f, s:f, s:f, s:[ffff], s:f, s:I, s:I, s:i, s:s, s:b, s:s, s:b}", "bleu", bleu.score,
            "chrf", chrf, "exact", exact, "precisions", precisions[0], precisions[1], precisions[2],
            precisions[3], "brevity_penalty", bleu.brevity_penalty, "hypothesis_length",
            (json_int_t)counts->hypothesis_length, "reference_length",
            (json_int_t)counts->reference_length, "references", reference_files, "tokenize",
            tokenizer_name, "lowercase", settings.lowercase, "smooth", SMOOTHING_NAMES[smoothing],
            "effective_order", settings.effective_order));
        return;
    }
    printf("BLEU %.2f\n", bleu.score);
    printf("1- to 4-gram precision %.1f / %.1f / %.1f / %.1f\n", precisions[0], precisions[1],
           precisions[2], precisions[3]);
    printf("brevity penalty %.3f (%ld tokens against %ld)\n", bleu.brevity_penalty,
           counts->hypothesis_length, counts->reference_length);
    printf("chrF %.2f\nexact matches %.1f%% (%d of %d)\n", chrf, 100 * exact, all->exact,
           all->lines);
    printf("settings: tokenize %s, %s, smooth %s%s, references %d\n", tokenizer_name,
           settings.lowercase ? "lowercase" : "mixed case", SMOOTHING_NAMES[smoothing],
           settings.effective_order ? ", effective order" : "", reference_files);
}

static bool read_references(const cli_call *call, GPtrArray *files, GError **error)
{
    for (int i = 0; i < call->count; i++) {
        nn_lines *file = nn_lines_read(call->arguments[i], call->encoding, error);
        if (!file)
            return false;
        g_ptr_array_add(files, file);
        if (nn_lines_count_to_last_text(file) == 0)
            return nn_fail(error, NN_ERROR_DATA, "%s is empty", nn_input_name(call->arguments[i]));
    }
    return true;
}

/* Standard input is UTF-8 whatever the references are, since `gradus translate` writes that. */
static nn_lines *read_translations(GError **error)
{
    if (isatty(STDIN_FILENO))
        cli_message("Type one translation for each line of the references, then Ctrl-D.");
    g_autoptr(GError) problem = NULL;
    nn_lines *lines = nn_lines_read(NULL, input_encoding, &problem);
    if (problem) {
        g_autoptr(GString) message = g_string_new(problem->message);
        g_string_replace(message, "--encoding", "--input-encoding", 0);
        nn_fail(error, problem->code, "%s", message->str);
    }
    return lines;
}

/* Files may differ only by blank lines at their ends. Returns the lines to score, or 0. */
static int count_lines(const cli_call *call, nn_lines *const references[],
                       const nn_lines *hypotheses, GError **error)
{
    int count = nn_lines_count_to_last_text(hypotheses);
    for (int i = 0; i < call->count; i++)
        count = MAX(count, nn_lines_count_to_last_text(references[i]));
    for (int i = 0; i < call->count; i++) {
        const nn_lines *file = references[i];
        /* A translation beside a final blank line is one too many, unless the lengths agree. */
        bool surplus =
            file->count != hypotheses->count && nn_lines_count_to_last_text(file) < count;
        if (MIN(file->count, hypotheses->count) < count || surplus)
            return nn_fail(error, NN_ERROR_DATA, "%s has %d lines but standard input has %d%s",
                           call->arguments[i], file->count, hypotheses->count,
                           file->stray_return || hypotheses->stray_return ? NN_STRAY_RETURN : "");
    }
    return count;
}

static bool run(const cli_call *call, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)nn_lines_free);
    if (!read_references(call, files, error))
        return false;
    nn_lines **references = (nn_lines **)files->pdata;
    g_autoptr(nn_lines) hypotheses = read_translations(error);
    tally all = {.lines = hypotheses ? count_lines(call, references, hypotheses, error) : 0};
    if (all.lines == 0)
        return false;

    const char *const *first = (const char *const *)references[0]->text;
    nn_bleu_tokenizer suited = nn_bleu_tokenizer_for(first);
    settings.tokenizer = cli_given(call, "tokenize") ? (nn_bleu_tokenizer)tokenizer : suited;
    settings.unsmoothed = g_str_equal(SMOOTHING_NAMES[smoothing], "none");
    const char **alternatives = g_new0(const char *, call->count + 1);
    for (int line = 0; line < all.lines; line++) {
        for (int i = 0; i < call->count; i++)
            alternatives[i] = references[i]->text[line];
        nn_bleu_add(&all.bleu, hypotheses->text[line], alternatives, settings);
        nn_chrf_add(&all.chrf, hypotheses->text[line], alternatives, settings.lowercase);
        all.exact += nn_is_exact_match(hypotheses->text[line], alternatives, settings.lowercase);
    }
    g_free(alternatives);
    print_result(&all, call->count, call->json);

    const char *why_zero = nn_bleu_why_zero(&all.bleu, settings);
    if (why_zero)
        cli_message("BLEU is 0 because %s.", why_zero);
    if (settings.tokenizer != suited && settings.tokenizer != NN_BLEU_CHAR &&
        !nn_script_has_spaces(nn_script_of(first)))
        cli_message("The references are %s; unless words are spaced, use --tokenize %s.",
                    suited == NN_BLEU_ZH ? "Chinese" : "in a script without spaces",
                    nn_bleu_tokenizer_names[suited]);
    if (nn_holds_pairs(references[0]))
        cli_message("%s has tab-separated columns or JSON, and all of it counted as the reference.",
                    call->arguments[0]);
    return true;
}

static const cli_option OPTIONS[] = {
    {"lowercase", NULL, "Ignore case", .flag = &settings.lowercase},
    {"tokenize", NULL,
     "How to split (default 13a; zh for Chinese; char for other unspaced references)",
     .choice = &tokenizer, .choices = nn_bleu_tokenizer_names},
    {"smooth", NULL, "What an n-gram length without a match counts (default exp)",
     .choice = &smoothing, .choices = SMOOTHING_NAMES},
    {"effective-order", NULL, "Leave out n-grams longer than every translation",
     .flag = &settings.effective_order},
    {"input-encoding", "NAME", "Standard input's encoding; --encoding is the references'",
     .text = &input_encoding},
    {0},
};

const cli_command cli_score_command = {
    .name = "score",
    .arguments = "REFERENCE...",
    .summary = "Score the translations on standard input with BLEU and chrF",
    .details = "Each REFERENCE file has one correct translation for each line of standard input.\n"
               "The scores equal sacreBLEU's. The text is taken as it is, without normalizing.",
    .example = "gradus score reference.txt --lowercase < translations.txt",
    .min_arguments = 1,
    .max_arguments = CLI_ANY_NUMBER,
    .takes_json = true,
    .takes_encoding = true,
    .options = OPTIONS,
    .run = run,
};
