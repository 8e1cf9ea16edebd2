/* What assignment 1 must define. README.md explains each part. Leave this file as it is. */
#ifndef MY_ENGINE_H
#define MY_ENGINE_H

#include "examples/assignments/assignment.h"

/* ---- Part 1: the tape ---- */

/* A matrix on your tape. Only your own file knows what is in this struct. */
typedef struct my_matrix my_matrix;

/* A matrix with a copy of values[rows * columns], which go row by row, and a gradient of zeros. */
my_matrix *my_matrix_new(int rows, int columns, const double values[]);

int my_rows(const my_matrix *x);
int my_columns(const my_matrix *x);
const double *my_values(const my_matrix *x);   /* row by row */
const double *my_gradient(const my_matrix *x); /* d loss / d x, in the same order */

/* The sum of all elements, [1, 1]. */
my_matrix *my_sum(my_matrix *x);

/* Fills in the gradient of every matrix that leads to `loss`, which is [1, 1]. It is called at most
 * once between two resets. */
void my_backward(my_matrix *loss);

/* Frees every matrix, and leaves the tape empty. */
void my_tape_reset(void);

/* ---- Parts 2 and 3: element by element, first for equal shapes and then with broadcasting ---- */

my_matrix *my_add(my_matrix *a, my_matrix *b);
my_matrix *my_multiply(my_matrix *a, my_matrix *b);

/* ---- Part 4 ---- */

/* The matrix product: [n, k] and [k, m] give [n, m]. */
my_matrix *my_product(my_matrix *a, my_matrix *b);
my_matrix *my_tanh(my_matrix *x);

/* ---- Part 5 ---- */

/* The mean over the rows of -log softmax(row)[label], as [1, 1]. logits is [rows, classes].
 * labels[rows] stays as it is until the next reset, so you may keep the pointer. */
my_matrix *my_cross_entropy(my_matrix *logits, const int labels[]);

/* ---- Part 6 ---- */

/* logits = tanh(x W1 + b1) W2 + b2. The weights are plain arrays, so they outlive the tape. */
typedef struct {
    int features, hidden, classes;
    double *w1, *b1; /* [features, hidden] and [1, hidden] */
    double *w2, *b2; /* [hidden, classes] and [1, classes] */
} my_classifier;

/* One step of gradient descent on inputs[rows * features] and labels[rows]. It changes the four
 * arrays, and returns the loss from before the change. */
double my_descend(my_classifier *classifier, int rows, const double inputs[], const int labels[],
                  double rate);

#endif
