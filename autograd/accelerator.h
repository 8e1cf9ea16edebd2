/* The one seam between the engine and autograd/fast/. The engine works without that folder: it then
 * has the functions of ag_no_accelerator, which multiply by the textbook's loops and do no more. */
#ifndef AUTOGRAD_ACCELERATOR_H
#define AUTOGRAD_ACCELERATOR_H

#include "autograd/product.h"

typedef struct {
    void (*multiply)(ag_products *products);
    void (*begin_tape)(void);
    void (*begin_backward)(void), (*end_backward)(void);
    /* Drops what parameter->fast has of the parameter's numbers. If they are still `the_same`, it
     * may keep what it knows about them. */
    void (*forget)(ag_tensor *parameter, bool the_same);
} ag_accelerator_table;

extern const ag_accelerator_table ag_no_accelerator;

/* autograd/fast/ puts its own here, before main starts. */
extern const ag_accelerator_table *ag_accelerator;

#endif
