/* A pointer that was kept past a reset can be caught only while no new tensor has its address. So
 * each tensor gets a new address, from a ring that has room for about a hundred million. That costs
 * addresses and not memory: a block of the ring in which no tensor lives goes back to the system,
 * and reads as zeros from then on. */
#include "autograd/headers.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "autograd/memory.h"
#include "autograd/scope.h"

enum { BLOCK = 1 << 21, PER_BLOCK = BLOCK / sizeof(ag_tensor), MOST_BLOCKS = 8192, FEW_BLOCKS = 8 };

static thread_local struct {
    char *mapping, *start; /* the second is the first, rounded up to a whole block */
    int blocks, current, used;
    int *alive; /* [blocks]: how many tensors live in each */
} ring;

static size_t mapping_size(void)
{
    return (size_t)(ring.blocks + 1) * BLOCK;
}

static void close_ring(void)
{
    munmap(ring.mapping, mapping_size());
    free(ring.alive);
}

/* Under `ulimit -v`, addresses are scarce too. */
static void open_ring(void)
{
    struct rlimit limit;
    ring.blocks = MOST_BLOCKS;
    while (getrlimit(RLIMIT_AS, &limit) == 0 && ring.blocks > FEW_BLOCKS &&
           mapping_size() > limit.rlim_cur / 32)
        ring.blocks /= 2;
    while (!(ring.mapping = ag_pages_map(NULL, mapping_size(), false)))
        if ((ring.blocks /= 2) < FEW_BLOCKS)
            ag_out_of_memory(mapping_size());
    ring.start = ring.mapping + (BLOCK - (uintptr_t)ring.mapping % BLOCK) % BLOCK;
    ring.alive = ag_allocate(ring.blocks * sizeof *ring.alive);
    ring.current = ring.blocks - 1;
    ag_at_thread_exit(close_ring);
}

static void map_block(int block, bool writable)
{
    if (!ag_pages_map(ring.start + (size_t)block * BLOCK, BLOCK, writable))
        ag_out_of_memory(BLOCK);
}

static void release_if_empty(int block)
{
    if (ring.alive[block] == 0 && block != ring.current)
        map_block(block, false);
}

static void advance(void)
{
    if (!ring.mapping)
        open_ring();
    const int last = ring.current;
    do {
        ring.current = (ring.current + 1) % ring.blocks;
        if (ring.current == last)
            ag_fail("the tape is full: call ag_tape_reset at the start of each step");
    } while (ring.alive[ring.current] > 0);
    release_if_empty(last);
    map_block(ring.current, true);
    ring.used = 0;
}

ag_tensor *ag_header_new(void)
{
    if (!ring.mapping || ring.used == PER_BLOCK)
        advance();
    ring.alive[ring.current]++;
    return (ag_tensor *)(ring.start + (size_t)ring.current * BLOCK) + ring.used++;
}

void ag_header_free(ag_tensor *x)
{
    const int block = ((char *)x - ring.start) / BLOCK;
    x->alive = false;
    x->data = x->grad = NULL;
    ring.alive[block]--;
    release_if_empty(block);
}
