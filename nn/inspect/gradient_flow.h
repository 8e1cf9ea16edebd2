/* How the gradient of one pair's loss flows through a model. */
#ifndef NN_INSPECT_GRADIENT_FLOW_H
#define NN_INSPECT_GRADIENT_FLOW_H

#include "nn/inspect/reading.h"

typedef struct {
    const nn_reading *reading;
    double loss;
    int layer_count;
    const char **layers; /* [layer_count]: their paths */
    float *by_layer;     /* [layer_count]: the norm of the gradient of each one's parameters */
    /* These two are taken at the first cell's state or, in a model without, at the embeddings. */
    float *by_source_step; /* [source]: of the loss */
    float *by_target_step; /* [target]: of the last token's loss alone */
} nn_flow;

/* The reading must outlive the result. This resets the tape. */
nn_flow *nn_flow_new(const nn_translator *translator, const nn_reading *reading);
void nn_flow_free(nn_flow *flow);

/* Three charts, with a series for each flow. */
bool nn_flows_draw_figure(nn_flow *const flows[], int count, nn_figure figure, GError **error);
bool nn_flows_draw(nn_flow *const flows[], int count, const char *path, GError **error);

#endif
