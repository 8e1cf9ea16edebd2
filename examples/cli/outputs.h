/* What a command may write over. It checks before it does any work.
 *
 *     one of its inputs                          never
 *     a picture or page as Gradus drew it        always
 *     any other file that --out names            with --force
 *     another's file beside a model              never
 */
#ifndef EXAMPLES_CLI_OUTPUTS_H
#define EXAMPLES_CLI_OUTPUTS_H

#include "nn/base/error.h"

/* Each list of `inputs` ends with NULL. Standard input counts as one, if it is a file. */

/* Fails if `path` is one of the inputs, under any name, or is no ordinary file. */
bool cli_check_not_input(const char *path, const char *const inputs[], GError **error);

/* Also fails unless it could be written, and holds nothing that `force` is needed for. */
bool cli_check_output(const char *path, const char *const inputs[], bool force, GError **error);

/* For the files that training writes beside `model`, by their suffixes, which end with NULL. */
bool cli_check_beside_model(const char *model, const char *const suffixes[],
                            const char *const inputs[], GError **error);

#endif
