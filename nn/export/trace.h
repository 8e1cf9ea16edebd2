/* A tape shows what a model did at one size: it cannot tell the 12 that is three gates of 4 from
 * the 12 that is three sentences of 4 tokens. So the model runs several times, each at other sizes,
 * and the exporter reads the tapes side by side. */
#ifndef NN_EXPORT_TRACE_H
#define NN_EXPORT_TRACE_H

#include "nn/models/model.h"

enum { NN_TRACES = 5 };

/* The same tensor, or the same number, in each trace. */
typedef struct {
    const ag_tensor *in[NN_TRACES];
} nn_traced;
typedef struct {
    double in[NN_TRACES];
} nn_traced_number;

typedef struct {
    nn_sequences source;
    ag_tensor *padded_source; /* [batch, source] */
    nn_decoding start;        /* from encode */

    /* One step. No two of its inputs are the same tensor. */
    ag_tensor *previous;
    nn_decoding before, after;
    nn_prediction prediction;
} nn_trace;

/* The traces stay on the tape. */
void nn_trace_model(const nn_model *model, int source_vocabulary, int target_vocabulary,
                    nn_trace traces[NN_TRACES]);

/* In a trace, a scan also takes one step on stand-ins, with a row for every sentence. */
typedef struct {
    nn_sequences inputs;
    nn_bundle fixed, initial;
    nn_direction direction;
    nn_step before, after;         /* that step: its stand-ins, and its results */
    const ag_tensor *first, *last; /* its part of the tape */
    nn_scanned result;
} nn_traced_scan;

/* The scan that x is a result of, or NULL. */
const nn_traced_scan *nn_scan_that_made(const ag_tensor *x);

/* Whether x is one of the stand-ins, which have no meaning outside their step. */
bool nn_is_stand_in(const ag_tensor *x);

/* The tensor `field` of each of the structs that `owners` point to. */
#define NN_TRACED(owners, field)                                                                  \
    ((nn_traced){{(owners)[0]->field, (owners)[1]->field, (owners)[2]->field, (owners)[3]->field, \
                  (owners)[4]->field}})

#endif
