/* The checks that fit any encoder: first alone, and then under the recurrent model's decoder. */
#include "nn/battery/model.h"

enum { LENGTH = 5 };

typedef struct {
    nn_model_config config;
    nn_parameters parameters;
    void *own;
} trial;

static nn_encoded encode(const trial *t, ag_tensor *x, const int lengths[])
{
    nn_sequences vectors = nn_pack(x, lengths);
    nn_encoded encoded = t->config.encoder->forward(t->own, vectors);
    ag_require_shape("encoder: the states, [tokens, hidden],", encoded.outputs.rows,
                     AG_SHAPE(ag_size(vectors.rows, 0), t->config.hidden));
    encoded.outputs.packing = vectors.packing;
    return encoded;
}

/* All final states side by side, [batch, any width]; or NULL if there are none. */
static ag_tensor *finals_of(const nn_encoded *encoded)
{
    ag_tensor *parts[2 * NN_MAX_LAYERS];
    int count = 0;
    for (int i = 0; i < 2 * NN_MAX_LAYERS; i++) {
        parts[count] = i % 2 ? encoded->final[i / 2].c : encoded->final[i / 2].h;
        if (parts[count])
            ag_require_shape(
                "encoder: a final state, [batch, hidden],", parts[count++],
                AG_SHAPE(encoded->outputs.packing->batch, ag_size(encoded->outputs.rows, 1)));
    }
    return count ? ag_concat_all(count, parts, 1) : NULL;
}

/* Each token's state, with its sentence's final states beside it. */
static ag_tensor *everything(const void *t, ag_tensor *x, const int lengths[])
{
    nn_encoded encoded = encode(t, x, lengths);
    ag_tensor *states = nn_unpack(encoded.outputs), *finals = finals_of(&encoded);
    if (!finals)
        return states;
    ag_tensor *each_time = ag_constant(AG_SHAPE(ag_size(states, 1), 1), NULL);
    return ag_concat(states, ag_add(ag_unsqueeze(finals, 1), each_time), 2);
}

/* Which tokens of the one sentence x have an effect on y, a bit for each. */
static unsigned tokens_that_reach(ag_tensor *y, ag_tensor *x)
{
    ag_tensor *tokens[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        tokens[i] = ag_slice(x, 1, i, i + 1);
    nn_backward_from(y);
    unsigned reach = 0;
    for (int i = 0; y->needs_grad && i < LENGTH; i++)
        reach |= (unsigned)nn_has_gradient(tokens[i]) << i;
    return reach;
}

static bool check_reading(nn_report *report, const trial *t)
{
    ag_tape_reset();
    ag_tensor *x = nn_random_variable(AG_SHAPE(1, LENGTH, t->config.embed));
    nn_encoded encoded = encode(t, x, (int[]){LENGTH});
    bool sees_others = false;
    for (int i = 0; i < LENGTH; i++) {
        unsigned reach = tokens_that_reach(ag_slice(encoded.outputs.rows, 0, i, i + 1), x);
        if (!(reach >> i & 1))
            return nn_wrong_unless(report, NN_IGNORES_INPUT,
                                   "the state at position %d ignores the token there: the states "
                                   "are shifted or in another order",
                                   i);
        sees_others |= reach != 1U << i;
    }
    ag_tensor *finals = finals_of(&encoded);
    if (finals && tokens_that_reach(finals, x) == 1)
        return nn_wrong_unless(
            report, NN_IGNORES_INPUT,
            "the final state, from which the decoder starts, has read only the first token");

    ag_tensor *order = ag_ids(LENGTH, (int[]){2, 0, 4, 1, 3});
    ag_tensor *shuffled = ag_unsqueeze(ag_gather(ag_squeeze(x, 0), order), 0);
    return !nn_same_values(encode(t, shuffled, (int[]){LENGTH}).outputs.rows,
                           ag_gather(encoded.outputs.rows, order)) ||
           (sees_others ? nn_wrong_unless
                        : nn_unusual)(report, NN_IGNORES_INPUT,
                                      "the encoder ignores word order, so that \"dog bites man\" "
                                      "is \"man bites dog\": its tokens carry no positions");
}

static nn_model_config config_for(const nn_encoder_kind *kind)
{
    nn_model_config config = nn_small_config(kind->settings);
    config.encoder = kind;
    return config;
}

static ag_tensor *outcome(const void *kind)
{
    return nn_model_outcome(nn_kind_named(NN_ARCHITECTURES, "recurrent"), config_for(kind));
}

nn_remark nn_check_encoder(const nn_encoder_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    trial t = {.config = config_for(kind)};
    t.own = nn_parameters_allocate(&t.parameters, kind->size);
    kind->create(t.own, &t.parameters, &t.config);
    const nn_layer_test test = {everything, &t, t.config.embed, .parameters = &t.parameters};
    (void)(nn_check_as_layer(&report, test) && nn_check_layer_parameters(&report, test) &&
           check_reading(&report, &t) && NN_CHECK_SETTINGS(&report, kind, outcome) &&
           nn_check_as_model(&report, nn_kind_named(NN_ARCHITECTURES, "recurrent"), t.config));
    nn_remark remark = nn_report_end(&report);
    nn_parameters_free(&t.parameters);
    return remark;
}
