/* A model as ONNX files, for other runtimes. The graphs are traced from the tape, so any model
 * whose ops have an ONNX form exports. docs/onnx.md describes the files. */
#ifndef NN_EXPORT_EXPORT_H
#define NN_EXPORT_EXPORT_H

#include "nn/translator/translator.h"

/* Writes encoder.onnx and decoder.onnx into `folder`, which is made if need be. If the model cannot
 * be exported, the error names the layer, and nothing is written. */
bool nn_export_model(const nn_model *model, int source_vocabulary, int target_vocabulary,
                     const char *folder, GError **error);

/* The same, with the vocabularies and tokenizers beside them. An earlier export in `folder` is
 * replaced whole or not at all. */
bool nn_translator_export(const nn_translator *translator, const char *folder, GError **error);

#endif
