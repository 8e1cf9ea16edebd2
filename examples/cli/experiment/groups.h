/* Which of the models given to `gradus compare` are seeds of one variant. */
#ifndef EXAMPLES_CLI_EXPERIMENT_GROUPS_H
#define EXAMPLES_CLI_EXPERIMENT_GROUPS_H

#include "examples/cli/cli.h"

typedef struct {
    char *name;
    GPtrArray *paths;
    GArray *seeds;    /* of each model */
    json_t *training; /* all that the models tell of theirs, but the seed */
    bool is_folder;
} cli_group;

/* A folder is one variant. Of other models, those that differ only in their seed are one. If that
 * makes all of them one, each stands alone instead, and *only_seeds is set. */
GPtrArray *cli_group_models(char *const paths[], int count, bool *only_seeds, GError **error);

#endif
