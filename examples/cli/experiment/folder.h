/* An experiment's folder:
 *
 *     experiment.json                         what the experiment is
 *     train.jsonl, valid.jsonl, test.jsonl    its pairs, the same for every variant and seed
 *     VARIANT/seed-N.safetensors              the models, each with its logs
 *     index.html                              the page
 *
 * It may gain seeds and variants. Any other change would mix two experiments, and is refused. */
#ifndef EXAMPLES_CLI_EXPERIMENT_FOLDER_H
#define EXAMPLES_CLI_EXPERIMENT_FOLDER_H

#include "examples/cli/experiment/variants.h"

typedef enum { CLI_TRAIN, CLI_VALID, CLI_TEST, CLI_PARTS } cli_part;

typedef struct {
    char *path;
    json_t *record; /* experiment.json */
    int lock;
    bool created, claimed; /* by this command */
} cli_folder;

/* Takes a folder that is new, empty, or of an experiment on these very pairs, and writes them. */
cli_folder *cli_folder_open(const char *path, nn_corpus *const parts[CLI_PARTS], GError **error);

/* Records the planned variants, or fails if the folder has others. Unless `rebuilt`, it also fails
 * if another build of the program trained them. An experiment keeps the `threads` of its start, so
 * that its times can be compared: they come back in the same variable. */
bool cli_folder_record(cli_folder *folder, const GPtrArray *variants, bool rebuilt, int *threads,
                       GError **error);

/* If no variant was ever recorded, this leaves nothing behind. */
void cli_folder_close(cli_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cli_folder, cli_folder_close)

/* Each is for g_free. The checksum is NULL for anything but a readable file. */
char *cli_part_path(const char *folder, cli_part part);
char *cli_model_path(const char *folder, const cli_variant *variant, int seed_index);
char *cli_file_checksum(const char *path);

#endif
