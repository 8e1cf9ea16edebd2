/* Coverage (nn/layers/coverage.h) in a decoder, whose state carries the attention so far. */
#include "nn/layers/coverage.h"

#include "nn/models/additions/additions.h"

typedef struct {
    nn_addition addition;
    const nn_attention *attention;
    const nn_addition *inner; /* what attended before this was added; NULL for nn_attend */
    nn_coverage coverage;
} covering;

static void start(const nn_addition *addition, const nn_encoded *encoded, nn_decoding *decoding)
{
    (void)addition, (void)encoded;
    decoding->state.part[NN_STATE_COVERED] = ag_scale(decoding->memory.part[NN_MEMORY_MASK], 0);
}

static nn_attended attend(const nn_addition *addition, nn_step *step, ag_tensor *query,
                          nn_memory memory)
{
    const covering *self = (const covering *)addition;
    ag_tensor **covered = &step->state.part[NN_STATE_COVERED]; /* [rows, source] */
    memory.bias = nn_coverage_bias(&self->coverage, query, *covered);
    nn_attended attended = self->inner ? self->inner->attend(self->inner, step, query, memory)
                                       : nn_attend(self->attention, query, memory);
    *covered = ag_add(*covered, attended.weights);
    return attended;
}

void nn_add_coverage(nn_model *model, nn_decoder *decoder)
{
    const nn_addition *inner = decoder->attending;
    covering *self = nn_addition_new(model, decoder, sizeof *self,
                                     (nn_addition){.start = start, .attend = attend});
    self->attention = &decoder->attention;
    self->inner = inner;
    self->coverage = nn_coverage_new(&model->parameters, "coverage", decoder->config->hidden);
}
