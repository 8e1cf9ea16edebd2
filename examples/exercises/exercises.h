/* What each exercise must define. Its own file says what to do. */
#ifndef EXAMPLES_EXERCISES_EXERCISES_H
#define EXAMPLES_EXERCISES_EXERCISES_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nn/core.h"

/* Any exercise may define this. It runs before the check. */
void investigate(void);

/* 1a */
double nudged_slope(double (*f)(double), double x, double nudge);

/* 1b */
typedef struct {
    int input[2];    /* places on the tape; -1 for none */
    double slope[2]; /* d value / d input */
    double gradient; /* starts at 0 */
} tape_entry;
void run_backward(tape_entry tape[], int length);

/* 2a */
void tanh_backward(ag_tensor *y);

/* 2b */
void descent_step(const nn_parameters *parameters, ag_real rate);

/* 3a */
int encode_tokens(const char *const tokens[], const char *const vocabulary[], int ids[]);

/* 3b */
ag_tensor *mean_vector(ag_tensor *vectors, ag_tensor *mask);

/* 4a */
ag_tensor *gru_step(ag_tensor *x_gates, ag_tensor *h_gates, ag_tensor *h);

/* 4b */
double slope_by_u(double u, double keep, const double x[], int steps);

/* 5a */
ag_tensor *forced_loss(const nn_model *model, nn_decoding decoding, nn_sentence target);

/* 5b */
ag_tensor *last_states(ag_tensor *states, int batch, const int lengths[]);

/* 6a */
int best_translation(int count, const double log_probability[], const int length[], double alpha);

/* 6b */
double word_precision(nn_sentence said, nn_sentence reference);

/* 7a */
double bits_of(ag_tensor *logits, ag_tensor *ids);

/* 7b */
int crossings(int count, const int source_of[]);

/* 8a */
ag_tensor *masked_softmax(ag_tensor *scores, ag_tensor *mask);

/* 8b */
ag_tensor *context_of(ag_tensor *query, ag_tensor *states);

/* 9a */
void window_weights(int source, int centre, int radius, ag_real weight[]);

/* 9b */
ag_tensor *concat_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys);

/* 10a */
int merge_pair(int ids[], int length, int left, int right, int merged);

/* 10b */
ag_tensor *coverage_loss(ag_tensor *weights);

/* 11a */
bool should_stop(int epochs, const double bleu[], int patience);

/* 11b */
ag_tensor *surprise(ag_tensor *logits, ag_tensor *one_hot);

/* 12a */
ag_tensor *layer_norm(ag_tensor *x);

/* 12b */
ag_tensor *split_heads(ag_tensor *x, int heads);

/* 13a */
double quantize_vector(int count, const ag_real x[], signed char bytes[]);

/* 13b */
typedef struct {
    int key[3];
    long time[3]; /* 0 for an empty place */
    long clock;
} small_cache;
bool cache_has(small_cache *cache, int key);

#endif
