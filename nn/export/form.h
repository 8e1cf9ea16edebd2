/* Turns an op's ONNX form, such as "Mul(a, Sigmoid(a))", into nodes. docs/onnx.md has the notation.
 */
#ifndef NN_EXPORT_FORM_H
#define NN_EXPORT_FORM_H

#include "nn/export/graph.h"

/* What the words of a form stand for. */
typedef struct nn_onnx_words nn_onnx_words;
struct nn_onnx_words {
    const char *const *inputs; /* a, b, c, ..., then NULL */

    /* The value of another word, such as `shape`; NULL if it has none. */
    const char *(*value)(const nn_onnx_words *words, const char *word);

    /* For operators' attributes, which must be the same at every size: NULL if the op's are not. */
    const ag_tensor *fixed;
};

/* The name of the result, or NULL if the form cannot be read. */
const char *nn_onnx_apply(nn_onnx_graph *graph, const char *form, const nn_onnx_words *words,
                          GError **error);

/* For the exporter's own forms, which have only inputs. A mistake in one aborts. */
const char *nn_onnx_apply_own(nn_onnx_graph *graph, const char *form, const char *const inputs[]);
#define NN_ONNX(graph, form, ...) \
    nn_onnx_apply_own(graph, form, (const char *[]){__VA_ARGS__, NULL})

#endif
