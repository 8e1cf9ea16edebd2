/* The `gradus` command: finds the subcommand, runs it, and turns its error into an exit code. */
#include "examples/cli/options.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "autograd/fast/gemm.h"
#include "autograd/fast/parallel.h"
#include "nn/base/version.h"

enum { EXIT_USAGE = 2 };

/* In the order of --help. */
static const cli_command *const COMMANDS[] = {
    &cli_train_command,     &cli_translate_command, &cli_evaluate_command, &cli_experiment_command,
    &cli_compare_command,   &cli_attend_command,    &cli_trace_command,    &cli_neighbours_command,
    &cli_gradients_command, &cli_quantize_command,  &cli_export_command,   &cli_info_command,
    &cli_score_command,     &cli_corpus_command,    &cli_tokenize_command,
};

static void print_help(FILE *stream)
{
    fputs("Usage:\n  gradus COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Train, run and look inside neural translation models.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-10s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n`gradus COMMAND --help` shows a command's options and an example.\n"
          "`gradus --version` shows the version, and the library and instructions in use.\n"
          "The exit code is 0 for success, 1 for bad data or a failed write, 2 for bad usage.\n",
          stream);
}

static void print_version(void)
{
    puts("gradus " NN_VERSION);
    for (ag_format format = 0; format < AG_FORMATS; format++) {
        const char *instructions, *by = ag_products_by(format, &instructions);
        if (instructions)
            printf("%s products: %s (%s)\n", ag_format_name(format), by, instructions);
        else
            printf("%s products: done in f32\n", ag_format_name(format));
    }
    printf("other loops: %s\n", ag_loop_instructions());
}

static bool run(char **line, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (g_str_equal(line[0], COMMANDS[i]->name)) {
            g_autofree char *name = g_strconcat("gradus ", line[0], NULL);
            g_set_prgname(name);
            return cli_parse_and_run(COMMANDS[i], line, error);
        }
    }
    g_set_prgname("gradus");
    if (g_str_equal(line[0], "--version"))
        print_version();
    else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, line[0]))
        print_help(stdout);
    else
        return nn_fail(error, NN_ERROR_USAGE, "unknown command \"%s\"", line[0]);
    return true;
}

/* By default an idle OpenMP thread spins for milliseconds, which makes two programs that share
 * cores ten times slower. clang's runtime reads its setting when it is first used. GCC's reads its
 * own before main, so the program starts over with it. */
static void shorten_spinning(char **argv)
{
    if (getenv("OMP_WAIT_POLICY"))
        return;
    setenv("KMP_BLOCKTIME", "1", 0);
    const bool trains = g_strv_contains((const char *[]){"train", "experiment", NULL}, argv[1]);
    if (!getenv("GOMP_SPINCOUNT") &&
        (trains ||
         g_strv_contains((const char *[]){"translate", "evaluate", "compare", NULL}, argv[1]))) {
        g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
        setenv("GOMP_SPINCOUNT", trains ? "700" : "2000", 0);
        if (self)
            execv(self, argv);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    shorten_spinning(argv);
    signal(SIGXFSZ, SIG_IGN); /* past `ulimit -f`, a write then fails as on a full disk */
    g_autoptr(GError) error = NULL;
    if (run(argv + 1, &error) && cli_flush(&error))
        return EXIT_SUCCESS;
    cli_message("%s: %s", g_get_prgname(), error->message);
    if (!g_error_matches(error, NN_ERROR, NN_ERROR_USAGE))
        return EXIT_FAILURE;
    cli_message("Try `%s --help`.", g_get_prgname());
    return EXIT_USAGE;
}
