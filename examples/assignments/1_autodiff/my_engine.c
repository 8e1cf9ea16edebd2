/* Assignment 1: an autodiff engine of your own. Read README.md, and my_engine.h for what each
 * function must do. To check your work: make assignment N=1 */
#include "examples/assignments/1_autodiff/my_engine.h"

struct my_matrix {
    int rows, columns;
    double *values, *gradient; /* [rows * columns] each */
    /* Add whatever a matrix must remember about how it was made. */
};

int my_rows(const my_matrix *x)
{
    return x->rows;
}

int my_columns(const my_matrix *x)
{
    return x->columns;
}

const double *my_values(const my_matrix *x)
{
    return x->values;
}

const double *my_gradient(const my_matrix *x)
{
    return x->gradient;
}

/* ---- Part 1: the tape ---- */

my_matrix *my_matrix_new(int rows, int columns, const double values[])
{
    NOT_WRITTEN(rows, columns, values);
}

my_matrix *my_sum(my_matrix *x)
{
    NOT_WRITTEN(x);
}

void my_backward(my_matrix *loss)
{
    NOT_WRITTEN(loss);
}

void my_tape_reset(void)
{
    NOT_WRITTEN(0);
}

/* ---- Parts 2 and 3: element by element ---- */

my_matrix *my_add(my_matrix *a, my_matrix *b)
{
    NOT_WRITTEN(a, b);
}

my_matrix *my_multiply(my_matrix *a, my_matrix *b)
{
    NOT_WRITTEN(a, b);
}

/* ---- Part 4: the matrix product and tanh ---- */

my_matrix *my_product(my_matrix *a, my_matrix *b)
{
    NOT_WRITTEN(a, b);
}

my_matrix *my_tanh(my_matrix *x)
{
    NOT_WRITTEN(x);
}

/* ---- Part 5: the cross-entropy ---- */

my_matrix *my_cross_entropy(my_matrix *logits, const int labels[])
{
    NOT_WRITTEN(logits, labels);
}

/* ---- Part 6: a step of gradient descent ---- */

double my_descend(my_classifier *classifier, int rows, const double inputs[], const int labels[],
                  double rate)
{
    NOT_WRITTEN(classifier, rows, inputs, labels, rate);
}

/* Runs before the checks. It is yours, for trying things out and for the written questions. */
void investigate(void)
{
}
