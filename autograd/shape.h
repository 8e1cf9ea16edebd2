/* The type of a tensor's numbers, and the sizes of its axes. */
#ifndef AUTOGRAD_SHAPE_H
#define AUTOGRAD_SHAPE_H

#include <stdbool.h>
#include <stddef.h>

/* The float build trains; the double build (make REAL=double) checks gradients. */
#ifdef AG_DOUBLE
typedef double ag_real;
#else
typedef float ag_real;
#endif

enum { AG_MAX_RANK = 4 };

typedef struct {
    int rank; /* 0 for a single number */
    int size[AG_MAX_RANK];
} ag_shape;

/* AG_SHAPE(2, 3) is two rows of three. */
#define AG_SHAPE(...) ((ag_shape){sizeof((int[]){__VA_ARGS__}) / sizeof(int), {__VA_ARGS__}})
#define AG_SCALAR ((ag_shape){0, {0}})

size_t ag_shape_count(ag_shape shape);
bool ag_shape_equal(ag_shape a, ag_shape b);

/* ag_shape_text(x->shape).text is "[2, 3]", until the end of the statement. */
typedef struct {
    char text[64];
} ag_text;
ag_text ag_shape_text(ag_shape shape);

#endif
