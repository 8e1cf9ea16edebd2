/* Numbers that change with the batch or the length. Each must be computed when the graph runs, from
 * the shapes of its tensors, so a formula is sought that gives its value in every trace:
 *
 *     factor * size * size * size + offset      with whole numbers, and up to three sizes */
#ifndef NN_EXPORT_SIZES_H
#define NN_EXPORT_SIZES_H

#include "nn/export/graph.h"
#include "nn/export/trace.h"

typedef struct nn_sizes nn_sizes;

/* It lives as long as `graph`, to which it adds the formulas' nodes. */
nn_sizes *nn_sizes_new(nn_onnx_graph *graph);

/* Lets formulas use the sizes of x, which is `value` in the graph. */
void nn_sizes_learn(nn_sizes *sizes, nn_traced x, const char *value);

/* A list of `count` whole numbers in the graph, or NULL if one of them has no formula. */
const char *nn_sizes_list(nn_sizes *sizes, int count, const nn_traced_number numbers[]);

nn_traced_number nn_traced_size(nn_traced x, int axis);
nn_traced_number nn_fixed_number(double value);
bool nn_is_fixed(nn_traced_number number);
bool nn_same_number(nn_traced_number a, nn_traced_number b);

#endif
