#include "autograd/inspect/ancestors.h"

#include <stdint.h>
#include <string.h>

#include "autograd/memory.h"

/* The slot that holds x, or the empty one where it belongs. */
static const ag_tensor **slot_of(const ag_ancestors *set, const ag_tensor *x)
{
    size_t slot = ((uintptr_t)x * 0x9e3779b97f4a7c15 >> 32) % set->slot_count;
    while (set->slots[slot] && set->slots[slot] != x)
        slot = (slot + 1) % set->slot_count;
    return &set->slots[slot];
}

bool ag_is_among(const ag_ancestors *ancestors, const ag_tensor *x)
{
    return *slot_of(ancestors, x) != NULL;
}

static void add(ag_ancestors *set, ag_tensor *x)
{
    if (!ag_is_among(set, x))
        *slot_of(set, x) = set->items[set->count++] = x;
}

ag_ancestors ag_ancestors_of(ag_tensor *y)
{
    size_t most = 1 + y->input_count;
    for (const ag_tensor *x = y->previous; x; x = x->previous)
        most += x->input_count;
    ag_ancestors set = {.items = ag_scratch(most * sizeof *set.items), .slot_count = 2 * most};
    size_t bytes = set.slot_count * sizeof *set.slots;
    set.slots = memset(ag_scratch(bytes), 0, bytes);
    add(&set, y);
    for (int done = 0; done < set.count; done++)
        for (int i = 0; i < set.items[done]->input_count; i++)
            add(&set, set.items[done]->inputs[i]);
    return set;
}
