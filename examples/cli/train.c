/* gradus train */
#include "examples/cli/models.h"

#include <math.h>
#include <stdlib.h>

#include "examples/cli/corpora.h"
#include "examples/cli/launch.h"
#include "examples/cli/start.h"
#include "nn/store/safetensors.h"
#include "nn/train/checkpoint_file.h"
#include "nn/train/monitors/monitors.h"

static nn_settings settings;
static const char *out, *const *valid_paths, *valid_columns, *watched;
static int preset;
static json_t *resumed_settings; /* of a checkpoint from version 0.1, whose presets were others */
static bool force, resume, dry_run, log_gradients, profile;

static const cli_option options[] = {
    {"out", "MODEL", "Where to save the model", .text = &out, .required = true},
    {"valid", "FILE", "The validation corpus; twice for two files (default: split one off)",
     .texts = &valid_paths},
    {"preset", NULL, "Settings that the flags below override (default quick)", .choice = &preset,
     .choices = nn_preset_names},
    CLI_START_OPTIONS,
    CLI_CORPUS_OPTIONS,
    {"valid-columns", "SOURCE,TARGET", "The same for --valid (default: as in training)",
     .text = &valid_columns},
    {"force", NULL, "Replace MODEL if it exists", .flag = &force},
    {"resume", NULL, "Go on from MODEL's checkpoint; give the same corpus and flags",
     .flag = &resume},
    {"dry-run", NULL, "Only check the flags and corpus, and print the settings as JSON",
     .flag = &dry_run},
    {"watch", "SENTENCE", "Draw how its alignment forms, epoch by epoch", .text = &watched},
    {"log-gradients", NULL, "Log and plot gradient norms, update sizes and clipping",
     .flag = &log_gradients},
    {"profile", NULL, "Print where the time went, by op and by layer", .flag = &profile},
    CLI_THREADS_OPTION,
    {0},
};

/* For a corpus of that many pairs; 0 before it is read. */
static nn_settings preset_settings(int pairs)
{
    const char *name = nn_preset_names[preset];
    nn_settings chosen = pairs ? nn_preset_for(name, pairs) : nn_preset(name);
    chosen.precision = "auto";
    return chosen;
}

static void add_setting_options(GArray *more)
{
    settings = preset_settings(0);
    cli_add_setting_options(more, &settings);
}

static bool choose_settings(const cli_call *call, int pairs, GError **error)
{
    settings = preset_settings(pairs);
    if (!cli_start_settings(call, &settings, error) ||
        (resumed_settings && (!nn_settings_from_json(&settings, resumed_settings, error) ||
                              !cli_store_options(call, error))) ||
        !cli_complete_settings(call, &settings, error))
        return false;
    if (valid_paths && g_strv_length((char **)valid_paths) > 2)
        return nn_fail(error, NN_ERROR_USAGE,
                       "--valid takes one file of pairs, or two parallel files");
    if (valid_columns && !valid_paths)
        return nn_fail(error, NN_ERROR_USAGE, "--valid-columns needs --valid");
    return cli_check_text(watched, error);
}

static nn_checkpoints *checkpoints;

static void release_out(void)
{
    cli_catch_interruptions(NULL);
    g_clear_pointer(&checkpoints, nn_checkpoints_close);
}

/* Every file that training reads, then NULL. */
static char **list_inputs(const cli_call *call)
{
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    g_auto(GStrv) source_files = nn_subwords_files(settings.source_tokenizer);
    g_auto(GStrv) target_files = nn_subwords_files(settings.target_tokenizer);
    char **lists[] = {call->arguments, (char **)valid_paths, source_files, target_files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **path = lists[i]; path && *path; path++)
            g_strv_builder_add(inputs, *path);
    const char *starts[] = {cli_start.from, cli_start.config.path, cli_start.embeddings[NN_SOURCE],
                            cli_start.embeddings[NN_TARGET]};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (starts[i])
            g_strv_builder_add(inputs, starts[i]);
    return g_strv_builder_end(inputs);
}

