/* What assignment 4 must define. README.md explains each part. Leave this file as it is. */
#ifndef MY_SEARCH_H
#define MY_SEARCH_H

#include "examples/assignments/assignment.h"
#include "nn/core.h"

/* ---- Part 1: the best ways to go on ---- */

/* There are `rows` unfinished translations. so_far[rows] is the log probability of each, and
 * next[rows * words] is that of each token that could follow it, row by row. Fills chosen[wanted]
 * with the best pairs of a row and a token, the best first. It never chooses NN_PAD or NN_SOS.
 * Returns how many it chose, which is less than `wanted` only if there are no more. */
int my_choose(int rows, int words, const double so_far[], const ag_real next[], int wanted,
              nn_choice chosen[]);

/* ---- Parts 2 and 3: beam search, and its length penalty ---- */

enum { MY_MOST_BEAM = 16, MY_MOST_LENGTH = 128 };

typedef struct {
    int ids[MY_MOST_LENGTH]; /* without NN_SOS; the last is NN_EOS, unless max_length cut it short
                              */
    int length;              /* which counts that NN_EOS */
    double log_probability;  /* without any penalty */
} my_translation;

/* The best translation of one sentence. beam and max_length are from 1 to the limits above. */
my_translation my_beam_search(const nn_model *model, nn_sentence source, int beam, double alpha,
                              int max_length);

/* ---- Parts 4 and 5: BLEU ---- */

/* The caller starts these at zero. Entry n - 1 of an array is about the n-grams. */
typedef struct {
    long matches[4], totals[4];
    long translation_length, reference_length;
} my_bleu_counts;

/* Adds one sentence to the counts. Both are lists of words that end with NULL. */
void my_bleu_add(my_bleu_counts *counts, char *const translation[], char *const reference[]);

/* From 0 to 100. */
double my_bleu(const my_bleu_counts *counts);

/* ---- Parts 6 and 7: byte-pair encoding ---- */

/* The symbols 0 to 255 are bytes. Merge number k joins two symbols into the new symbol 256 + k. */
typedef struct {
    int left, right;
} my_merge;

enum { MY_MOST_BYTES = 64, MY_MOST_MERGES = 256 };

/* Cuts a word of at most MY_MOST_BYTES into symbols[], by merges[count]. Returns their number. */
int my_bpe_encode(const char *word, int count, const my_merge merges[], int symbols[]);

/* Learns up to `most` merges, which is at most MY_MOST_MERGES, and returns their number. words[i]
 * occurs frequencies[i] times in the text. */
int my_bpe_learn(int word_count, const char *const words[], const int frequencies[], int most,
                 my_merge merges[]);

#endif
