#include "examples/cli/start.h"

#include "examples/cli/corpora.h"
#include "examples/cli/models.h"
#include "nn/train/record.h"
#include "nn/translator/evaluate.h"
#include "nn/translator/inherit.h"
#include "nn/translator/word_weights.h"

cli_start_flags cli_start;

/* They last until the translator is made. */
static nn_translator *parent;
static nn_vectors *vectors[2];
static json_t *record;

static bool open_parent(GError **error)
{
    parent = cli_load_model(cli_start.from, error);
    g_autoptr(GMappedFile) file = parent ? g_mapped_file_new(cli_start.from, FALSE, error) : NULL;
    if (!file)
        return false;
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    nn_record_input(record, "from", (const char *[]){cli_start.from, NULL}, checksum);
    return true;
}

bool cli_start_open(const cli_call *call, GError **error)
{
    record = json_object();
    nn_record_input(record, "corpus", (const char *const *)call->arguments, ""); /* not read yet */
    if (cli_start.config.path && !cli_config_read(&cli_start.config, error))
        return false;
    cli_config_repeat_flags(&cli_start.config, call, record);
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
        if (cli_start.embeddings[side] &&
            !(vectors[side] = nn_vectors_open(cli_start.embeddings[side], error)))
            return false;
    return !cli_start.from || open_parent(error);
}

bool cli_start_settings(const cli_call *call, nn_settings *settings, GError **error)
{
    const cli_config *config = &cli_start.config;
    if (parent)
        *settings = nn_settings_to_go_on(parent, *settings);
    else if (vectors[NN_SOURCE] || vectors[NN_TARGET])
        settings->embed = MAX(vectors[NN_SOURCE] ? vectors[NN_SOURCE]->width : 0,
                              vectors[NN_TARGET] ? vectors[NN_TARGET]->width : 0);
    if ((config->path && !cli_config_apply(config, settings, error)) ||
        !cli_store_options(call, error))
        return false;
    bool configured = json_object_get(config->settings, "min-count") && !cli_given(call, "copy");
    if (settings->copy && !cli_given(call, "min-count") && !configured)
        settings->min_count = MAX(settings->min_count, 2); /* it is learned from unknown words */
    return true;
}

nn_corpus *cli_start_corpus(const cli_call *call, GError **error)
{
    const char *const *paths = (const char *const *)call->arguments;
    const bool told = cli_corpus.reverse || cli_corpus.columns;
    g_autoptr(nn_corpus) corpus =
        parent && !told ? cli_read_corpus_to_go_on(paths, call->encoding, parent, error)
                        : cli_read_training_corpus(paths, call->encoding, error);
    if (!corpus)
        return NULL;
    if (parent && corpus->layout.cause == NN_BY_TRAINING &&
        nn_corpus_is_backwards(corpus, parent)) {
        const int *column = corpus->layout.column;
        g_autofree char *flag = g_strdup_printf("add --columns %d,%d", column[1], column[0]);
        nn_fail(error, NN_ERROR_DATA,
                "%s seems to be the wrong way round for %s, which knows the other side's words far "
                "better. To turn it, %s",
                corpus->name, cli_start.from, corpus->layout.two_files ? "swap the files" : flag);
        return NULL;
    }
    nn_record_corpus(record, "corpus", paths, corpus);
    return g_steal_pointer(&corpus);
}

static void report_inheritance(const nn_translator *translator)
{
    int new_words[2] = {0};
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
        for (int id = NN_SPECIAL_TOKENS; id < nn_vocab_size(translator->vocab[side]); id++)
            new_words[side] += nn_vocab_id(parent->vocab[side],
                                           nn_vocab_token(translator->vocab[side], id)) == NN_UNK;
    cli_message("going on from %s, with %d new source and %d new target tokens", cli_start.from,
                new_words[NN_SOURCE], new_words[NN_TARGET]);
    const nn_parameters *parameters = &translator->model->parameters;
    for (int i = 0; i < parameters->count; i++)
        if (!nn_parameters_find(&parent->model->parameters, parameters->tensors[i]->name))
            cli_message("%s is new, and starts untrained", parameters->tensors[i]->name);
}