static bool claim_out(const cli_call *call, GError **error)
{
    g_auto(GStrv) inputs = list_inputs(call);
    g_autofree char *list = g_strconcat("metrics.tsv curves.png checkpoint.safetensors",
                                        log_gradients ? " gradients.tsv gradients.png" : "",
                                        watched ? " watch.png watch.html" : "", NULL);
    g_auto(GStrv) beside = g_strsplit(list, " ", -1);
    if (!cli_check_not_input(out, (const char *const *)inputs, error) ||
        !cli_check_beside_model(out, (const char *const *)beside, (const char *const *)inputs,
                                error))
        return false;
    checkpoints = nn_checkpoints_open(out, resume, force, error);
    atexit(release_out); /* also when memory runs out */
    return checkpoints != NULL;
}

static nn_corpus *split_off_validation(nn_corpus *train)
{
    if (settings.text_rules > 1)
        return nn_corpus_split_validation(train, settings.seed);
    if (cli_corpus.reverse) /* version 0.1 split first, and reversed afterwards */
        nn_corpus_reverse(train);
    nn_corpus *valid = nn_corpus_split_by_first_rules(train, settings.seed);
    if (cli_corpus.reverse) {
        nn_corpus_reverse(train);
        nn_corpus_reverse(valid);
    }
    return valid;
}

static nn_corpus *validation_corpus(const cli_call *call, nn_corpus *train, GError **error)
{
    const char *const *paths = (const char *const *)call->arguments;
    bool builtin = call->count == 1 && g_str_equal(paths[0], "builtin");
    if (valid_paths || builtin)
        return cli_read_validation_corpus(valid_paths ? valid_paths : paths, call->encoding,
                                          valid_columns, train, error);
    nn_corpus *valid = split_off_validation(train);
    if (valid->count)
        cli_message(
            "validating on %d of the pairs, split off so that they share no %s with the rest",
            valid->count, nn_corpus_is_about_letters(train) ? "source" : "sentence");
    else
        cli_message("no pair can be spared, so the validation scores are of the training pairs");
    return valid;
}

static void show_example(const nn_translator *translator, const nn_corpus *corpus)
{
    const nn_pair *pair = &corpus->pairs[corpus->count / 2];
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        const nn_tokenizer *tokenizer = translator->tokenizer[side];
        g_auto(GStrv) tokens = nn_translator_tokenize(
            translator, side, side == NN_SOURCE ? pair->source : pair->target);
        g_autofree char *spaced = g_strjoinv(" ", tokens);
        cli_message("%s: %s%s tokens, as in: %.300s", side == NN_SOURCE ? "source" : "target",
                    nn_corpus_is_chinese(corpus, side) ? "Chinese, " : "", tokenizer->name, spaced);
    }
}

static bool print_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)listener;
    cli_print_json(json_pack("{si sI sf sf sf sf sf sf sf}", "epoch", progress->epoch, "steps",
                             (json_int_t)progress->step, "loss", progress->loss, "valid_loss",
                             progress->valid_loss, "valid_bleu", progress->valid_bleu, "valid_chrf",
                             progress->valid_chrf, "valid_exact", progress->valid_exact, "rate",
                             progress->rate, "tokens_per_second",
                             progress->tokens / progress->seconds));
    return cli_flush(error);
}

/* `progress` is NULL if there was nothing left to train. */
static void print_summary(const cli_call *call, const nn_translator *translator,
                          const nn_progress *progress)
{
    g_autofree char *shown = cli_printable(out);
    if (call->json)
        cli_print_json(json_pack("{si sf sf sf sI sf sf ss}", "best_epoch", translator->epoch,
                                 "valid_bleu", translator->valid_bleu, "valid_chrf",
                                 translator->valid_chrf, "valid_exact", translator->valid_exact,
                                 "parameters",
                                 (json_int_t)nn_parameters_size(&translator->model->parameters),
                                 "seconds", progress ? progress->seconds : 0.0, "tokens_per_second",
                                 progress ? progress->tokens / progress->seconds : 0.0, "precision",
                                 translator->settings.precision));
    else if (translator->valid_chrf == 0) /* version 0.1 did not measure it */
        printf("%s: validation BLEU %.2f, from epoch %d\n", shown, translator->valid_bleu,
               translator->epoch);
    else
        printf("%s: validation BLEU %.2f, chrF %.2f, exact matches %.1f%%, from epoch %d\n", shown,
               translator->valid_bleu, translator->valid_chrf, 100 * translator->valid_exact,
               translator->epoch);
}

