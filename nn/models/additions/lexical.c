/* An encoder's state knows its neighbours too, so attention can learn of a word without looking at
 * it. Lexical attention (after Nguyen and Chiang 2018) still scores the states, but
 *
 *     context = Σ a_i (W embed(x_i) + b)
 *
 * It has to look at the word itself, which gives truer alignments. */
#include "nn/models/additions/additions.h"

typedef struct {
    nn_addition addition;
    nn_linear linear;
} lexical;

static void start(const nn_addition *addition, const nn_encoded *encoded, nn_decoding *decoding)
{
    const lexical *self = (const lexical *)addition;
    ag_tensor *words =
        nn_linear_forward(&self->linear, encoded->inputs.rows); /* [tokens, hidden] */
    decoding->memory.part[NN_MEMORY_STATES] = nn_unpack(nn_with_rows(encoded->inputs, words));
}

void nn_add_lexical(nn_model *model, nn_decoder *decoder)
{
    const nn_model_config *config = decoder->config;
    lexical *self = nn_addition_new(model, decoder, sizeof *self, (nn_addition){.start = start});
    self->linear = nn_linear_new(&model->parameters, "lexical", config->embed, config->hidden);
}
