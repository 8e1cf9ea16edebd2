/* What the subcommands of `gradus` share. Each is one cli_command, listed in main.c.
 *
 * Results go to standard output with plain stdio, and the frame notices a failed write. The locale
 * is never set, so text is UTF-8 and numbers have a decimal point everywhere. */
#ifndef EXAMPLES_CLI_CLI_H
#define EXAMPLES_CLI_CLI_H

#include "nn/text/builtin/builtin.h"
#include "nn/text/corpus.h"

#include <jansson.h>

/* A flag. Set one of the pointers, or none to read it with cli_typed_value. What it points to
 * changes only if the flag is given. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* what --help calls the value: "N", "FILE". Choices list themselves. */
    const char *help;
    bool *flag;                /* takes no value */
    const char **text;         /* as typed: a path or a name */
    const char *const **texts; /* may be repeated; NULL-terminated */
    int *integer;              /* from min to max */
    double *real;              /* from min to max */
    int *choice;               /* an index into choices */
    double min, max;
    const char *const *choices; /* NULL-terminated */
    bool required;
    bool negatable;      /* a flag that --no-NAME switches off */
    const char *heading; /* in --help, over this option and those after it */
} cli_option;

typedef struct cli_command cli_command;

/* One run of a subcommand. Its strings last until `run` returns. */
typedef struct {
    const cli_command *command;
    char **arguments; /* [count], then NULL: what is left without the flags */
    int count;
    bool json;            /* --json */
    const char *encoding; /* --encoding, or NULL */
    struct cli_typed *typed;
} cli_call;

enum { CLI_ANY_NUMBER = G_MAXINT };

struct cli_command {
    const char *name;
    const char *arguments; /* for --help: "MODEL [FILE]" */
    const char *summary;   /* one line */
    const char *details;   /* optional: more lines for the subcommand's own --help */
    const char *example;   /* a command line */
    int min_arguments, max_arguments;
    bool takes_json, takes_encoding;
    const cli_option *options; /* optional; ends with {0} */
    /* Optional: appends further cli_options, which are known only when the program runs. */
    void (*more_options)(GArray *options);
    /* On false, the frame prints `error` and exits with 2 for NN_ERROR_USAGE, otherwise with 1. */
    bool (*run)(const cli_call *call, GError **error);
};

extern const cli_command cli_corpus_command, cli_score_command, cli_tokenize_command,
    cli_train_command, cli_translate_command, cli_evaluate_command, cli_experiment_command,
    cli_compare_command, cli_attend_command, cli_trace_command, cli_neighbours_command,
    cli_gradients_command, cli_quantize_command, cli_export_command, cli_info_command;

/* Whether the user gave the flag of that name. */
bool cli_given(const cli_call *call, const char *name);

/* What was typed for that flag, or NULL. */
const char *cli_typed_value(const cli_call *call, const char *name);

/* The flag as it was given, for another command line: "--cell=gru", "--no-tie". There is a word for
 * each time, and then NULL. Free them with g_strfreev. */
char **cli_typed_words(const cli_call *call, const char *name);

/* Checks the text against the option's range, and stores it through `integer` or `real`. */
bool cli_store_number(const cli_option *option, const char *text, GError **error);

/* Stores the given flags through their pointers. The frame has done so before `run`; call it again
 * after filling the same variables from a preset, and the flags override the preset. */
bool cli_store_options(const cli_call *call, GError **error);

/* Prints a line on standard error, with control characters and stray bytes as escapes. */
void cli_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A copy of `text` with those escapes, for showing users' text elsewhere. Free it with g_free. */
char *cli_printable(const char *text);

/* Prints `value` as one line of standard output, and releases it. */
void cli_print_json(json_t *value);

/* Flushes standard output. A loop that prints as it reads calls this to stop at a failed write. */
bool cli_flush(GError **error);

#endif
