/* The flags that come from the library: one for each setting, and for each that a part declares. */
#ifndef EXAMPLES_CLI_FLAGS_H
#define EXAMPLES_CLI_FLAGS_H

#include "examples/cli/cli.h"
#include "nn/models/search.h"
#include "nn/translator/settings.h"

/* Flags that store into *settings. Its present values are shown as the defaults. */
void cli_add_setting_options(GArray *options, nn_settings *settings);

/* After cli_store_options: adds what the parts were given, and refuses a flag without an effect. */
bool cli_complete_settings(const cli_call *call, nn_settings *settings, GError **error);

/* The same two for the search. They set cli_search. */
extern nn_search_settings cli_search;
void cli_add_search_options(GArray *options);
bool cli_complete_search(const cli_call *call, GError **error);

#endif
