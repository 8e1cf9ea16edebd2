/* How processes that train together, the ranks, reach each other. examples/mpi/ranks.c does it with
 * MPI. */
#ifndef NN_TRAIN_PARALLEL_TEAM_H
#define NN_TRAIN_PARALLEL_TEAM_H

#include "autograd/shape.h"

typedef struct nn_team {
    int rank, size;
    void (*sum)(ag_real *numbers, int count); /* all-reduce: every rank ends with the sum */
    void (*broadcast)(void *items, int count, int item_bytes); /* every rank ends with rank 0's */
    void (*leave)(void);
} nn_team;

#endif
