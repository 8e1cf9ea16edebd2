/* Local attention (nn/layers/local.h) in a decoder, which must count its steps for it. */
#include "nn/models/additions/additions.h"

typedef struct {
    nn_addition addition;
    const nn_attention *attention;
    nn_local local;
} windowed;

static void start(const nn_addition *addition, const nn_encoded *encoded, nn_decoding *decoding)
{
    (void)addition, (void)encoded;
    ag_tensor *length = ag_sum_over(decoding->memory.part[NN_MEMORY_MASK], 1); /* [batch, 1] */
    decoding->memory.part[NN_MEMORY_LENGTH] = length;
    decoding->state.part[NN_STATE_TIME] = ag_scale(length, 0);
}

static nn_attended attend(const nn_addition *addition, nn_step *step, ag_tensor *query,
                          nn_memory memory)
{
    const windowed *self = (const windowed *)addition;
    ag_tensor **time = &step->state.part[NN_STATE_TIME], **fixed = step->fixed.part;
    nn_place place = {*time, fixed[NN_MEMORY_LENGTH], fixed[NN_MEMORY_SENTENCE]};
    nn_attended attended = nn_attend_locally(&self->local, self->attention, query, memory, place);
    *time = ag_add(*time, ag_scalar(1));
    return attended;
}

/* A search need not copy a whole source for each of its rows: a row can point at its sentence. */
static nn_bundle point_at_memory(nn_bundle memory, int count, const int rows[])
{
    nn_bundle selected = memory;
    selected.part[NN_MEMORY_STATES] = selected.part[NN_MEMORY_KEYS] = NULL;
    selected = nn_bundle_select(selected, count, rows);
    selected.part[NN_MEMORY_STATES] = memory.part[NN_MEMORY_STATES];
    selected.part[NN_MEMORY_KEYS] = memory.part[NN_MEMORY_KEYS];
    selected.part[NN_MEMORY_SENTENCE] = ag_ids(count, rows);
    return selected;
}

void nn_add_local(nn_model *model, nn_decoder *decoder)
{
    const nn_model_config *config = decoder->config;
    windowed *self = nn_addition_new(model, decoder, sizeof *self,
                                     (nn_addition){.start = start, .attend = attend});
    self->attention = &decoder->attention;
    self->local =
        nn_local_new(&model->parameters, "local", config->local, config->window, config->hidden);
    model->select_memory = point_at_memory;
}
