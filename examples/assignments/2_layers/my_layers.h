/* What assignment 2 must define. README.md explains each part. Leave this file as it is. */
#ifndef MY_LAYERS_H
#define MY_LAYERS_H

#include "examples/assignments/assignment.h"
#include "nn/core.h"

/* ---- Part 1: Embedding and Linear ---- */

typedef struct {
    ag_tensor *table; /* [words, width] */
} my_embedding;

my_embedding my_embedding_new(nn_parameters *parameters, const char *name, int words, int width);

/* ids [batch, time] give [batch, time, width]. */
ag_tensor *my_embedding_forward(const my_embedding *embedding, ag_tensor *ids);

typedef struct {
    ag_tensor *weight; /* [in, out] */
    ag_tensor *bias;   /* [out] */
} my_linear;

my_linear my_linear_new(nn_parameters *parameters, const char *name, int in, int out);

/* [..., in] gives [..., out]. */
ag_tensor *my_linear_forward(const my_linear *linear, ag_tensor *x);

/* ---- Part 2: one step of an LSTM ---- */

/* The four quarters of the gates are, in this order: input, forget, update and output. */
typedef struct {
    my_linear input;      /* W [in, 4 * hidden] and b [4 * hidden] */
    ag_tensor *recurrent; /* U [hidden, 4 * hidden] */
} my_lstm;

typedef struct {
    ag_tensor *h, *c; /* [batch, hidden] each */
} my_state;

my_lstm my_lstm_new(nn_parameters *parameters, const char *name, int in, int hidden);

/* x is [batch, in]. */
my_state my_lstm_step(const my_lstm *lstm, ag_tensor *x, my_state previous);

/* ---- Part 3: the LSTM over a padded batch ---- */

typedef struct {
    ag_tensor *outputs; /* [batch, time, hidden]: h after each token, and zeros at the padding */
    my_state last;      /* each sentence's state after its own last token */
} my_run;

/* x is [batch, time, in]. Sentence i has lengths[i] tokens, at least 1, and then padding. */
my_run my_lstm_run(const my_lstm *lstm, ag_tensor *x, const int lengths[]);

/* ---- Part 4: clipping ---- */

/* Shortens the gradient to max_norm if it is longer. Returns the norm from before. */
double my_clip(const nn_parameters *parameters, double max_norm);

/* ---- Part 5: Adam ---- */

/* The caller starts all of this at zero. Each array has room for one number for every weight of
 * all the parameters together. */
typedef struct {
    int steps;
    double *mean, *square;
} my_adam;

/* Moves the parameters, and then sets their gradients to zero. */
void my_adam_step(my_adam *adam, const nn_parameters *parameters, double rate);

/* ---- Part 6: writing a sentence ---- */

typedef struct {
    my_embedding embedding;
    my_lstm lstm;
    my_linear output; /* from h to a logit for each word */
} my_language_model;

/* Draws tokens into ids[] until it has drawn NN_EOS or has `most` of them, and returns how many
 * there are. NN_EOS is written and counted, but the NN_SOS that starts it all is not. */
int my_write_sentence(const my_language_model *model, ag_random *random, int ids[], int most);

#endif
