/* train --config: the settings and record that `gradus info --json` prints, or settings alone. */
#ifndef EXAMPLES_CLI_CONFIG_H
#define EXAMPLES_CLI_CONFIG_H

#include "examples/cli/cli.h"
#include "nn/translator/settings.h"

typedef struct {
    const char *path;
    json_t *settings, *record; /* the record may be NULL */
} cli_config;

bool cli_config_read(cli_config *config, GError **error);

/* Puts its settings over these. */
bool cli_config_apply(const cli_config *config, nn_settings *settings, GError **error);

/* Sets the flags that a record holds and the user did not give: the threads, and how a corpus of
 * the same name is read. `record` is this training's, which gets those flags in turn. */
void cli_config_repeat_flags(const cli_config *config, const cli_call *call, json_t *record);

/* Says in what this training differs from the one that the file describes. */
void cli_config_compare(const cli_config *config, json_t *record);

#endif
