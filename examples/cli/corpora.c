#include "examples/cli/corpora.h"

#include "nn/text/normalize.h"
#include "nn/translator/evaluate.h"

cli_corpus_flags cli_corpus;

static nn_corpus *read(const char *const paths[], nn_builtin_part plain_builtin,
                       cli_corpus_flags flags, nn_read_options options, GError **error)
{
    static const char *const separators[] = {"tab", "comma", "semicolon", "\\t", "\t", ",", ";"};
    for (size_t i = 0; flags.separator && i < G_N_ELEMENTS(separators); i++)
        if (g_str_equal(flags.separator, separators[i]))
            options.separator = "\t,;\t\t,;"[i];
    options.columns = flags.columns;
    options.header = flags.header      ? NN_HEADER_PRESENT
                     : flags.no_header ? NN_HEADER_ABSENT
                                       : NN_HEADER_AUTO;
    int count = g_strv_length((char **)paths);
    bool builtin = count == 1 && nn_is_builtin_name(paths[0]);
    const char *mistake =
        count > 2 ? "a corpus is one file of pairs, two line-parallel files, or builtin"
        : flags.separator && !options.separator ? "--separator takes tab, comma or semicolon"
        : flags.header && flags.no_header       ? "give --header or --no-header, not both"
        : builtin && flags.columns              ? "builtin has no columns to choose; try --reverse"
                                                : NULL;
    if (mistake) {
        nn_fail(error, NN_ERROR_USAGE, "%s", mistake);
        return NULL;
    }
    if (!builtin)
        return nn_corpus_read_with(paths, count, options, error);
    nn_corpus *corpus = nn_builtin_named(paths[0], plain_builtin, error);
    if (corpus)
        nn_corpus_orient(corpus, options.like);
    return corpus;
}

static nn_corpus *turn_and_report(nn_corpus *corpus, const char *const paths[], bool reverse)
{
    if (corpus && reverse) {
        nn_corpus_reverse(corpus);
        corpus->layout.cause = NN_BY_FLAG;
    }
    if (!corpus)
        return NULL;
    if (!paths[1] && nn_is_builtin_name(paths[0])) {
        cli_message("%s: %s", corpus->name,
                    corpus->layout.column[NN_SOURCE] == 1 ? "from Chinese to English"
                                                          : "from English to Chinese");
        return corpus;
    }
    char *reports[] = {nn_corpus_describe_direction(corpus), nn_corpus_describe_skipped(corpus),
                       nn_corpus_describe_markup(corpus)};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        if (reports[i])
            cli_message("%s: %s", corpus->name, reports[i]);
        g_free(reports[i]);
    }
    return corpus;
}

static bool seemed_chinese(const nn_corpus *corpus, nn_side side)
{
    g_autofree const char **sample = nn_corpus_sample(corpus, side);
    int balance = 0;
    for (const char **sentence = sample; *sentence; sentence++)
        balance += nn_is_chinese(*sentence) ? 1 : -1;
    return balance > 0;
}

/* Version 0.1 put Chinese first whatever the header said, and took much Japanese for Chinese. */
static void orient_by_first_rules(nn_corpus *corpus)
{
    int chinese = seemed_chinese(corpus, NN_SOURCE) - seemed_chinese(corpus, NN_TARGET);
    const int *column = corpus->layout.column;
    if (chinese ? chinese < 0 : column[NN_SOURCE] > column[NN_TARGET]) {
        nn_corpus_reverse(corpus);
        corpus->layout.cause = NN_BY_TRAINING;
    }
}

nn_corpus *cli_read_training_corpus(const char *const paths[], const char *encoding, GError **error)
{
    nn_corpus *corpus =
        read(paths, NN_BUILTIN_TRAIN, cli_corpus, (nn_read_options){.encoding = encoding}, error);
    if (corpus && cli_corpus.first_rules)
        orient_by_first_rules(corpus);
    return turn_and_report(corpus, paths, cli_corpus.reverse);
}

nn_corpus *cli_read_validation_corpus(const char *const paths[], const char *encoding,
                                      const char *columns, const nn_corpus *training,
                                      GError **error)
{
    nn_layout like = nn_corpus_layout(training);
    cli_corpus_flags flags = cli_corpus;
    flags.columns = columns;
    flags.separator = paths[1] ? NULL : flags.separator;
    g_autoptr(GError) problem = NULL;
    nn_corpus *corpus = read(paths, NN_BUILTIN_VALID, flags,
                             (nn_read_options){.encoding = encoding, .like = &like}, &problem);
    if (problem) {
        g_autoptr(GString) message = g_string_new(problem->message);
        g_string_replace(message, "--columns ", "--valid-columns ", 0);
        nn_fail(error, problem->code, "%s", message->str);
    }
    return turn_and_report(corpus, paths, false);
}

static nn_corpus *read_for_model(const char *const paths[], nn_builtin_part plain_builtin,
                                 const char *encoding, const nn_translator *translator,
                                 GError **error)
{
    const nn_origin *origin = translator->origin;
    nn_read_options options = {.encoding = encoding, .like = origin ? &origin->layout : NULL};
    nn_corpus *corpus = read(paths, plain_builtin, cli_corpus, options, error);
    /* A model of version 0.1 does not remember its order, but its vocabularies may show it. */
    if (corpus && !origin && !cli_corpus.columns && nn_corpus_is_backwards(corpus, translator)) {
        nn_corpus_reverse(corpus);
        corpus->layout.cause = NN_BY_WORDS;
    }
    return turn_and_report(corpus, paths, cli_corpus.reverse);
}

nn_corpus *cli_read_test_corpus(const char *const paths[], const char *encoding,
                                const nn_translator *translator, GError **error)
{
    return read_for_model(paths, NN_BUILTIN_TEST, encoding, translator, error);
}

nn_corpus *cli_read_corpus_to_go_on(const char *const paths[], const char *encoding,
                                    const nn_translator *parent, GError **error)
{
    return read_for_model(paths, NN_BUILTIN_TRAIN, encoding, parent, error);
}

static bool fits(const nn_translator *translator, nn_side side, const char *text)
{
    g_auto(GStrv) tokens = nn_translator_tokenize(translator, side, text);
    return g_strv_length(tokens) <= NN_MAX_SENTENCE_TOKENS;
}

bool cli_check_held_out(const nn_corpus *corpus, const nn_translator *translator, int *seen,
                        GError **error)
{
    const nn_pair *pair = corpus->pairs, *end = pair + corpus->count;
    while (pair < end && !(fits(translator, NN_SOURCE, pair->source) &&
                           fits(translator, NN_TARGET, pair->target)))
        pair++;
    if (pair == end)
        return nn_fail(error, NN_ERROR_DATA,
                       "%s: nothing to score, since every pair is past the limit of %d tokens "
                       "(first at line %d)",
                       corpus->name, NN_MAX_SENTENCE_TOKENS, corpus->pairs[0].line);
    if (nn_corpus_is_backwards(corpus, translator))
        cli_message("%s: this seems to be the wrong way round, since the model knows the other "
                    "side's words far better. evaluate has --reverse, and train --valid-columns",
                    corpus->name);
    nn_skipped known = translator->origin ? nn_origin_count_seen(translator->origin, corpus)
                                          : (nn_skipped){.count = -1};
    if (known.count > 0)
        cli_message("%s: %d of %d pairs %s also in training (first at line %d), so the scores "
                    "partly measure memory",
                    corpus->name, known.count, corpus->count, known.count == 1 ? "is" : "are",
                    known.first_line);
    *seen = known.count;
    return true;
}
