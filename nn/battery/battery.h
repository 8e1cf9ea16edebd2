/* The standard battery: what any op, layer or part must get right, whatever it computes.
 *
 * A gradient check passes when the wrong function is differentiated correctly. So the battery also
 * checks that sentences of a batch stay apart, that padding has no effect, that evaluation is not
 * random and that large inputs do no harm, and it reads the tape for what is suspicious. Each call
 * resets the tape and the seed. */
#ifndef NN_BATTERY_BATTERY_H
#define NN_BATTERY_BATTERY_H

#include "nn/models/architecture.h"
#include "nn/models/encoder.h"
#include "nn/models/search.h"
#include "nn/optim/optimizer.h"

typedef struct {
    bool ok;
    char text[768];     /* the first thing that is wrong, if anything is */
    char unusual[1024]; /* what may be a slip and may be meant, a line for each; it does not fail */
} nn_remark;

typedef struct {
    /* x is [batch, time, width], with padding past each of lengths[batch]. The result is
     * [batch, time, ...], of which the padding is ignored, or [batch, ...]. */
    ag_tensor *(*forward)(const void *layer, ag_tensor *x, const int lengths[]);
    const void *layer;
    int width;            /* 0 means 6 */
    bool positive_inputs; /* as for a logarithm */
    bool may_overflow;    /* as e^x does: leave out the large inputs */
    const nn_parameters
        *parameters;     /* optional: the layer's, each of which must then have an effect */
    unsigned on_purpose; /* see nn_purpose */
} nn_layer_test;

nn_remark nn_check_layer(nn_layer_test test);

/* For an op that maps x [rows, width] to [rows, ...]. The test's forward and layer are ignored. */
nn_remark nn_check_op(ag_tensor *(*op)(ag_tensor *x), nn_layer_test test);

/* These add what any part of that kind must do. */
nn_remark nn_check_cell(const nn_cell_kind *kind);
nn_remark nn_check_score(const nn_score_kind *kind);
nn_remark nn_check_normalizer(const nn_normalizer_kind *kind);
nn_remark nn_check_encoder(const nn_encoder_kind *kind);
nn_remark nn_check_architecture(const nn_model_kind *kind);
nn_remark nn_check_optimizer(const nn_optimizer_kind *kind);
nn_remark nn_check_search(const nn_search_kind *kind);

/* The same for a registered part of any family. */
nn_remark nn_check_part(nn_family family, const nn_part *part);

/* An architecture with options of your choice. Both vocabularies need at least 8 words. */
nn_remark nn_check_model(const nn_model_kind *kind, nn_model_config config);

#endif
