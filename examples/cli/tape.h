/* The flags of `gradus gradients` that look at the tape itself. */
#ifndef EXAMPLES_CLI_TAPE_H
#define EXAMPLES_CLI_TAPE_H

#include "examples/cli/readings.h"

typedef struct {
    bool list, alone, check, trace_nans, force;
    const char *const *print;
    const char *graph, *open;
    int depth;
} cli_tape_flags;

extern cli_tape_flags cli_tape;

/* Whether any of the tools is asked for. */
bool cli_tape_is_wanted(void);

/* Fails if the flags do not go together. */
bool cli_check_tape_flags(const cli_call *call, int models, GError **error);

/* A cli_reader that runs the tools. */
bool cli_inspect_tape(const cli_call *call, nn_translator *translator, nn_reading *reading,
                      GError **error);

#endif
