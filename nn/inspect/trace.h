/* A trace is one tensor along a sentence: an LSTM's forget gate at each token, for example.
 *
 * Its path is that of the tape without the time steps, "encoder/forward/layer 0/forget". The last
 * name is a label from ag_name, or a layer, which stands for the last tensor made in it. */
#ifndef NN_INSPECT_TRACE_H
#define NN_INSPECT_TRACE_H

#include "nn/inspect/reading.h"

typedef struct {
    const nn_reading *reading;
    char *path;
    bool labelled; /* the path ends in a label, and not in a layer */
    nn_side side;  /* whose tokens it goes along. A target token has the step that writes it. */
    int tokens, units;
    float *values; /* [tokens, units]; NaN where a token has fewer units than another */
} nn_trace;

/* The traces whose path is `name` or ends in it, in the order of the tape, for g_ptr_array_unref.
 * If a label has that name, layers are left out. A `name` of NULL gives every trace that there is.
 * The reading must outlive them. */
GPtrArray *nn_traces_new(const nn_model *model, const nn_reading *reading, const char *name);

/* Over the units that are numbers, at one token. */
typedef struct {
    float mean, least, greatest;
} nn_trace_summary;
nn_trace_summary nn_trace_summarize(const nn_trace *trace, int token);

/* A heatmap for each trace: its mean, and the `units` units that vary most along the sentence. */
bool nn_traces_draw(nn_trace *const traces[], int count, int units, nn_figure figure,
                    GError **error);

#endif
