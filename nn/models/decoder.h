/* The decoder writes the target a token at a time, starting from the encoder's last state. With y
 * the token before:
 *
 *     without attention:   h = cell(embed(y), h_previous)
 *                          logits = W h + b
 *
 *     the previous state   context = attend(h_previous, the encoder's states)
 *     attends (Bahdanau):  h = cell([embed(y); context], h_previous)
 *                          logits = W [h; context] + b
 *
 *     the current state    h = cell(embed(y), h_previous)
 *     attends (Luong):     context = attend(h, the encoder's states)
 *                          logits = W [h; context] + b
 *
 * With input feeding, Luong's cell gets [embed(y); the last step's context]. A model without
 * attention is one whose config has no `score`. */
#ifndef NN_MODELS_DECODER_H
#define NN_MODELS_DECODER_H

#include "nn/models/encoder.h"
#include "nn/models/model.h"
#include "nn/models/output.h"

/* What stands where in its nn_decoding. The state has each layer's h, then each layer's c, and then
 * the last context for input feeding. */
enum { NN_MEMORY_STATES, NN_MEMORY_KEYS, NN_MEMORY_MASK };
enum { NN_STATE_H = 0, NN_STATE_C = NN_MAX_LAYERS, NN_STATE_CONTEXT = 2 * NN_MAX_LAYERS };

/* An idea that a file in additions/ adds to a decoder. It is a struct that begins with this one. */
typedef struct nn_addition nn_addition;
struct nn_addition {
    void (*start)(const nn_addition *self, const nn_encoded *encoded, nn_decoding *decoding);
    nn_attended (*attend)(const nn_addition *self, nn_step *step, ag_tensor *query,
                          nn_memory memory);
    const nn_addition *next;
};

typedef struct {
    const nn_model_config *config;
    nn_embedding embedding;
    nn_attention attention;
    ag_tensor *context_gates; /* [hidden, gates * hidden], if the first cell gets a context */
    nn_cell cells[NN_MAX_LAYERS];
    nn_output output;
    const nn_addition *additions; /* a list, or NULL */
    const nn_addition *attending; /* the one that attends in nn_attend's stead, or NULL */
} nn_decoder;

/* The config is not copied. */
nn_decoder nn_decoder_new(nn_parameters *parameters, const nn_model_config *config);

/* These three serve nn_model's encode, step and all_steps. */
nn_decoding nn_decoder_start(const nn_decoder *decoder, const nn_encoded *encoded);
nn_prediction nn_decoder_step(const nn_decoder *decoder, ag_tensor *previous,
                              nn_decoding *decoding);
nn_prediction nn_decoder_all_steps(const nn_decoder *decoder, nn_sequences previous,
                                   nn_decoding decoding);

#endif
