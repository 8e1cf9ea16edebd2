#include "autograd/scope.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/memory.h"

#ifdef AG_DEBUG
#include <sanitizer/common_interface_defs.h>
#endif

enum { BUCKETS = 1021, MOST_DEPTH = 200 };

/* Scopes outlive their thread, as the parameters that it made do. Another thread then takes them.
 */
typedef struct table {
    ag_scope root, *buckets[BUCKETS];
    struct table *next_idle;
} table;

static thread_local table *own;
static thread_local ag_scope *current;
static table *idle;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

static void leave_table(void)
{
    pthread_mutex_lock(&idle_lock);
    own->next_idle = idle;
    idle = own;
    pthread_mutex_unlock(&idle_lock);
}

static void take_table(void)
{
    pthread_mutex_lock(&idle_lock);
    own = idle;
    idle = own ? own->next_idle : NULL;
    pthread_mutex_unlock(&idle_lock);
    if (!own) {
        own = ag_allocate(sizeof *own);
        own->root = (ag_scope){.path = "", .name = "", .layer = "", .step = -1};
    }
    own->root.draws = 0;
    for (int i = 0; i < BUCKETS; i++)
        for (ag_scope *scope = own->buckets[i]; scope; scope = scope->same_bucket)
            scope->draws = 0;
    current = &own->root;
    ag_at_thread_exit(leave_table);
}

ag_scope *ag_current_scope(void)
{
    if (!current)
        take_table();
    return current;
}

char *ag_join_path(const char *parent, const char *name)
{
    size_t size = strlen(parent) + strlen(name) + 2;
    char *path = ag_allocate(size);
    snprintf(path, size, "%s%s%s", parent, *parent ? "/" : "", name);
    return path;
}

/* A path is spelled out only the first time it is entered; later its hash (FNV-1a) finds it. */
static void enter(const char *name, int step)
{
    const uint64_t prime = 0x100000001b3;
    ag_scope *parent = ag_current_scope();
    uint64_t hash = (parent->hash ^ '/') * prime;
    for (const char *letter = name; *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * prime;
    hash = (hash ^ (uint64_t)(step + 1)) * prime;

    ag_scope **bucket = &own->buckets[hash % BUCKETS];
    for (current = *bucket; current; current = current->same_bucket)
        if (current->hash == hash)
            return;

    current = parent;
    if (parent->depth == MOST_DEPTH)
        ag_fail("ag_enter has been called %d times without ag_leave, last for \"%s\": each needs "
                "its ag_leave",
                MOST_DEPTH, name);

    char numbered[24];
    if (step >= 0) {
        snprintf(numbered, sizeof numbered, "step %d", step);
        name = numbered;
    }
    char *path = ag_join_path(parent->path, name);
    current = ag_allocate(sizeof *current);
    *current = (ag_scope){.path = path,
                          .name = path + strlen(path) - strlen(name),
                          .layer = step >= 0 ? parent->layer : ag_join_path(parent->layer, name),
                          .step = step >= 0 ? step : parent->step,
                          .parent = parent,
                          .depth = parent->depth + 1,
                          .hash = hash,
                          .same_bucket = *bucket};
    *bucket = current;
}

void ag_enter(const char *name)
{
    enter(name, -1);
}

void ag_enter_step(int step)
{
    enter("step", step);
}

void ag_leave(void)
{
    if (!ag_current_scope()->parent)
        ag_fail("ag_leave without a matching ag_enter");
    current = current->parent;
}

void ag_fail(const char *format, ...)
{
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("gradus: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (*ag_current_scope()->path)
        fprintf(stderr, "\n  in %.200s", current->path);
#ifdef AG_DEBUG
    fputs("\n", stderr);
    __sanitizer_print_stack_trace();
#else
    fputs("\n  (build with DEBUG=1 for a stack trace)\n", stderr);
#endif
    abort();
}
