/* The whole engine: include this one header. */
#ifndef AUTOGRAD_AUTOGRAD_H
#define AUTOGRAD_AUTOGRAD_H

#include "autograd/backward.h"
#include "autograd/context.h"
#include "autograd/fast/gemm.h"
#include "autograd/fast/int8.h"
#include "autograd/fast/parallel.h"
#include "autograd/memory.h"
#include "autograd/observer.h"
#include "autograd/ops/ops.h"
#include "autograd/parameter.h"
#include "autograd/random.h"
#include "autograd/scope.h"
#include "autograd/shape.h"
#include "autograd/tape.h"
#include "autograd/tensor.h"

#endif
