/* gradus compare */
#include "examples/cli/corpora.h"
#include "examples/cli/experiment/groups.h"
#include "examples/cli/experiment/report.h"
#include "examples/cli/models.h"
#include "nn/store/safetensors.h"

static const char *page;
static bool force;

/* The corpus is the last argument, or the last two if the one before is text. */
static int count_models(const cli_call *call)
{
    const char *doubtful = call->arguments[call->count - 2];
    const bool is_file = g_file_test(doubtful, G_FILE_TEST_IS_REGULAR);
    g_autoptr(nn_safetensors) model = is_file ? nn_safetensors_open(doubtful, NULL) : NULL;
    const bool is_text =
        call->count > 2 && !model && !cli_has_extension(doubtful, ".safetensors") &&
        g_file_test(doubtful, G_FILE_TEST_EXISTS) && !g_file_test(doubtful, G_FILE_TEST_IS_DIR);
    return call->count - 1 - is_text;
}

static bool check_page(const cli_call *call, GError **error)
{
    if (page && !cli_has_extension(page, ".html"))
        return nn_fail(error, NN_ERROR_USAGE, "--out is a page, so its name must end in .html");
    return !page || cli_check_output(page, (const char *const *)call->arguments, force, error);
}

/* The first model decides which way round it is read, and *backwards whether that suits it. */
static nn_corpus *read_test(const cli_call *call, int models, const cli_group *first,
                            bool *backwards, GError **error)
{
    g_autoptr(nn_translator) translator = cli_load_model(first->paths->pdata[0], error);
    g_autoptr(nn_corpus) test =
        translator ? cli_read_test_corpus((const char *const *)call->arguments + models,
                                          call->encoding, translator, error)
                   : NULL;
    int seen = 0;
    if (!test || !cli_check_held_out(test, translator, &seen, error))
        return NULL;
    *backwards = nn_corpus_is_backwards(test, translator);
    return g_steal_pointer(&test);
}

static bool score(nn_comparison *comparison, const cli_group *group, bool backwards, GError **error)
{
    nn_comparison_add_variant(comparison, group->name, cli_search);
    for (guint i = 0; i < group->paths->len; i++) {
        const char *path = group->paths->pdata[i];
        g_autoptr(nn_translator) translator = cli_load_model(path, error);
        if (!translator)
            return false;
        if (nn_corpus_is_backwards(comparison->test, translator) != backwards)
            return nn_fail(error, NN_ERROR_DATA,
                           "%s translates in the other direction from the first model", path);
        g_autofree char *checkpoint = nn_path_beside_model(path, "checkpoint.safetensors");
        g_autofree char *log = nn_path_beside_model(path, "unfinished.log");
        if (g_file_test(checkpoint, G_FILE_TEST_EXISTS) || g_file_test(log, G_FILE_TEST_EXISTS))
            nn_comparison_note(comparison, "The training of %s did not reach its end.", path);
        nn_comparison_add_run(comparison, translator, path);
    }
    return true;
}

static bool run(const cli_call *call, GError **error)
{
    if (!cli_complete_search(call, error) || !check_page(call, error))
        return false;
    cli_apply_threads();
    const int models = count_models(call);
    bool only_seeds = false, backwards = false;
    g_autoptr(GPtrArray) groups = cli_group_models(call->arguments, models, &only_seeds, error);
    g_autoptr(nn_corpus) test =
        groups ? read_test(call, models, groups->pdata[0], &backwards, error) : NULL;
    if (!test)
        return false;
    g_autoptr(nn_comparison) comparison = nn_comparison_new(test);
    if (only_seeds)
        nn_comparison_note(comparison, "These models have the same settings but for the seed, so "
                                       "their gaps show what luck alone can do.");
    for (guint i = 0; i < groups->len; i++)
        if (!score(comparison, groups->pdata[i], backwards, error))
            return false;
    return cli_report_comparison(call, comparison, page, error);
}

static const cli_option OPTIONS[] = {
    {"out", "PAGE.html", "Also write a page with curves, lengths and sentences", .text = &page},
    {"force", NULL, "Replace that file even if Gradus did not write it", .flag = &force},
    CLI_METRIC_OPTION,
    CLI_CORPUS_OPTIONS,
    CLI_THREADS_OPTION,
    {0},
};

const cli_command cli_compare_command = {
    .name = "compare",
    .arguments = "MODEL... CORPUS",
    .summary = "Score models on the same corpus, and say which is better",
    .details = "Models that differ only in their seed count as one variant, and so does a folder\n"
               "of such models. Every variant is held against the first.",
    .example = "gradus compare lstm-*.safetensors gru-*.safetensors builtin --out cells.html",
    .min_arguments = 2,
    .max_arguments = CLI_ANY_NUMBER,
    .takes_json = true,
    .takes_encoding = true,
    .options = OPTIONS,
    .more_options = cli_add_search_options,
    .run = run,
};
