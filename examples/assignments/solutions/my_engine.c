/* A solution to assignment 1. */
#include "examples/assignments/1_autodiff/my_engine.h"

struct my_matrix {
    int rows, columns;
    double *values, *gradient;
    my_matrix *a, *b;               /* the inputs, or NULL */
    const int *labels;              /* of a cross-entropy */
    void (*backward)(my_matrix *y); /* adds y's share to the inputs' gradients */
    my_matrix *previous;            /* on the tape */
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

static my_matrix *last;

static int count(const my_matrix *x)
{
    return x->rows * x->columns;
}

/* A matrix of zeros at the end of the tape. */
static my_matrix *record(int rows, int columns, my_matrix *a, my_matrix *b,
                         void (*backward)(my_matrix *y))
{
    my_matrix *y = malloc(sizeof *y);
    *y = (my_matrix){rows, columns, .a = a, .b = b, .backward = backward, .previous = last};
    y->values = calloc(count(y), sizeof(double));
    y->gradient = calloc(count(y), sizeof(double));
    return last = y;
}

my_matrix *my_matrix_new(int rows, int columns, const double values[])
{
    my_matrix *x = record(rows, columns, NULL, NULL, NULL);
    memcpy(x->values, values, count(x) * sizeof(double));
    return x;
}

static void sum_backward(my_matrix *y)
{
    for (int i = 0; i < count(y->a); i++)
        y->a->gradient[i] += y->gradient[0];
}

my_matrix *my_sum(my_matrix *x)
{
    my_matrix *y = record(1, 1, x, NULL, sum_backward);
    for (int i = 0; i < count(x); i++)
        y->values[0] += x->values[i];
    return y;
}

void my_backward(my_matrix *loss)
{
    loss->gradient[0] = 1;
    for (my_matrix *y = loss; y; y = y->previous)
        if (y->backward)
            y->backward(y);
}

void my_tape_reset(void)
{
    while (last) {
        my_matrix *x = last;
        last = x->previous;
        free(x->values);
        free(x->gradient);
        free(x);
    }
}

/* ---- Parts 2 and 3: element by element ---- */

/* The element of x that goes into element i of y. */
static int source_of(const my_matrix *x, const my_matrix *y, int i)
{
    const int row = x->rows == 1 ? 0 : i / y->columns;
    const int column = x->columns == 1 ? 0 : i % y->columns;
    return row * x->columns + column;
}

static my_matrix *record_pair(my_matrix *a, my_matrix *b, void (*backward)(my_matrix *y))
{
    return record(a->rows > b->rows ? a->rows : b->rows,
                  a->columns > b->columns ? a->columns : b->columns, a, b, backward);
}

static void add_backward(my_matrix *y)
{
    for (int i = 0; i < count(y); i++) {
        y->a->gradient[source_of(y->a, y, i)] += y->gradient[i];
        y->b->gradient[source_of(y->b, y, i)] += y->gradient[i];
    }
}

my_matrix *my_add(my_matrix *a, my_matrix *b)
{
    my_matrix *y = record_pair(a, b, add_backward);
    for (int i = 0; i < count(y); i++)
        y->values[i] = a->values[source_of(a, y, i)] + b->values[source_of(b, y, i)];
    return y;
}

static void multiply_backward(my_matrix *y)
{
    for (int i = 0; i < count(y); i++) {
        const int in_a = source_of(y->a, y, i), in_b = source_of(y->b, y, i);
        y->a->gradient[in_a] += y->gradient[i] * y->b->values[in_b];
        y->b->gradient[in_b] += y->gradient[i] * y->a->values[in_a];
    }
}

my_matrix *my_multiply(my_matrix *a, my_matrix *b)
{
    my_matrix *y = record_pair(a, b, multiply_backward);
    for (int i = 0; i < count(y); i++)
        y->values[i] = a->values[source_of(a, y, i)] * b->values[source_of(b, y, i)];
    return y;
}

/* ---- Part 4: the matrix product and tanh ---- */

static void product_backward(my_matrix *y)
{
    const my_matrix *a = y->a, *b = y->b;
    for (int i = 0; i < y->rows; i++)
        for (int k = 0; k < a->columns; k++)
            for (int j = 0; j < y->columns; j++) {
                const double above = y->gradient[i * y->columns + j];
                a->gradient[i * a->columns + k] += above * b->values[k * b->columns + j];
                b->gradient[k * b->columns + j] += above * a->values[i * a->columns + k];
            }
}

my_matrix *my_product(my_matrix *a, my_matrix *b)
{
    my_matrix *y = record(a->rows, b->columns, a, b, product_backward);
    for (int i = 0; i < y->rows; i++)
        for (int k = 0; k < a->columns; k++)
            for (int j = 0; j < y->columns; j++)
                y->values[i * y->columns + j] +=
                    a->values[i * a->columns + k] * b->values[k * b->columns + j];
    return y;
}

static void tanh_backward(my_matrix *y)
{
    for (int i = 0; i < count(y); i++)
        y->a->gradient[i] += y->gradient[i] * (1 - y->values[i] * y->values[i]);
}

my_matrix *my_tanh(my_matrix *x)
{
    my_matrix *y = record(x->rows, x->columns, x, NULL, tanh_backward);
    for (int i = 0; i < count(y); i++)
        y->values[i] = tanh(x->values[i]);
    return y;
}

/* ---- Part 5: the cross-entropy ---- */

/* log Σ e^z. With the largest z taken out first, no power overflows. */
static double log_sum_exp(const double z[], int classes)
{
    double largest = z[0], sum = 0;
    for (int j = 1; j < classes; j++)
        largest = fmax(largest, z[j]);
    for (int j = 0; j < classes; j++)
        sum += exp(z[j] - largest);
    return largest + log(sum);
}

static void cross_entropy_backward(my_matrix *y)
{
    const my_matrix *logits = y->a;
    const double share = y->gradient[0] / logits->rows;
    for (int i = 0; i < logits->rows; i++) {
        const double *z = logits->values + i * logits->columns;
        const double total = log_sum_exp(z, logits->columns);
        for (int j = 0; j < logits->columns; j++)
            logits->gradient[i * logits->columns + j] +=
                share * (exp(z[j] - total) - (j == y->labels[i]));
    }
}

my_matrix *my_cross_entropy(my_matrix *logits, const int labels[])
{
    my_matrix *y = record(1, 1, logits, NULL, cross_entropy_backward);
    y->labels = labels;
    for (int i = 0; i < logits->rows; i++) {
        const double *z = logits->values + i * logits->columns;
        y->values[0] += (log_sum_exp(z, logits->columns) - z[labels[i]]) / logits->rows;
    }
    return y;
}

/* ---- Part 6: a step of gradient descent ---- */

static void move(double weights[], const my_matrix *on_tape, double rate)
{
    for (int i = 0; i < count(on_tape); i++)
        weights[i] -= rate * on_tape->gradient[i];
}

double my_descend(my_classifier *classifier, int rows, const double inputs[], const int labels[],
                  double rate)
{
    my_tape_reset();
    my_matrix *x = my_matrix_new(rows, classifier->features, inputs);
    my_matrix *w1 = my_matrix_new(classifier->features, classifier->hidden, classifier->w1);
    my_matrix *b1 = my_matrix_new(1, classifier->hidden, classifier->b1);
    my_matrix *w2 = my_matrix_new(classifier->hidden, classifier->classes, classifier->w2);
    my_matrix *b2 = my_matrix_new(1, classifier->classes, classifier->b2);

    my_matrix *hidden = my_tanh(my_add(my_product(x, w1), b1));
    my_matrix *loss = my_cross_entropy(my_add(my_product(hidden, w2), b2), labels);
    my_backward(loss);
    move(classifier->w1, w1, rate);
    move(classifier->b1, b1, rate);
    move(classifier->w2, w2, rate);
    move(classifier->b2, b2, rate);
    return loss->values[0];
}
