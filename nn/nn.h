/* All of Gradus: the core, and text, pictures and the translator. */
#ifndef NN_NN_H
#define NN_NN_H

#include "nn/core.h"
#include "nn/export/export.h"
#include "nn/inspect/gradient_flow.h"
#include "nn/inspect/reading.h"
#include "nn/models/quantize.h"
#include "nn/plot/chart.h"
#include "nn/plot/explorer.h"
#include "nn/plot/graph.h"
#include "nn/plot/heatmap.h"
#include "nn/store/model_file.h"
#include "nn/text/bleu.h"
#include "nn/text/builtin/builtin.h"
#include "nn/text/chinese.h"
#include "nn/text/corpus.h"
#include "nn/text/subwords/subwords.h"
#include "nn/train/checkpoints.h"
#include "nn/train/monitors/monitors.h"
#include "nn/train/parallel/ranks.h"
#include "nn/translator/cache.h"
#include "nn/translator/evaluate.h"

#endif
