/* The recurrent model: an encoder, and a decoder that starts from what the encoder leaves. */
#include "nn/models/additions/additions.h"
#include "nn/models/architecture.h"

typedef struct {
    nn_model model;
    nn_encoder encoder;
    nn_decoder decoder;
} seq2seq;

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const seq2seq *self = (const seq2seq *)model;
    ag_enter("encoder");
    nn_encoded encoded = nn_encoder_forward(&self->encoder, source);
    ag_leave();
    ag_enter("decoder");
    nn_decoding decoding = nn_decoder_start(&self->decoder, &encoded);
    ag_leave();
    return decoding;
}

static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    return nn_decoder_step(&((const seq2seq *)model)->decoder, previous, decoding);
}

static nn_prediction all_steps(const nn_model *model, nn_sequences previous, nn_decoding decoding)
{
    return nn_decoder_all_steps(&((const seq2seq *)model)->decoder, previous, decoding);
}

static void create(nn_model *model, const nn_model_config *config)
{
    seq2seq *self = (seq2seq *)model;
    model->encode = encode;
    model->step = step;
    model->all_steps = all_steps;
    model->shortlist_from = config->target_vocabulary;
    ag_enter("encoder");
    self->encoder = nn_encoder_new(&model->parameters, config);
    ag_leave();
    ag_enter("decoder");
    self->decoder = nn_decoder_new(&model->parameters, config);
    nn_make_additions(model, &self->decoder); /* such as copying; there are none by default */
    ag_leave();
}

static const nn_model_kind recurrent = {
    .size = sizeof(seq2seq),
    .create = create,
    /* The flags that it reads, and what says why some of them cannot go together. */
    .uses = "embed hidden layers dropout word-dropout cell "
            "encoder tie normalize attention normalizer query "
            "input-feeding lexical local window copy coverage",
    .objection = nn_decoder_objection};
NN_REGISTER_MODEL(recurrent)
