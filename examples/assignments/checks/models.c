#include "examples/assignments/checks/models.h"

nn_model *check_model(const char *architecture)
{
    nn_model_config config = {SOURCE_WORDS, TARGET_WORDS, EMBED, HIDDEN, .layers = 2, .heads = 2};
    nn_model *model = nn_model_new(nn_kind_named(NN_ARCHITECTURES, architecture), config, 0);
    check_scramble(&model->parameters, 0.7);
    ag_set_mode(AG_EVALUATE);
    return model;
}

nn_sentence check_sentence(int length)
{
    enum { WORDS = TARGET_WORDS - NN_SPECIAL_TOKENS };
    int *ids = ag_scratch(WORDS * sizeof *ids);
    for (int i = 0; i < WORDS; i++)
        ids[i] = NN_SPECIAL_TOKENS + i;
    ag_random random = ag_random_new();
    ag_random_shuffle(&random, ids, WORDS);
    ids[length - 1] = NN_EOS;
    return (nn_sentence){ids, length};
}

static ag_tensor *row_of(ag_tensor *x, int row)
{
    return ag_slice(x, 0, row, row + 1);
}

/* ---- The encoder ---- */

static ag_tensor *states_of(const nn_model *model, int width, int batch,
                            const nn_sentence sources[])
{
    nn_sequences source = nn_pack_sentences(batch, sources);
    ag_tensor *states = model->encode(model, source).memory.part[0];
    expect_shape("the encoder's states, memory.part[0]", states,
                 AG_SHAPE(batch, source.packing->steps, width),
                 "There is one state for each place in each sentence of the padded batch. Check "
                 "the axis of each ag_concat.");
    EXPECT(check_finite(states), "Look for a division by 0, or a softmax of only -infinity.",
           "The encoder's states hold a NaN or an infinity");
    return states;
}

static ag_tensor *state_at(const nn_model *model, int width, const int ids[4], int place)
{
    return ag_slice(states_of(model, width, 1, &(nn_sentence){ids, 4}), 1, place, place + 1);
}

static void expect_own_states(const nn_model *model, int width, const int lengths[3],
                              const char *hint)
{
    nn_sentence sources[3];
    for (int i = 0; i < 3; i++)
        sources[i] = check_sentence(lengths[i]);
    ag_tensor *together = states_of(model, width, 3, sources);
    for (int i = 0; i < 3; i++)
        EXPECT(check_agree(ag_slice(row_of(together, i), 1, 0, lengths[i]),
                           states_of(model, width, 1, &sources[i])),
               hint,
               "In a batch with the lengths %d, %d and %d, sentence %d gets other states than it "
               "does alone",
               lengths[0], lengths[1], lengths[2], i);
}

void expect_encoder(const nn_model *model, int width, check_encoder_hints hints)
{
    const int *ids = check_sentence(4).ids;
    for (int changed = 0; changed < 4; changed++) {
        int other[4] = {ids[0], ids[1], ids[2], ids[3]};
        other[changed] = SOURCE_WORDS - 1;
        for (int place = 0; place < 4; place++)
            EXPECT(check_differ(state_at(model, width, ids, place),
                                state_at(model, width, other, place)),
                   hints.blind, "The state at place %d stays the same when token %d of 4 changes",
                   place, changed);
    }
    const int swapped[] = {ids[1], ids[0], ids[2], ids[3]};
    EXPECT(check_differ(state_at(model, width, ids, 0), state_at(model, width, swapped, 1)),
           hints.unordered, "When two tokens change places, each keeps the state that it had");

    expect_own_states(model, width, (int[]){4, 4, 4},
                      "The sentences get mixed. A sum, a softmax or a reshape works across the "
                      "axis of the batch.");
    expect_own_states(model, width, (int[]){check_random(2, 4), 7, check_random(1, 6)},
                      hints.padding);
}

/* ---- The decoder ---- */

static nn_decoding start(const nn_model *model, int batch, const nn_sentence sources[])
{
    return model->encode(model, nn_pack_sentences(batch, sources));
}

