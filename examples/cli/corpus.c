/* gradus corpus: the pairs as training sees them. */
#include "examples/cli/corpora.h"

#include "nn/text/normalize.h"

#include <stdio.h>

static bool run(const cli_call *call, GError **error)
{
    g_autoptr(nn_corpus) corpus =
        cli_read_training_corpus((const char *const *)call->arguments, call->encoding, error);
    if (!corpus)
        return false;
    const nn_layout layout = nn_corpus_layout(corpus);
    for (int i = 0; i < corpus->count; i++) {
        g_autofree char *source =
            nn_normalize_in(layout.script[NN_SOURCE], corpus->pairs[i].source);
        g_autofree char *target =
            nn_normalize_in(layout.script[NN_TARGET], corpus->pairs[i].target);
        if (call->json)
            cli_print_json(json_pack("{s:s, s:s, s:i}", "source", source, "target", target, "line",
                                     corpus->pairs[i].line));
        else
            printf("%s\t%s\n", source, target);
    }
    return true;
}

const cli_command cli_corpus_command = {
    .name = "corpus",
    .arguments = "CORPUS",
    .summary = "Print a corpus's pairs as training sees them: source, tab, target",
    .details =
        "CORPUS is one file of pairs (tab-separated, CSV or JSON Lines), two line-parallel\n"
        "files, or the synthetic corpus: builtin, builtin:valid or builtin:test. Files may be\n"
        "gzipped. Unless --columns or a header names the source, it is the side that alone is\n"
        "Chinese, or else the first.\n"
        "builtin:test,names,words=30-40,pairs=200,seed=2 draws other synthetic pairs: with\n"
        "invented names and numbers, of those lengths, that many. Each option may be left out.",
    .example = "gradus corpus builtin:test | head",
    .min_arguments = 1,
    .max_arguments = 2,
    .takes_json = true,
    .takes_encoding = true,
    .options = (const cli_option[]){CLI_CORPUS_OPTIONS, {0}},
    .run = run,
};
