/* Observers: how NaN tracing, the profile and the gradient check watch any tape. */
#ifndef AUTOGRAD_OBSERVER_H
#define AUTOGRAD_OBSERVER_H

#include "autograd/tensor.h"

/* An observer is called around every forward and backward on this thread. */
typedef enum { AG_FORWARD, AG_BACKWARD, AG_DEFERRED } ag_pass;
typedef struct ag_observer {
    void (*before)(struct ag_observer *self, ag_tensor *y, ag_pass pass); /* may be NULL */
    void (*after)(struct ag_observer *self, ag_tensor *y, ag_pass pass);
    bool reads_gradients; /* backward then defers nothing and keeps every gradient */
    struct ag_observer *next;
} ag_observer;

void ag_add_observer(ag_observer *observer);
void ag_remove_observer(ag_observer *observer);

/* ---- For the engine ---- */

bool ag_is_observed(void);
bool ag_gradients_are_observed(void);
void ag_notify_before(ag_tensor *y, ag_pass pass);
void ag_notify_after(ag_tensor *y, ag_pass pass);

#endif
