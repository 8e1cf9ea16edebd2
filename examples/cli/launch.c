#include "examples/cli/launch.h"

#include <dlfcn.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

/* The loader's name for the folder that the command is in. */
#ifdef __APPLE__
#define HERE "@executable_path"
#else
#define HERE "$ORIGIN"
#endif

static void *load_mpi(void)
{
    void *built = dlopen(HERE "/gradus-mpi.so", RTLD_NOW | RTLD_GLOBAL);
    return built ? built : dlopen(HERE "/../lib/gradus/gradus-mpi.so", RTLD_NOW | RTLD_GLOBAL);
}

bool cli_join_team(const nn_team **team, GError **error)
{
    const char *open_mpi = g_getenv("OMPI_COMM_WORLD_SIZE");
    const char *ranks = open_mpi ? open_mpi : g_getenv("PMI_SIZE"); /* MPICH's */
    *team = NULL;
    if (!ranks || g_str_equal(ranks, "1"))
        return true;
    void *library = load_mpi();
    const nn_team *(**join)(void) = library ? dlsym(library, "gradus_mpi_join") : NULL;
    if (!join)
        return nn_fail(error, NN_ERROR_FILE,
                       "started as %s ranks, but built without MPI: install libopenmpi-dev, and "
                       "run make again (%s)",
                       ranks, dlerror());
    *team = (*join)();
    return true;
}

static nn_checkpoints *_Atomic to_interrupt;
static volatile sig_atomic_t caught;

static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* `timeout` and its like send one signal twice, so a second one in quick succession is the same. */
static void on_signal(int number)
{
    static time_t first;
    if (!caught)
        first = time(NULL);
    else if (time(NULL) > first + 1)
        end_by(number);
    caught = number;
    if (to_interrupt)
        nn_checkpoints_interrupt(to_interrupt);
}

void cli_catch_interruptions(nn_checkpoints *checkpoints)
{
    to_interrupt = checkpoints;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool cli_signal_was_caught(void)
{
    return caught;
}

void cli_end_by_caught_signal(void)
{
    if (caught)
        end_by(caught);
}

static void on_crash(int number)
{
    static const char advice[] =
        "No weight has moved yet, so the fault is in the model's code. Test what you have edited\n"
        "with `make check`, or every part with `make test T=kinds`.\n";
    (void)!write(STDERR_FILENO, advice, sizeof advice - 1);
    end_by(number);
}

void cli_explain_crashes(bool explain)
{
    void (*handler)(int) = explain ? on_crash : SIG_DFL;
    signal(SIGABRT, handler);
#ifndef AG_DEBUG /* the sanitizers' own report says more */
    signal(SIGSEGV, handler);
#endif
}
