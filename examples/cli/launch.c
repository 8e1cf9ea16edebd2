#include "examples/cli/launch.h"

#include <dlfcn.h>
#include <signal.h>
#include <time.h>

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
