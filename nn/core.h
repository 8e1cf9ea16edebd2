/* The engine, its tools, and the layers, optimizers and models: all that needs no package. */
#ifndef NN_CORE_H
#define NN_CORE_H

#include "autograd/autograd.h"
#include "autograd/inspect/inspect.h"
#include "nn/battery/battery.h"
#include "nn/layers/attention.h"
#include "nn/layers/copy.h"
#include "nn/layers/coverage.h"
#include "nn/layers/dropout.h"
#include "nn/layers/embedding.h"
#include "nn/layers/linear.h"
#include "nn/layers/local.h"
#include "nn/layers/recurrent.h"
#include "nn/models/encoder.h"
#include "nn/models/search.h"
#include "nn/models/seq2seq.h"
#include "nn/models/transformer.h"
#include "nn/optim/average.h"
#include "nn/optim/clipping.h"
#include "nn/optim/optimizer.h"
#include "nn/optim/schedule.h"

#endif
