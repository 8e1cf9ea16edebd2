/* From the command line of `gradus experiment` to its variants, each a list of flags. */
#ifndef EXAMPLES_CLI_EXPERIMENT_VARIANTS_H
#define EXAMPLES_CLI_EXPERIMENT_VARIANTS_H

#include "examples/cli/cli.h"
#include "nn/models/search.h"

enum { CLI_MOST_VARIANTS = 64 };

/* Its strings last as long as the command. */
typedef struct {
    const char *name, *value; /* "cell" and "gru"; a switch has no value */
    const char *word;         /* for a command line: "--cell=gru", "--no-tie" */
    const char *label;        /* "cell=gru", "tie=off"; NULL if all variants were given it */
    bool of_search;           /* and not of training */
} cli_flag;

typedef struct {
    GArray *flags; /* of cli_flag */
    /* cli_plan_variants sets the rest. */
    char *name;
    char *folder; /* of its models. Variants that differ only in their search share one. */
    nn_search_settings search;
    json_t *training; /* all that decides its models, by the flags' names */
    int first_seed;
    double work; /* of one training, beside that of another variant */
    bool failed;
} cli_variant;

/* Appends the options of `train` and of the search, but for those that `own` has too. */
void cli_add_variable_options(GArray *options, const cli_option own[]);

/* Every combination of the values of each --vary, first unchanged and then with each --change. The
 * lists end with NULL, or are NULL. */
GPtrArray *cli_variants_new(const cli_call *call, const char *const varied[],
                            const char *const changes[], GError **error);

/* Has `train` check each variant before any is trained. A flag that has no effect on some variants,
 * such as a setting of one cell, is left out of those. Variants that are then equal become one. */
bool cli_plan_variants(GPtrArray *variants, const char *folder, GError **error);

/* The command line that trains a variant on the corpus in `folder`. Add to it, and end it. */
GStrvBuilder *cli_training_line(const cli_variant *variant, const char *folder);

/* The running program's own file. */
const char *cli_own_program(void);

#endif
