/* What `attend`, `trace` and `gradients` share: several models, each reading the same sentence. */
#ifndef EXAMPLES_CLI_READINGS_H
#define EXAMPLES_CLI_READINGS_H

#include "examples/cli/models.h"
#include "examples/cli/sentences.h"
#include "nn/inspect/reading.h"

/* Gets each model and its reading. The model is freed afterwards, so one is in memory at a time. */
typedef bool (*cli_reader)(const cli_call *call, nn_translator *translator, nn_reading *reading,
                           GError **error);

/* Has the first `models` arguments read `source`, and follow `target` unless that is NULL. Returns
 * the readings, which all have different names. */
GPtrArray *cli_read_with_each(const cli_call *call, int models, const char *source,
                              const char *target, cli_reader reader, GError **error);

/* The same for several sentences: readings [count, models], or with `what_if` [count, models, 2],
 * before the change and after it. */
GPtrArray *cli_read_sentences(const cli_call *call, int models, const cli_sentence sentences[],
                              int count, const nn_what_if *what_if, cli_reader reader,
                              GError **error);

/* A JSON array of numbers, with null for any that is not finite. */
json_t *cli_json_list(const float *values, int count);

#endif