/* Feeds <sos>, `first` and `second` to every row, and gives the last prediction. */
static nn_prediction after(const nn_model *model, nn_decoding decoding, int first, int second)
{
    const int rows = ag_size(decoding.memory.part[0], 0), tokens[] = {NN_SOS, first, second};
    nn_prediction prediction = {0};
    for (int time = 0; time < 3; time++) {
        ag_tensor *previous = ag_add(ag_constant(AG_SHAPE(rows), NULL), ag_scalar(tokens[time]));
        prediction = model->step(model, previous, &decoding);
        expect_shape("the logits", prediction.logits, AG_SHAPE(rows, TARGET_WORDS),
                     "Each row needs a score for every word of the target's vocabulary.");
        expect_shape("the prediction's attention", prediction.attention,
                     AG_SHAPE(rows, ag_size(decoding.memory.part[0], 1)),
                     "Each row needs a weight for every place in the source.");
        for (int p = 0; p < NN_BUNDLE_SIZE; p++)
            for (int which = 0; which < 2; which++) {
                const ag_tensor *x = (which ? decoding.state : decoding.memory).part[p];
                EXPECT(!x || (x->shape.rank > 0 && x->shape.size[0] == rows),
                       "A search picks rows out of these tensors, so the first axis of each must "
                       "be that of the sentences.",
                       "For %d sentences, %s.part[%d] has the shape %s", rows,
                       which ? "state" : "memory", p, ag_shape_text(x->shape).text);
            }
    }
    return prediction;
}

static void expect_every_parameter_used(const nn_model *model, ag_tensor *logits)
{
    const nn_parameters *parameters = &model->parameters;
    ag_backward(ag_sum(ag_mul(logits, check_random_tensor(logits->shape))));
    for (int p = 0; p < parameters->count; p++) {
        bool used = false;
        for (const ag_tensor *y = ag_tape_first(); y; y = y->next)
            for (int i = 0; i < y->input_count; i++)
                used |= y->grad && y->inputs[i]->base == parameters->tensors[p];
        EXPECT(used,
               "That layer is never called, another one is called in its place, or its result is "
               "thrown away.",
               "The parameter %s has no effect on the logits", parameters->tensors[p]->name);
    }
}

void expect_decoder(const nn_model *model, check_decoder_hints hints)
{
    const nn_sentence sources[] = {check_sentence(3), check_sentence(7), check_sentence(5)};
    const nn_decoding decoding = start(model, 3, sources);
    const int *word = check_sentence(4).ids;
    const nn_prediction usual = after(model, decoding, word[0], word[1]);
    EXPECT(check_finite(usual.logits), "Look for a division by 0, or a softmax of only -infinity.",
           "The logits hold a NaN or an infinity");
    EXPECT(check_agree(after(model, decoding, word[0], word[1]).logits, usual.logits),
           "Something is kept in a static or global variable, or a tensor is changed in place. "
           "All that passes from one step to the next belongs in decoding->state.",
           "The same steps from the same start give other logits the second time");
    EXPECT(check_differ(after(model, decoding, word[0], word[2]).logits, usual.logits),
           "The token that a step is given does not reach that step's logits.",
           "The logits stay the same when the previous token changes");
    EXPECT(check_differ(after(model, decoding, word[2], word[1]).logits, usual.logits),
           hints.forgetful, "The logits stay the same when the token before the previous changes");
    nn_decoding other = decoding;
    other.memory.part[0] = check_random_tensor(decoding.memory.part[0]->shape);
    EXPECT(check_differ(after(model, other, word[0], word[1]).logits, usual.logits), hints.deaf,
           "The logits stay the same when the encoder's states change");

    for (int i = 0; i < 3; i++) {
        ag_tensor *real = ag_slice(row_of(usual.attention, i), 1, 0, sources[i].length);
        EXPECT(check_near(ag_value(ag_sum(row_of(usual.attention, i)), 0), 1),
               "What is returned is not the result of attention's softmax over the source.",
               "The attention of sentence %d does not add up to 1", i);
        expect_near("the attention that a short sentence's real tokens get",
                    ag_value(ag_sum(real), 0), 1, hints.padding);
        nn_prediction alone = after(model, start(model, 1, &sources[i]), word[0], word[1]);
        EXPECT(check_agree(row_of(usual.logits, i), alone.logits),
               "The decoder is handed something that depends on the padding or on the other "
               "sentences, such as the state at a place past this sentence's end.",
               "In a batch with the lengths 3, 7 and 5, sentence %d gets other logits than it does "
               "alone",
               i);
    }
    expect_every_parameter_used(model, usual.logits);
}
