/* Two threads stand for two ranks, so this needs no MPI. `make mpi-test` runs real ones. */
#include "nn/train/parallel/ranks.h"
#include "tests/nn/train/training.h"

static GAsyncQueue *inbox[2];
static thread_local int own_rank;

/* Gives a copy to the other rank, and returns the other's. */
static void *exchange(const void *bytes, size_t size)
{
    g_async_queue_push(inbox[1 - own_rank], g_memdup2(bytes, size));
    return g_async_queue_pop(inbox[own_rank]);
}

static void sum(ag_real *numbers, int count)
{
    g_autofree ag_real *others = exchange(numbers, count * sizeof *numbers);
    for (int i = 0; i < count; i++)
        numbers[i] += others[i];
}

static void broadcast(void *items, int count, int item_bytes)
{
    g_autofree void *others = exchange(items, count * item_bytes);
    if (own_rank == 1)
        memcpy(items, others, count * item_bytes);
}

static void leave(void)
{
}

static void *follow(void *follower)
{
    own_rank = 1;
    nn_team team = {1, 2, sum, broadcast, leave};
    ck_assert(nn_team_follow(&team, ((training *)follower)->trainer, NULL));
    return NULL;
}

TEST(two_ranks_train_as_one_does_and_only_the_first_writes)
{
    nn_settings settings = small_settings();
    settings.dropout = 0;
    settings.batch = 7; /* the last batch has one pair, and so none for the second rank */
    settings.epochs = 2;
    settings.schedule = "decay";
    g_autoptr(training) alone = trained(settings, "alone");
    g_autoptr(training) leader = training_new(settings, "leader");
    g_autoptr(training) follower = training_new(settings, "follower");
    follower->translator->model->parameters.tensors[1]->data[0] = 5; /* rank 0's weights count */

    inbox[0] = g_async_queue_new();
    inbox[1] = g_async_queue_new();
    GThread *thread = g_thread_new("rank 1", follow, follower);
    ck_assert(nn_team_lead(&(nn_team){0, 2, sum, broadcast, leave}, leader->trainer, NULL));
    g_thread_join(thread);

    for (int step = 1; step <= 8; step++)
        ck_assert_double_eq_tol(leader->losses[step], alone->losses[step], 1e-5);
    ck_assert_double_lt(largest_difference(leader->translator, alone->translator), 1e-3);
    ck_assert_double_eq(largest_difference(leader->translator, follower->translator), 0);
    ck_assert(!g_file_test(follower->path, G_FILE_TEST_EXISTS));
}
