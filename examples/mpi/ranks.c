/* All that Gradus needs of MPI. It is built as a library of its own, which `gradus train` loads
 * only under mpirun, so the command starts as fast and runs without MPI. */
#include <mpi.h>

#include "nn/train/parallel/team.h"

static void sum(ag_real *numbers, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, numbers, count,
                  sizeof(ag_real) == sizeof(float) ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
}

static void broadcast(void *items, int count, int item_bytes)
{
    MPI_Datatype item;
    MPI_Type_contiguous(item_bytes, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Bcast(items, count, item, 0, MPI_COMM_WORLD);
    MPI_Type_free(&item);
}

static void leave(void)
{
    MPI_Finalize();
}

/* If a rank ends without leaving, or a call fails, MPI ends the whole job. */
static const nn_team *join(void)
{
    static nn_team team = {.sum = sum, .broadcast = broadcast, .leave = leave};
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    return &team;
}

const nn_team *(*const gradus_mpi_join)(void) = join;
