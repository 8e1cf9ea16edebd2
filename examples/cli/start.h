/* What `gradus train` starts from, besides a preset and random weights. */
#ifndef EXAMPLES_CLI_START_H
#define EXAMPLES_CLI_START_H

#include "examples/cli/config.h"
#include "nn/translator/translator.h"

typedef struct {
    const char *from, *embeddings[2]; /* by nn_side */
    const char *const *freeze;
    cli_config config;
} cli_start_flags;

extern cli_start_flags cli_start;

/* clang-format off */
#define CLI_START_OPTIONS                                                                         \
    {"config", "FILE", "Settings in JSON, as `gradus info --json` prints them; flags override",   \
     .text = &cli_start.config.path},                                                             \
    {"from", "MODEL", "Go on from this model's weights; new words join its vocabularies",         \
     .text = &cli_start.from},                                                                    \
    {"freeze", "PATH", "Hold these layers still, as in encoder or '*/embedding'; may be repeated", \
     .texts = &cli_start.freeze},                                                                 \
    {"source-embeddings", "FILE", "Start from these word vectors, in word2vec or GloVe text",     \
     .text = &cli_start.embeddings[NN_SOURCE]},                                                   \
    {"target-embeddings", "FILE", "The same for the target",                                      \
     .text = &cli_start.embeddings[NN_TARGET]}
/* clang-format on */

/* In the order of their use. First, opens the files that those flags name. */
bool cli_start_open(const cli_call *call, GError **error);

/* Changes a preset's settings by the model, the vectors and the config, and then by the flags. */
bool cli_start_settings(const cli_call *call, nn_settings *settings, GError **error);

/* The training corpus, read as the model's was unless a flag says otherwise. */
nn_corpus *cli_start_corpus(const cli_call *call, GError **error);

/* The translator, ready to train. It reports the validation pairs that it has seen. `valid_paths`
 * is NULL if those were split off. */
nn_translator *cli_start_translator(const nn_corpus *train, const nn_corpus *valid,
                                    const char *const valid_paths[], nn_settings settings,
                                    GError **error);

#endif
