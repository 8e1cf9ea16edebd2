#include "autograd/observer.h"

static thread_local ag_observer *observers;

void ag_add_observer(ag_observer *observer)
{
    ag_remove_observer(observer);
    observer->next = observers;
    observers = observer;
}

void ag_remove_observer(ag_observer *observer)
{
    for (ag_observer **link = &observers; *link; link = &(*link)->next)
        if (*link == observer) {
            *link = observer->next;
            return;
        }
}

bool ag_is_observed(void)
{
    return observers != NULL;
}

bool ag_gradients_are_observed(void)
{
    for (ag_observer *observer = observers; observer; observer = observer->next)
        if (observer->reads_gradients)
            return true;
    return false;
}

void ag_notify_before(ag_tensor *y, ag_pass pass)
{
    for (ag_observer *observer = observers; observer; observer = observer->next)
        if (observer->before)
            observer->before(observer, y, pass);
}

void ag_notify_after(ag_tensor *y, ag_pass pass)
{
    for (ag_observer *observer = observers; observer; observer = observer->next)
        observer->after(observer, y, pass);
}
