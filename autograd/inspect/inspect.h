/* All the tools for looking inside a tape. */
#ifndef AUTOGRAD_INSPECT_INSPECT_H
#define AUTOGRAD_INSPECT_INSPECT_H

#include "autograd/inspect/gradient_check.h"
#include "autograd/inspect/graph.h"
#include "autograd/inspect/nan_trace.h"
#include "autograd/inspect/norms.h"
#include "autograd/inspect/paths.h"
#include "autograd/inspect/print.h"
#include "autograd/inspect/profile.h"
#include "autograd/inspect/suspects.h"

#endif
