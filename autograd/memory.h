/* Memory. Running out of it ends the program with a message, so no caller checks for NULL. */
#ifndef AUTOGRAD_MEMORY_H
#define AUTOGRAD_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed bytes, to be given back with free. */
void *ag_allocate(size_t bytes);

/* Uninitialized memory that lives as long as the tape's tensors. */
void *ag_scratch(size_t bytes);

/* ---- For the engine ---- */

__attribute__((noreturn)) void ag_out_of_memory(size_t bytes);

/* Zeroed pages for a large array. They cost nothing until they are touched. */
void *ag_pages_new(size_t bytes);
void ag_pages_free(void *pages, size_t bytes);

/* The same in the stead of the pages at `place`, or anywhere if that is NULL. NULL on failure. */
void *ag_pages_map(void *place, size_t bytes, bool writable);

/* Calls `cleanup` when this thread ends, unless the whole program does. */
void ag_at_thread_exit(void (*cleanup)(void));

/* An arena hands out memory by moving a pointer, and takes it all back by moving it again. It is a
 * thread_local variable, and keeps its blocks until the thread ends. */
typedef struct ag_arena {
    struct ag_block *first, *current;
    size_t used; /* bytes of the current block */
    unsigned long resets;
    struct ag_arena *next; /* of this thread */
} ag_arena;

ag_arena *ag_scratch_arena(void);

void *ag_arena_take(ag_arena *arena, size_t bytes);

/* Takes back what was handed out since `earlier`, a copy of the arena from that time. */
void ag_arena_rewind(ag_arena *arena, ag_arena earlier);

/* Takes back everything. */
void ag_arena_reset(ag_arena *arena);

/* Gives the blocks of all this thread's arenas back to the system. See ag_tape_release. */
void ag_arenas_free(void);

#endif
