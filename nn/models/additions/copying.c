/* Copying (nn/layers/copy.h) goes around a whole model. The model within sees <unk> for the ids
 * past its vocabularies, and its logits are mixed with its attention afterwards. */
#include "nn/layers/copy.h"
#include "nn/models/additions/additions.h"

struct nn_copying {
    nn_model within; /* only its functions */
    nn_copy copy;
    const nn_model_config *config;
};

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const struct nn_copying *self = model->copying;
    ag_enter("encoder");
    ag_tensor *known = nn_known_ids(source.rows, self->config->source_vocabulary);
    ag_leave();
    nn_decoding decoding = self->within.encode(model, nn_with_rows(source, known));
    ag_enter("decoder");
    ag_tensor *in_target = ag_ids(self->config->source_vocabulary, self->config->copy);
    decoding.memory.part[NN_MEMORY_WORDS] =
        nn_copy_words(source, in_target, self->config->target_vocabulary);
    ag_leave();
    return decoding;
}

/* words [rows, source] are what each row would write by copying each position. */
static nn_prediction mix(const struct nn_copying *self, nn_prediction prediction, ag_tensor *words)
{
    prediction.logits = nn_copy_forward(&self->copy, prediction.features, prediction.logits,
                                        prediction.attention, words);
    return prediction;
}

static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const struct nn_copying *self = model->copying;
    previous = nn_known_ids(previous, self->config->target_vocabulary);
    nn_prediction prediction = self->within.step(model, previous, decoding);
    return mix(self, prediction, decoding->memory.part[NN_MEMORY_WORDS]);
}

static nn_prediction all_steps(const nn_model *model, nn_sequences previous, nn_decoding decoding)
{
    const struct nn_copying *self = model->copying;
    previous.rows = nn_known_ids(previous.rows, self->config->target_vocabulary);
    nn_prediction prediction = self->within.all_steps(model, previous, decoding);

    /* Each token gets its sentence's words. */
    ag_tensor *every_step = ag_constant(AG_SHAPE(previous.packing->steps, 1), NULL);
    ag_tensor *words = ag_add(ag_unsqueeze(decoding.memory.part[NN_MEMORY_WORDS], 1), every_step);
    words = nn_shortlist_columns(decoding.shortlist, nn_pack_like(previous, words));
    return mix(self, prediction, words);
}

/* The logits are log P already, so the cross-entropy only looks up the target's. Smoothing spreads
 * over the vocabulary alone: most pointers stand for no word at all. */
static ag_tensor *loss(const nn_model *, nn_prediction prediction, ag_tensor *targets,
                       double smoothing)
{
    ag_tensor *log_chances = prediction.logits; /* [rows, words + source] */
    const int columns = ag_size(log_chances, 1), words = columns - ag_size(prediction.attention, 1);
    ag_tensor *shares = ag_constant(AG_SHAPE(columns, 1), NULL);
    for (int word = 0; word < words; word++)
        shares->data[word] = smoothing / words;
    ag_tensor *sharp = ag_take(log_chances, ag_unsqueeze(targets, 1), NULL); /* [rows, 1] */
    ag_tensor *spread = ag_matmul(log_chances, shares);
    return ag_scale(ag_mean(ag_add(ag_scale(sharp, 1 - smoothing), spread)), -1);
}

void nn_add_copying(nn_model *model, const nn_decoder *decoder)
{
    const nn_model_config *config = decoder->config;
    struct nn_copying *self = nn_parameters_allocate(&model->parameters, sizeof *self);
    self->within = *model;
    self->copy = nn_copy_new(&model->parameters, "copy", 2 * config->hidden);
    self->config = config;
    model->copying = self;
    model->loss = loss;
    model->encode = encode;
    model->step = step;
    model->all_steps = all_steps;
}
