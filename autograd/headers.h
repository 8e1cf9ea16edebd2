/* Memory for the ag_tensor structs themselves, as opposed to their numbers. For the tape. */
#ifndef AUTOGRAD_HEADERS_H
#define AUTOGRAD_HEADERS_H

#include "autograd/tensor.h"

ag_tensor *ag_header_new(void);

/* The struct can still be read afterwards, however late, and says that it is not alive. */
void ag_header_free(ag_tensor *x);

#endif
