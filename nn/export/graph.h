/* Builds an ONNX file. A graph is a list of nodes, which pass values to each other by name. */
#ifndef NN_EXPORT_GRAPH_H
#define NN_EXPORT_GRAPH_H

#include "autograd/tensor.h"
#include "nn/base/error.h"

typedef struct nn_onnx_graph nn_onnx_graph;
typedef struct Onnx__NodeProto nn_onnx_node;

/* The graph of a file. It owns all that the functions below return. */
nn_onnx_graph *nn_onnx_graph_new(const char *name);
void nn_onnx_graph_free(nn_onnx_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_onnx_graph, nn_onnx_graph_free)

/* The body of a loop. It can read the values of the graph around it. */
nn_onnx_graph *nn_onnx_body_new(nn_onnx_graph *outer);

/* The file's bytes, or NULL if it is past the format's limit of 2 GB. */
GBytes *nn_onnx_serialize(nn_onnx_graph *graph, GError **error);

/* Zeroed memory, and text, that live as long as the graph. */
void *nn_onnx_allocate(nn_onnx_graph *graph, size_t bytes);
const char *nn_onnx_text(nn_onnx_graph *graph, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- Inputs and outputs ---- */

typedef enum { NN_ONNX_FLOAT = 1, NN_ONNX_INT = 7, NN_ONNX_BOOL = 9 } nn_onnx_element;

typedef struct {
    nn_onnx_element element;
    ag_shape shape;                 /* a size of 0 is known only at run time... */
    const char *label[AG_MAX_RANK]; /* ...and may have a name, such as "batch" */
} nn_onnx_type;

/* With a NULL name, these choose one. The input's is returned. */
const char *nn_onnx_input(nn_onnx_graph *graph, const char *name, nn_onnx_type type);
void nn_onnx_output(nn_onnx_graph *graph, const char *name, const char *value, nn_onnx_type type);

/* ---- Constants. Each is stored once, and its name is returned. ---- */

const char *nn_onnx_tensor(nn_onnx_graph *graph, const ag_tensor *x);
const char *nn_onnx_float(nn_onnx_graph *graph, float value);
const char *nn_onnx_int(nn_onnx_graph *graph, int64_t value);
const char *nn_onnx_ints(nn_onnx_graph *graph, int count, const int64_t values[]);

/* ---- Nodes ---- */

/* Nodes are named after this layer path from now on. */
void nn_onnx_set_layer(nn_onnx_graph *graph, const char *path);

/* A node joins the graph with its first output, so after the nodes that make its inputs. */
nn_onnx_node *nn_onnx_node_new(nn_onnx_graph *graph, const char *operator_name);
void nn_onnx_add_input(nn_onnx_graph *graph, nn_onnx_node *node, const char *value);
const char *nn_onnx_add_output(nn_onnx_graph *graph, nn_onnx_node *node);

void nn_onnx_set_int(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, int64_t value);
void nn_onnx_set_ints(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, int count,
                      const int64_t values[]);
void nn_onnx_set_float(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, float value);
void nn_onnx_set_text(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, const char *text);
void nn_onnx_set_body(nn_onnx_graph *graph, nn_onnx_node *node, nn_onnx_graph *body);

#endif