static bool load_embeddings(const nn_translator *translator, nn_side side, GError **error)
{
    const nn_vocab *keep = parent ? parent->vocab[side] : NULL;
    const int count = nn_load_embeddings(translator, side, vectors[side], keep, error);
    if (count < 0)
        return false;
    cli_message("%s: vectors of %d numbers for %d of the %s's %d tokens%s", vectors[side]->name,
                vectors[side]->width, count, side == NN_SOURCE ? "source" : "target",
                nn_vocab_size(translator->vocab[side]) - NN_SPECIAL_TOKENS,
                parent ? "; those that the model knows keep theirs" : "");
    nn_record_input(record, side == NN_SOURCE ? "source_embeddings" : "target_embeddings",
                    (const char *[]){cli_start.embeddings[side], NULL}, vectors[side]->checksum);
    return true;
}

/* A path holds the parameter of that name and all below it. In it, * stands for any text. */
static bool freeze_path(const nn_parameters *parameters, const char *path, GError **error)
{
    g_autofree char *below = g_strconcat(path, g_str_has_suffix(path, "/") ? "*" : "/*", NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    size_t held = 0;
    for (int i = 0; i < parameters->count; i++) {
        ag_tensor *parameter = parameters->tensors[i];
        g_string_append_printf(names, " %s", parameter->name);
        if (g_pattern_match_simple(path, parameter->name) ||
            g_pattern_match_simple(below, parameter->name)) {
            ag_freeze(parameter, true);
            held += ag_count(parameter);
        }
    }
    if (held)
        cli_message("holding %s still: %zu parameters", path, held);
    return held || nn_fail(error, NN_ERROR_USAGE,
                           "--freeze %s is no layer of this model, whose parameters are:%s", path,
                           names->str);
}

static bool freeze(const nn_translator *translator, GError **error)
{
    const char *recorded = json_string_value(json_object_get(cli_start.config.record, "freeze"));
    g_autofree char *typed = cli_start.freeze ? g_strjoinv(",", (char **)cli_start.freeze) : NULL;
    g_autofree char *list = g_utf8_make_valid(typed ? typed : recorded ? recorded : "", -1);
    g_auto(GStrv) paths = g_strsplit(list, ",", -1);
    for (char **path = paths; *path; path++)
        if (!freeze_path(&translator->model->parameters, g_strstrip(*path), error))
            return false;
    if (*list)
        json_object_set_new(record, "freeze", json_string(list));
    return true;
}

/* In a model's settings, a tokenizer's file has become the name of its kind. */
static void record_tokenizer(const nn_translator *translator, nn_side side, const char *typed)
{
    if (!translator->subwords[side] || g_str_equal(typed, "auto") ||
        g_strv_contains(nn_subword_kind_names, typed))
        return;
    g_autofree char *json = nn_subwords_json(translator->subwords[side]);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, json, -1);
    nn_record_input(record, side == NN_SOURCE ? "source_tokenizer" : "target_tokenizer",
                    (const char *[]){typed, NULL}, checksum);
}

nn_translator *cli_start_translator(const nn_corpus *train, const nn_corpus *valid,
                                    const char *const valid_paths[], nn_settings settings,
                                    GError **error)
{
    g_autoptr(nn_translator) translator =
        parent ? nn_translator_new_from(parent, train, settings, error)
               : nn_translator_new(train, settings, error);
    if (!translator && parent)
        g_prefix_error(error, "cannot go on from %s: ", cli_start.from);
    if (!translator)
        return NULL;
    if (parent)
        report_inheritance(translator);
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        if (vectors[side] && !load_embeddings(translator, side, error))
            return NULL;
        g_clear_pointer(&vectors[side], nn_vectors_free);
    }
    int seen = 0;
    if (!freeze(translator, error) || ((valid_paths || (parent && valid->count)) &&
                                       !cli_check_held_out(valid, translator, &seen, error)))
        return NULL;
    g_clear_pointer(&parent, nn_translator_free);

    record_tokenizer(translator, NN_SOURCE, settings.source_tokenizer);
    record_tokenizer(translator, NN_TARGET, settings.target_tokenizer);
    if (valid_paths)
        nn_record_corpus(record, "valid", valid_paths, valid);
    cli_config_compare(&cli_start.config, record);
    translator->record = g_steal_pointer(&record);
    return g_steal_pointer(&translator);
}