static void stop_explaining_crashes(nn_listener *self, const nn_progress *progress)
{
    (void)progress;
    cli_explain_crashes(false);
    self->after_update = NULL;
}

/* The list ends with NULL. Sets `error` if the sentence to watch is refused. */
static GPtrArray *choose_listeners(const cli_call *call, const nn_trainer *trainer, GError **error)
{
    GPtrArray *listeners = g_ptr_array_new_with_free_func((GDestroyNotify)nn_listener_free);
    g_ptr_array_add(listeners, g_memdup2(&(nn_listener){.after_update = stop_explaining_crashes},
                                         sizeof(nn_listener)));
    g_ptr_array_add(listeners, nn_progress_printer_new());
    g_ptr_array_add(listeners, nn_metrics_log_new(out));
    if (log_gradients)
        g_ptr_array_add(listeners, nn_gradient_log_new(out));
    if (watched)
        g_ptr_array_add(listeners, nn_watcher_new(trainer->progress.translator, out, watched,
                                                  trainer->train, error));
    if (profile)
        g_ptr_array_add(listeners, nn_profiler_new());
    if (call->json)
        g_ptr_array_add(listeners,
                        g_memdup2(&(nn_listener){.after_epoch = print_epoch}, sizeof(nn_listener)));
    g_ptr_array_add(listeners, NULL);
    return listeners;
}

static bool train_and_report(const cli_call *call, nn_trainer *trainer, const nn_team *team,
                             GError **error)
{
    const nn_translator *translator = trainer->progress.translator;
    show_example(translator, trainer->train);
    g_autoptr(GPtrArray) listeners = choose_listeners(call, trainer, error);
    if (*error || !nn_checkpoints_attach(checkpoints, trainer, error))
        return false;
    if (resume && trainer->progress.step == 0)
        cli_message("no step was saved, so training starts from the beginning");
    if (team)
        cli_message("%d ranks share each batch", team->size);
    trainer->listeners = (nn_listener **)listeners->pdata;
    bool well = team ? nn_team_lead(team, trainer, error) : nn_trainer_run(trainer, error);

    /* A training that diverged would only diverge again. */
    if (well || g_error_matches(*error, NN_ERROR, NN_ERROR_DATA))
        nn_checkpoints_remove(checkpoints);
    if (well)
        print_summary(call, translator, &trainer->progress);
    return well;
}

/* A job script passes --resume every time. Flags that ask for another training are a mistake. */
static bool report_finished(const cli_call *call, GError **error)
{
    g_autoptr(nn_translator) translator = nn_translator_load(out, error);
    if (!translator)
        return false;
    g_autoptr(json_t) asked = nn_settings_to_json(&settings);
    g_autoptr(json_t) trained = nn_settings_to_json(&translator->settings);
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const json_t *now = json_object_get(asked, setting->name);
        const json_t *then = json_object_get(trained, setting->name);
        /* Training itself settles these, so they may differ from what was asked. */
        bool settled =
            setting->type == NN_NAME_OR_FILE || json_is_boolean(now) ||
            g_strv_contains((const char *[]){"precision", "length-ratio", NULL}, setting->name);
        double difference = fabs(json_number_value(now) - json_number_value(then));
        bool same = json_is_number(now) ? difference <= 1e-12 * json_number_value(now)
                                        : json_equal(now, then);
        if (cli_given(call, setting->name) && !settled && !same)
            return nn_fail(error, NN_ERROR_FILE,
                           "%s exists, and its training has ended with another --%s: choose "
                           "another --out, or add --force",
                           out, setting->name);
    }
    /* A kill just after the last save leaves the lock's file. Closing these removes it. */
    g_autoptr(nn_checkpoints) ended = nn_checkpoints_open(out, false, true, NULL);
    cli_message("%s: its training has ended, so there is nothing to resume", out);
    print_summary(call, translator, NULL);
    return true;
}

