/* Layer paths, such as "decoder/step 3/attention". Every tensor records the path it was made under.
 * Errors, inspection and profiles speak in paths, and random numbers are keyed by them. */
#ifndef AUTOGRAD_SCOPE_H
#define AUTOGRAD_SCOPE_H

#include <stdint.h>

typedef struct ag_scope {
    const char *path;  /* "" outside all layers */
    const char *name;  /* the path's last part */
    const char *layer; /* the path without its time steps: "decoder/attention" */
    int step;          /* the innermost time step, or -1 */
    struct ag_scope *parent;

    /* The engine's own. */
    int depth;
    uint64_t hash, draws, draws_period;
    struct ag_scope *same_bucket;
} ag_scope;

/* Adds `name`, or "step 3", to the path, until the matching ag_leave. */
void ag_enter(const char *name);
void ag_enter_step(int step);
void ag_leave(void);

/* Reports a programming error with the layer path, and a stack trace in a DEBUG=1 build. */
__attribute__((noreturn, format(printf, 1, 2))) void ag_fail(const char *format, ...);

/* ---- For the engine ---- */

/* There is one scope for each path on a thread, and it lives as long as the program. */
ag_scope *ag_current_scope(void);

/* "parent/name", to be freed by the caller. */
char *ag_join_path(const char *parent, const char *name);

#endif
