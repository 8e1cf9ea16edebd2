#include "nn/special_tokens.h"
#include "tests/support/tensors.h"

enum { SOURCE_WORDS = 6, TARGET_WORDS = 5 };

/* Source word 4 is also target word 4. Source word 5 is not in the target's vocabulary. */
static ag_tensor *words_of(int batch, const nn_sentence sentences[])
{
    return nn_copy_words(nn_pack_sentences(batch, sentences), IDS(0, 0, NN_EOS, 0, 4, 0),
                         TARGET_WORDS);
}

TEST(an_unknown_word_gets_the_attention_of_all_its_positions)
{
    enum { X = SOURCE_WORDS + TARGET_WORDS, Y };
    ag_tensor *chances =
        nn_copy_mix(VARIABLE(AG_SHAPE(1, 1), 0), nn_random_variable(AG_SHAPE(1, TARGET_WORDS)),
                    VARIABLE(AG_SHAPE(1, 3), 0.2, 0.3, 0.5), words_of(1, &SENTENCE(X, Y, X)));
    assert_values(chances,
                  "with g = 0 all is copied: the attention is weighted by 1 - g, and a word that "
                  "stands twice gets the sum, at its first position",
                  0, 0, 0, 0, 0, 0.7, 0.3, 0);
}

TEST(a_known_word_can_be_both_generated_and_copied)
{
    ag_tensor *chances =
        nn_copy_mix(VARIABLE(AG_SHAPE(1, 1), 0.25), ag_variable(AG_SHAPE(1, TARGET_WORDS), NULL),
                    VARIABLE(AG_SHAPE(1, 2), 0.8, 0.2), words_of(1, &SENTENCE(4, NN_EOS)));
    assert_values(
        chances,
        "the mix must be g softmax(logits) + (1 - g) attention, with the softmax over the words",
        0.05, 0.05, 0.2, 0.05, 0.65, 0, 0);
    assert_gradients_check(chances);
}

TEST(each_kind_of_source_word_has_its_target_id)
{
    const nn_sentence sentences[] = {SENTENCE(5, NN_EOS),
                                     SENTENCE(4, 5, SOURCE_WORDS + 4, 5, NN_UNK, NN_EOS)};
    ag_tensor *words = words_of(2, sentences);
    assert_values(ag_slice(ag_slice(words, 0, 0, 1), 1, 0, 2),
                  "a word that only the source knows is a pointer", TARGET_WORDS, NN_EOS);
    assert_values(ag_slice(words, 0, 1, 2), "shared words keep their id; the rest point", 4,
                  TARGET_WORDS + 1, 4, TARGET_WORDS + 1, TARGET_WORDS + 4, NN_EOS);
}

TEST(an_embedding_sees_unk_past_its_vocabulary)
{
    assert_values(nn_known_ids(IDS(0, 4, 5, 900), 5),
                  "ids from the vocabulary's size on must become <unk>, and all below it stay", 0,
                  4, NN_UNK, NN_UNK);
}

TEST(the_gate_is_a_sigmoid_and_the_result_a_logarithm)
{
    nn_parameters parameters = {0};
    nn_copy copy = nn_copy_new(&parameters, "copy", 3);
    assert_start(&parameters, "copy/gate/weight", AG_SHAPE(3, 1), 3);
    ag_tensor *features = nn_random_variable(AG_SHAPE(1, 3)),
              *logits = nn_random_variable(AG_SHAPE(1, TARGET_WORDS));
    ag_tensor *weights = VARIABLE(AG_SHAPE(1, 2), 0.8, 0.2),
              *words = words_of(1, &SENTENCE(4, NN_EOS));
    ag_tensor *got = nn_copy_forward(&copy, features, logits, weights, words);
    ck_assert_msg(
        isfinite(nn_largest(got)),
        "a chance of 0 has no logarithm: add a tiny ε first, and keep the gate between 0 and 1");
    ck_assert_msg(ag_summarize(got, AG_VALUES).greatest < 0,
                  "copying must return the logarithms of its chances");
    assert_same(
        ag_exp(got),
        nn_copy_mix(ag_sigmoid(nn_linear_forward(&copy.gate, features)), logits, weights, words),
        "copying must return log P, where the gate g is the sigmoid of a linear layer on the "
        "features, and ε is tiny");
    nn_parameters_free(&parameters);
}

/* Each sentence's first token gives the features and logits. Tokens' sums give the attention. */
static ag_tensor *copying(const void *copy, ag_tensor *x, const int lengths[])
{
    nn_sequences tokens = nn_pack(x, lengths);
    ag_tensor *first = ag_squeeze(ag_slice(x, 1, 0, 1), 1), *mask = nn_padding_mask(tokens.packing);
    ag_tensor *weights = nn_masked_softmax(ag_squeeze(ag_sum_over(nn_unpack(tokens), 2), 2), mask);
    ag_tensor *log_chances = nn_copy_forward(copy, first, first, weights, ag_scale(mask, 6));
    return ag_exp(ag_slice(log_chances, 1, 0, 7));
}

TEST(copying_passes_the_battery)
{
    nn_parameters parameters = {0};
    nn_copy copy = nn_copy_new(&parameters, "copy", 6);
    assert_no_remark(nn_check_layer((nn_layer_test){.forward = copying, .layer = &copy}));
    nn_parameters_free(&parameters);
}
