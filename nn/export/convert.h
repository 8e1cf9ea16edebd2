/* From tensors on the tape to values in an ONNX graph. Whatever differs between the traces in a way
 * that the graph could not follow is refused, with the path of its layer. */
#ifndef NN_EXPORT_CONVERT_H
#define NN_EXPORT_CONVERT_H

#include "nn/export/form.h"
#include "nn/export/sizes.h"

typedef struct {
    nn_onnx_graph *graph;
    nn_sizes *sizes;
    GHashTable *values; /* the name of each nn_traced that has one */
    GError *error;      /* the first refusal; the graph is of no use after one */

    /* While a scan's step is converted: its graph, and the tensors that belong there. */
    nn_onnx_graph *body;
    GHashTable *in_body;

    nn_traced_number batch, source; /* for naming the axes of inputs and outputs */
} nn_converter;

nn_converter nn_converter_new(const char *name, nn_traced_number batch, nn_traced_number source);

/* Frees the converter, and returns its file or its refusal. */
GBytes *nn_converter_finish(nn_converter *c, GError **error);

/* The name of x's value. Adds the nodes that compute it, unless they are there. */
const char *nn_convert(nn_converter *c, nn_traced x);

/* Says that x is `value`, however the tape made it. */
void nn_bind(nn_converter *c, nn_traced x, const char *value);

/* Records why x's layer cannot be exported. Returns a name to go on with. */
const char *nn_refuse(nn_converter *c, const ag_tensor *x, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Whether x is there, and not NULL. It is refused if that differs between the traces. */
bool nn_is_present(nn_converter *c, nn_traced x);

nn_onnx_type nn_type_of(const nn_converter *c, nn_traced x);

/* In scan.c: binds all results of the scan that made x. */
void nn_convert_scan(nn_converter *c, nn_traced x);

#endif