/* What --resume finds: an ended training, or the settings of version 0.1. Only rank 0 need see the
 * files, so it tells the others. */
static bool look_back(const nn_team *team)
{
    struct {
        bool finished;
        char settings[8192];
    } found = {0};
    if (resume && (!team || team->rank == 0)) {
        g_autofree char *path = nn_path_beside_model(out, "checkpoint.safetensors");
        g_autoptr(json_t) stored = nn_checkpoint_settings(path);
        if (stored && json_integer_value(json_object_get(stored, "text-rules")) < 2)
            json_dumpb(stored, found.settings, sizeof found.settings - 1, JSON_COMPACT);
        found.finished = !force && g_file_test(out, G_FILE_TEST_IS_REGULAR) &&
                         !g_file_test(path, G_FILE_TEST_EXISTS);
    }
    if (team)
        team->broadcast(&found, 1, sizeof found);
    resumed_settings = json_loads(found.settings, 0, NULL);
    return found.finished;
}

static bool run(const cli_call *call, GError **error)
{
    const nn_team *team = NULL;
    if (!cli_start_open(call, error) || !choose_settings(call, 0, error) ||
        !cli_join_team(&team, error))
        return false;
    bool leads = !team || team->rank == 0;
    if (look_back(team)) {
        if (team)
            team->leave();
        return !leads || report_finished(call, error);
    }
    if (!choose_settings(call, 0, error) || (leads && !dry_run && !claim_out(call, error)))
        return false;
    cli_apply_threads();
    cli_corpus.first_rules = settings.text_rules == 1;
    g_autoptr(nn_corpus) train = cli_start_corpus(call, error);
    g_autoptr(nn_corpus) valid = train ? validation_corpus(call, train, error) : NULL;
    if (!valid || !choose_settings(call, train->count, error))
        return false;
    cli_explain_crashes(leads);
    g_autoptr(nn_translator) translator =
        cli_start_translator(train, valid, valid_paths, settings, error);
    if (!translator)
        return false;
    g_autoptr(nn_trainer) trainer =
        nn_trainer_new(translator, train, valid->count ? valid : train, out, error);
    if (!trainer)
        return false;
    if (dry_run) {
        cli_print_json(json_pack("{so sI sI}", "settings",
                                 nn_settings_to_json(&translator->settings), "parameters",
                                 (json_int_t)nn_parameters_size(&translator->model->parameters),
                                 "steps", (json_int_t)trainer->progress.steps));
        if (team)
            team->leave();
        return true;
    }

    cli_catch_interruptions(checkpoints);
    bool well =
        leads ? train_and_report(call, trainer, team, error) : nn_team_follow(team, trainer, error);
    if (g_error_matches(*error, G_FILE_ERROR, G_FILE_ERROR_INTR)) {
        cli_message("%s", (*error)->message);
        release_out();
        cli_end_by_caught_signal();
    }
    return well;
}

const cli_command cli_train_command = {
    .name = "train",
    .arguments = "CORPUS --out MODEL",
    .summary = "Train a model",
    .details = "CORPUS is one file of pairs, two line-parallel files, or builtin.\n"
               "MODEL always holds the epoch with the best validation score so far.\n"
               "A metrics log and curves of the loss and scores are written beside it.\n"
               "Ctrl-C saves a checkpoint, and --resume goes on from it.",
    .example = "gradus train builtin --out model.safetensors --epochs 2",
    .min_arguments = 1,
    .max_arguments = 2,
    .takes_json = true,
    .takes_encoding = true,
    .more_options = add_setting_options,
    .options = options,
    .run = run,
};
