/* What assignment 3 must define, besides its model. README.md explains each part. Leave this file
 * as it is. */
#ifndef MY_SEQ2SEQ_H
#define MY_SEQ2SEQ_H

#include "examples/assignments/assignment.h"
#include "nn/core.h"
#include "nn/translator/dataset.h" /* nn_example: a source and a target, each ending in <eos> */

/* ---- Part 2: attention ---- */

/* query is [batch, width] and states is [batch, source, width]. mask is [batch, source], with 1 at
 * real tokens and 0 at padding. The result has a context [batch, width] and weights [batch,
 * source].
 */
nn_attended my_attend(ag_tensor *query, ag_tensor *states, ag_tensor *mask);

/* ---- Part 4: the masked loss ---- */

/* logits is [batch, time, words], and targets is [batch, time], with NN_PAD as its padding. The
 * result is one number: the mean cross-entropy of the tokens that are not padding. */
ag_tensor *my_masked_loss(ag_tensor *logits, ag_tensor *targets);

/* ---- Part 5: teacher forcing ---- */

/* That loss for pairs[count]. It must work for any model, through model->encode and model->step. */
ag_tensor *my_batch_loss(const nn_model *model, int count, const nn_example pairs[]);

/* ---- Part 6: the training loop ---- */

typedef struct {
    int epochs, batch; /* passes over all the pairs, and pairs in a step */
    double rate;       /* of the first step */
    double max_norm;   /* for clipping */
} my_plan;

/* Trains any model on pairs[count]. */
void my_train(nn_model *model, int count, const nn_example pairs[], my_plan plan);

#endif
