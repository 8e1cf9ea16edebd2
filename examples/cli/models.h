/* What the subcommands that take a model share. */
#ifndef EXAMPLES_CLI_MODELS_H
#define EXAMPLES_CLI_MODELS_H

#include <stdio.h>
#include <string.h>

#include "examples/cli/flags.h"
#include "examples/cli/outputs.h"
#include "nn/store/model_file.h"
#include "nn/translator/translate.h"

/* The flag, and the variable that it sets. */
extern int cli_threads;

#define CLI_THREADS_OPTION                                                                  \
    {"threads", "N",        "Threads (default one for each core)", .integer = &cli_threads, \
     .min = 1,  .max = 1024}

void cli_apply_threads(void);

/* Applies --threads, and loads the model. */
nn_translator *cli_load_model(const char *path, GError **error);

/* What pictures call each of several models: its file name, or its path where names repeat.
 * Free the list with g_strfreev. */
char **cli_model_names(char *const paths[], int count);

/* Names the tokens that the model has never seen, if there are any. */
void cli_report_unknown(const char *where, char *const unknown[]);

/* Whether the path ends in that lowercase extension, in either case. */
bool cli_has_extension(const char *path, const char *extension);

/* Fails unless a sentence from the command line is UTF-8. */
bool cli_check_text(const char *sentence, GError **error);

/* A JSON array of `count` strings, and one of `rows` arrays of `columns` numbers. */
json_t *cli_json_strings(const char *const strings[], int count);
json_t *cli_json_matrix(const float *values, int rows, int columns);

#endif
