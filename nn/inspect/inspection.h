/* A trained model's pass over one pair, kept on the tape for the tools in autograd/inspect/:
 *
 *     nn_inspection inspection = nn_inspection_begin(translator->model, reading, "");
 *     ag_backward(inspection.loss);
 *     ag_print_gradient(ag_find("decoder/step 3/attention/weights"));
 *     nn_inspection_end(inspection);
 */
#ifndef NN_INSPECT_INSPECTION_H
#define NN_INSPECT_INSPECTION_H

#include "autograd/inspect/gradient_check.h"
#include "autograd/stand_ins.h"
#include "nn/inspect/reading.h"

typedef struct {
    ag_tensor *losses; /* [target]: -log p of each target token */
    ag_tensor *loss;   /* their mean */

    /* The gradients go to these, so the model stays as it is and other threads can go on using it.
     * ag_find finds them by the parameters' paths. */
    ag_stand_ins stand_ins;
    ag_mode mode; /* to put back */
} nn_inspection;

/* Resets the tape and runs the model on it, teacher-forced and without dropout. Only the parameters
 * whose path begins with `prefix` get gradients, which start at zero; with NULL, none do. */
nn_inspection nn_inspection_begin(const nn_model *model, const nn_reading *reading,
                                  const char *prefix);

/* Resets the tape. */
void nn_inspection_end(nn_inspection inspection);

/* Backward from the loss of one target token. */
void nn_inspection_backward_from(nn_inspection inspection, int time);

/* After backward: the length of the gradient at each token's embedding. */
void nn_gradient_by_token(nn_side side, float norms[], int tokens);

/* The parameter that the model looks that side's tokens up in. Resets the tape. */
const ag_tensor *nn_embedding_table(const nn_model *model, nn_side side);

/* Runs the pair forward and backward. Fails, naming the op, if a NaN or an infinity is made. */
bool nn_reading_trace_nans(const nn_reading *reading, const nn_model *model, GError **error);

/* ag_check_function on the loss as training computes it: with dropout and label smoothing, and with
 * a second, shorter pair in the batch. */
ag_verdict nn_reading_check_gradients(const nn_reading *reading, const nn_translator *translator);

/* ---- For the engine ---- */

/* As nn_inspection_begin, but the tape stays empty, and there is no loss. */
nn_inspection nn_inspection_open(const nn_model *model, const char *prefix);

/* Takes the step that should write token `time` of one target, given the tokens before it. */
nn_prediction nn_take_step(const nn_model *model, nn_decoding *decoding, nn_sentence target,
                           int time);

#endif
