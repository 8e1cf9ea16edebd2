/* gradus experiment */
#include <stdlib.h>

#include "examples/cli/corpora.h"
#include "examples/cli/experiment/folder.h"
#include "examples/cli/experiment/report.h"
#include "examples/cli/experiment/trainings.h"
#include "examples/cli/launch.h"
#include "examples/cli/models.h"
#include "nn/compare/statistics.h"

enum { SPLIT_SEED = 1 }; /* whatever --seed says, so that experiments on one corpus share a test */

static const char *out, *const *varied, *const *changes, *const *valid_paths, *const *test_paths;
static const char *valid_columns;
static int seeds = 3;
static bool rebuilt, force, resume;

static const cli_option options[] = {
    {"out", "DIR", "The folder for the models and the page", .text = &out, .required = true},
    {"vary", "NAME=A,B...", "Try each value of a flag; repeat it for every combination",
     .texts = &varied},
    {"change", "\"NAME=A NAME=B...\"", "A variant to hold against the unchanged one; repeat it",
     .texts = &changes},
    {"seeds", "N", "Trainings of each variant, from --seed upwards (default 3)", .integer = &seeds,
     .min = 1, .max = NN_MOST_SEEDS},
    CLI_METRIC_OPTION,
    {"test", "FILE", "The pairs to score on; twice for two files (default: split some off)",
     .texts = &test_paths},
    {"valid", "FILE", "The pairs that choose the best epoch; likewise", .texts = &valid_paths},
    CLI_CORPUS_OPTIONS,
    {"valid-columns", "SOURCE,TARGET", "The same for --valid and --test (default: as in training)",
     .text = &valid_columns},
    {"rebuilt", NULL, "Keep DIR's models although gradus has been rebuilt", .flag = &rebuilt},
    {"force", NULL, "Replace DIR's page even if you have edited it", .flag = &force},
    {"resume", NULL, "Go on where it stopped, as it always does", .flag = &resume},
    {"threads", "N", "Cores for all trainings together (default all)", .integer = &cli_threads,
     .min = 1, .max = 1024},
    {0},
};

static void add_options(GArray *more)
{
    cli_add_variable_options(more, options);
}

/* ---- The three parts of the corpus ---- */

typedef struct {
    nn_corpus *part[CLI_PARTS];
} corpora;

