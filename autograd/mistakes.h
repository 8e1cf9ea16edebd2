/* The mistakes that would make backward wrong or endless. Each aborts with a message. */
#ifndef AUTOGRAD_MISTAKES_H
#define AUTOGRAD_MISTAKES_H

#include "autograd/tensor.h"

/* Before a backward pass, which this also counts. */
void ag_require_new_loss(ag_tensor *loss);
unsigned long ag_backward_passes(void); /* on this thread, ever */

/* A count of the changes to all parameters. A changed parameter takes a new number, and any other
 * tensor has the one that was current when it was made. */
unsigned long ag_new_version(void);
unsigned long ag_current_version(void);

/* Before y's backward, which needs the parameters as they were in its forward. */
void ag_require_unchanged_inputs(const ag_tensor *y);

#endif
