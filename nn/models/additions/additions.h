/* Published additions to the recurrent decoder. Each is one file here, which joins a layer from
 * nn/layers/ to the decoder. Any of them goes with any other. */
#ifndef NN_MODELS_ADDITIONS_ADDITIONS_H
#define NN_MODELS_ADDITIONS_ADDITIONS_H

#include "nn/models/decoder.h"

/* The parts of the decoder's nn_decoding that are theirs. */
enum { NN_MEMORY_LENGTH = NN_MEMORY_MASK + 1, NN_MEMORY_WORDS, NN_MEMORY_SENTENCE };
enum { NN_STATE_TIME = NN_STATE_CONTEXT + 1, NN_STATE_COVERED };

/* Why the config describes no decoder, or NULL. */
const char *nn_decoder_objection(const nn_model_config *config);

/* Makes those that the decoder's config asks for. */
void nn_make_additions(nn_model *model, nn_decoder *decoder);

void nn_add_lexical(nn_model *model, nn_decoder *decoder);
void nn_add_local(nn_model *model, nn_decoder *decoder);
void nn_add_coverage(nn_model *model, nn_decoder *decoder);
void nn_add_copying(nn_model *model, const nn_decoder *decoder);

/* For those files: a struct of that size, which begins with `functions`, joins the decoder. */
void *nn_addition_new(nn_model *model, nn_decoder *decoder, size_t size, nn_addition functions);

#endif