static void clear_corpora(corpora *all)
{
    for (cli_part part = 0; part < CLI_PARTS; part++)
        g_clear_pointer(&all->part[part], nn_corpus_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(corpora, clear_corpora)

static nn_corpus *hold_out(const cli_call *call, nn_corpus *train, cli_part part, GError **error)
{
    const char *const *paths = part == CLI_TEST ? test_paths : valid_paths;
    const char *flag = part == CLI_TEST ? "test" : "valid";
    const bool plain_builtin = paths
                                   ? !paths[1] && g_str_equal(paths[0], "builtin")
                                   : call->count == 1 && g_str_equal(call->arguments[0], "builtin");
    g_autofree char *builtin = g_strconcat("builtin:", flag, NULL);
    if (paths || plain_builtin)
        return cli_read_validation_corpus(plain_builtin ? (const char *[]){builtin, NULL} : paths,
                                          call->encoding, valid_columns, train, error);
    g_autoptr(nn_corpus) split = nn_corpus_split_validation(train, SPLIT_SEED);
    if (split->count == 0) {
        nn_fail(error, NN_ERROR_DATA, "%s: no pair can be spared for --%s, so give that a file",
                train->name, flag);
        return NULL;
    }
    cli_message("%d pairs are split off for --%s, the same for every variant and seed",
                split->count, flag);
    return g_steal_pointer(&split);
}

static bool read_corpora(const cli_call *call, corpora *all, GError **error)
{
    if (valid_columns && !valid_paths && !test_paths)
        return nn_fail(error, NN_ERROR_USAGE, "--valid-columns needs --valid or --test");
    nn_corpus *train = all->part[CLI_TRAIN] =
        cli_read_training_corpus((const char *const *)call->arguments, call->encoding, error);
    return train && (all->part[CLI_TEST] = hold_out(call, train, CLI_TEST, error)) &&
           (all->part[CLI_VALID] = hold_out(call, train, CLI_VALID, error));
}

/* ---- Before and after training ---- */

/* --vary seed=1,101 holds a setting against itself, which is only fair with other seeds. */
static bool check_seeds(const GPtrArray *variants, GError **error)
{
    for (guint i = 0; i < variants->len * variants->len; i++) {
        const cli_variant *a = variants->pdata[i / variants->len],
                          *b = variants->pdata[i % variants->len];
        if (a->first_seed > G_MAXINT - (seeds - 1))
            return nn_fail(error, NN_ERROR_USAGE, "--seed leaves no room for %d seeds", seeds);
        if (a->first_seed < b->first_seed && b->first_seed - a->first_seed < seeds)
            return nn_fail(error, NN_ERROR_USAGE,
                           "%s and %s would share seeds, since each takes %d in a row: see --seeds",
                           a->name, b->name, seeds);
    }
    return true;
}

static void note_shared_pairs(nn_comparison *comparison, const corpora *all)
{
    nn_origin *valid = nn_origin_new(all->part[CLI_VALID]);
    const int shared = nn_origin_count_seen(valid, all->part[CLI_TEST]).count;
    nn_origin_free(valid);
    if (shared)
        nn_comparison_note(comparison,
                           "%d of the %d test pairs also chose each model's best epoch, which "
                           "flatters the scores a little.",
                           shared, all->part[CLI_TEST]->count);
}

/* A variant is left out whole if one seed failed: its other seeds are only the lucky ones. */
static bool score(nn_comparison *comparison, const cli_variant *variant, const char *folder,
                  GError **error)
{
    if (variant->failed) {
        nn_comparison_note(comparison, "%s is left out, because a training failed.", variant->name);
        return true;
    }
    nn_comparison_add_variant(comparison, variant->name, variant->search);
    for (int seed = 0; seed < seeds; seed++) {
        g_autofree char *path = cli_model_path(folder, variant, seed);
        g_autoptr(nn_translator) translator = nn_translator_load(path, error);
        if (!translator)
            return false;
        nn_comparison_add_run(comparison, translator, path);
    }
    return true;
}

static bool conduct(const cli_call *call, GPtrArray *variants, const corpora *all, GError **error)
{
    g_autoptr(cli_folder) folder = cli_folder_open(out, all->part, error);
    if (!folder || !cli_plan_variants(variants, folder->path, error) ||
        !check_seeds(variants, error))
        return false;
    const int cores = ag_get_threads();
    int threads = cli_threads_for_each(variants, seeds, cores);
    g_autofree char *page = g_build_filename(folder->path, "index.html", NULL);
    if (!cli_check_output(page, (const char *const *)call->arguments, force, error) ||
        !cli_folder_record(folder, variants, rebuilt, &threads, error))
        return false;
    threads = MIN(threads, cores);
    cli_message("training on %d pairs: variants %u, seeds %d, threads %d each, %d at once",
                all->part[CLI_TRAIN]->count, variants->len, seeds, threads, cores / threads);
    if (!cli_train_variants(variants, seeds, folder->path, threads, cores, error))
        return false;

    cli_message("translating the test sentences");
    g_autoptr(nn_comparison) comparison = nn_comparison_new(all->part[CLI_TEST]);
    note_shared_pairs(comparison, all);
    for (guint i = 0; i < variants->len; i++)
        if (!score(comparison, variants->pdata[i], folder->path, error))
            return false;
    if (comparison->count > 0 && !cli_report_comparison(call, comparison, page, error))
        return false;
    return comparison->count == (int)variants->len ||
           nn_fail(error, NN_ERROR_DATA, "%d of %u variants failed to train",
                   (int)variants->len - comparison->count, variants->len);
}

static bool run(const cli_call *call, GError **error)
{
    cli_apply_threads();
    g_autoptr(GPtrArray) variants = cli_variants_new(call, varied, changes, error);
    g_auto(corpora) all = {0};
    if (variants && read_corpora(call, &all, error) && conduct(call, variants, &all, error))
        return true;
    if (g_error_matches(*error, G_FILE_ERROR, G_FILE_ERROR_INTR)) {
        cli_message("%s", (*error)->message);
        cli_end_by_caught_signal();
    }
    return false;
}

const cli_command cli_experiment_command = {
    .name = "experiment",
    .arguments = "CORPUS --vary NAME=A,B --out DIR",
    .summary = "Train variants with several seeds each, and say which is better",
    .details = "NAME is any flag of training or of the search below. A switch takes on and off.\n"
               "Every variant is held against the first, on test pairs that no training sees.\n"
               "DIR gets the models and a page, index.html. Run the same command again to go on\n"
               "after a stop, or with more seeds or values to add them.",
    .example = "gradus experiment builtin --vary cell=lstm,gru --epochs 2 --out cells",
    .min_arguments = 1,
    .max_arguments = 2,
    .takes_json = true,
    .takes_encoding = true,
    .options = options,
    .more_options = add_options,
    .run = run,
};
