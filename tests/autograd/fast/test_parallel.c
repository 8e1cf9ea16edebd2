#include <stdatomic.h>

#include "tests/support/tensors.h"

enum { MOST = 50 };
static atomic_int calls[MOST];

static void note_call(void *, int index)
{
    calls[index] += ag_get_step() == 7;
    ag_set_step(8); /* which must reach no other call */
}

TEST(each_index_gets_one_call_with_the_caller_s_context)
{
    const int counts[] = {0, 1, 2, 3, MOST};
    ag_set_step(7);
    for (int trial = 0; trial < 3 * COUNT(counts); trial++) {
        const int count = counts[trial / 3], before = ag_set_threads(1 + trial % 3);
        ag_parallel_tapes(count, note_call, NULL);
        for (int i = 0; i < MOST; i++)
            ck_assert_int_eq(atomic_exchange(&calls[i], 0), i < count);
        ag_set_threads(before);
    }
}
