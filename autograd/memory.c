#include "autograd/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef AG_DEBUG /* ASan then catches an op that runs off the end of its tensor. */
#include <sanitizer/asan_interface.h>
enum { GUARD = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
enum { GUARD = 0 };
#endif

/* A new block is eight times the last, within these bounds. Only what is touched takes memory. */
enum { CACHE_LINE = 64, SMALLEST_BLOCK = 1 << 20, LARGEST_BLOCK = 1 << 28 };

/* A block starts with this header, on a cache line of its own. */
struct ag_block {
    struct ag_block *next;
    size_t size;
};

void ag_out_of_memory(size_t bytes)
{
    fprintf(stderr,
            "gradus: out of memory (%zu MB more were needed): use a smaller model or batch. In a "
            "loop of your own, call ag_tape_reset at the start of each step\n",
            (bytes >> 20) + 1);
    exit(EXIT_FAILURE);
}

void *ag_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        ag_out_of_memory(bytes);
    return memory;
}

void *ag_pages_map(void *place, size_t bytes, bool writable)
{
    void *pages =
        mmap(place, bytes, PROT_READ | (writable ? PROT_WRITE : 0),
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place ? MAP_FIXED : 0), -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (writable)
        madvise(pages, bytes, MADV_HUGEPAGE); /* fewer page faults and address translations */
#endif
    return pages;
}

void *ag_pages_new(size_t bytes)
{
    void *pages = ag_pages_map(NULL, bytes, true);
    if (!pages)
        ag_out_of_memory(bytes);
    return pages;
}

void ag_pages_free(void *pages, size_t bytes)
{
    munmap(pages, bytes);
}

/* ---- The end of a thread ---- */

enum { MOST_CLEANUPS = 8 };
static thread_local void (*cleanups[MOST_CLEANUPS])(void);
static pthread_key_t exit_key;

static void run_cleanups(void *unused)
{
    (void)unused;
    for (int i = 0; i < MOST_CLEANUPS && cleanups[i]; i++)
        cleanups[i]();
}

static void create_exit_key(void)
{
    pthread_key_create(&exit_key, run_cleanups);
}

void ag_at_thread_exit(void (*cleanup)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    pthread_setspecific(exit_key, cleanups);
    int i = 0;
    while (i < MOST_CLEANUPS - 1 && cleanups[i] && cleanups[i] != cleanup)
        i++;
    cleanups[i] = cleanup;
}

/* ---- Arenas ---- */

static thread_local ag_arena *arenas;

static void free_blocks(struct ag_block *block)
{
    for (struct ag_block *next; block; block = next) {
        next = block->next;
        ASAN_UNPOISON_MEMORY_REGION(block, block->size);
        ag_pages_free(block, block->size);
    }
}

void ag_arenas_free(void)
{
    while (arenas) {
        ag_arena *arena = arenas;
        arenas = arena->next;
        free_blocks(arena->first);
        *arena = (ag_arena){.resets = arena->resets};
    }
}

/* Moves on to the next block. If that is too small, a larger one replaces it. */
static void advance(ag_arena *arena, size_t room)
{
    if (!arena->first) {
        arena->next = arenas;
        arenas = arena;
        ag_at_thread_exit(ag_arenas_free);
    }
    struct ag_block **next = arena->current ? &arena->current->next : &arena->first;
    if (!*next || (*next)->size < CACHE_LINE + room) {
        size_t size = 8 * (room + (arena->current ? arena->current->size : 0)) + SMALLEST_BLOCK;
        size = size < LARGEST_BLOCK ? size : LARGEST_BLOCK + room;
        free_blocks(*next);
        *next = ag_pages_new(size);
        **next = (struct ag_block){NULL, size};
    }
    arena->current = *next;
    arena->used = CACHE_LINE;
}

void *ag_arena_take(ag_arena *arena, size_t bytes)
{
    size_t room = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE + GUARD;
    if (!arena->current || arena->used + room > arena->current->size)
        advance(arena, room);
    char *memory = (char *)arena->current + arena->used;
    arena->used += room;
    ASAN_POISON_MEMORY_REGION(memory, room);
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void ag_arena_rewind(ag_arena *arena, ag_arena earlier)
{
    arena->current = earlier.current;
    arena->used = earlier.used;
}

void ag_arena_reset(ag_arena *arena)
{
    arena->current = NULL;
    arena->used = 0;
    arena->resets++;
}

ag_arena *ag_scratch_arena(void)
{
    static thread_local ag_arena scratch;
    return &scratch;
}

void *ag_scratch(size_t bytes)
{
    return ag_arena_take(ag_scratch_arena(), bytes);
}
