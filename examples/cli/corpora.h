/* Reading the CORPUS of a command line, and saying how it was read. */
#ifndef EXAMPLES_CLI_CORPORA_H
#define EXAMPLES_CLI_CORPORA_H

#include "examples/cli/cli.h"
#include "nn/translator/translator.h"

typedef struct {
    const char *columns, *separator;
    bool reverse, header, no_header;
    bool first_rules; /* no flag: a checkpoint of version 0.1 needs the direction that it had */
} cli_corpus_flags;

extern cli_corpus_flags cli_corpus;

/* clang-format off */
#define CLI_CORPUS_OPTIONS                                                                        \
    {"columns", "SOURCE,TARGET", "The corpus's two columns, by number or name: 3,2 or zh,en",     \
     .text = &cli_corpus.columns},                                                                \
    {"reverse", NULL, "Swap source and target", .flag = &cli_corpus.reverse},                     \
    {"header", NULL, "The first row is a header", .flag = &cli_corpus.header},                    \
    {"no-header", NULL, "The first row is a pair", .flag = &cli_corpus.no_header},                \
    {"separator", "tab|comma|semicolon", "What divides the columns (default: what the file shows)", \
     .text = &cli_corpus.separator}
/* clang-format on */

/* Each reads one file of pairs, two line-parallel files, or builtin, from `paths`, which end with
 * NULL. Each reports the columns and direction that it took, and the lines that it skipped. */

/* By the flags above. */
nn_corpus *cli_read_training_corpus(const char *const paths[], const char *encoding,
                                    GError **error);

/* As `training` was read, unless `columns` says otherwise. */
nn_corpus *cli_read_validation_corpus(const char *const paths[], const char *encoding,
                                      const char *columns, const nn_corpus *training,
                                      GError **error);

/* As the model's training corpus was read, and then by the flags above. */
nn_corpus *cli_read_test_corpus(const char *const paths[], const char *encoding,
                                const nn_translator *translator, GError **error);

/* The same, for training that goes on from that model. */
nn_corpus *cli_read_corpus_to_go_on(const char *const paths[], const char *encoding,
                                    const nn_translator *parent, GError **error);

/* Before a model is scored on `corpus`: fails if no pair is short enough, and says if the corpus
 * seems to be backwards. `seen` gets how many of its pairs training saw, or -1 if the model does
 * not remember; they are reported too. */
bool cli_check_held_out(const nn_corpus *corpus, const nn_translator *translator, int *seen,
                        GError **error);

#endif
