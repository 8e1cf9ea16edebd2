/* Trains an experiment's models, several at once. Each is a `gradus train` of its own, so a part
 * that crashes takes only its own variant with it. */
#ifndef EXAMPLES_CLI_EXPERIMENT_TRAININGS_H
#define EXAMPLES_CLI_EXPERIMENT_TRAININGS_H

#include "examples/cli/experiment/variants.h"

/* The threads for each of that many trainings that should finish them soonest. */
int cli_threads_for_each(const GPtrArray *variants, int seeds, int cores);

/* Trains what the folder still lacks. A variant that fails is reported and marked, and the others
 * go on. After Ctrl-C, each training saves its checkpoint, and the error is G_FILE_ERROR_INTR. */
bool cli_train_variants(const GPtrArray *variants, int seeds, const char *folder, int threads,
                        int cores, GError **error);

#endif
