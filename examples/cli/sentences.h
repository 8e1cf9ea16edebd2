/* An argument that is a sentence, or else names a file with a sentence on each line. */
#ifndef EXAMPLES_CLI_SENTENCES_H
#define EXAMPLES_CLI_SENTENCES_H

#include "examples/cli/cli.h"

enum { CLI_MOST_SENTENCES = 500 };

typedef struct {
    const char *source;
    const char *target; /* the translation to follow, or NULL */
    const char *file;   /* what messages call it, or NULL */
    int line;
} cli_sentence;

/* An array of at least one cli_sentence, whose texts last as long as the command. `target` may be
 * NULL; with a file of sentences, it is a file of as many lines. Blank lines are passed over. */
GArray *cli_find_sentences(const char *source, const char *target, const char *encoding,
                           GError **error);

/* What a command may not write over: its arguments, and `target`. Free the list with g_free. */
const char **cli_inputs(const cli_call *call, const char *target);

#endif
