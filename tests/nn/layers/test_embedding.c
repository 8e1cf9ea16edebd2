#include "tests/support/tensors.h"

TEST(a_repeated_id_gets_both_gradients)
{
    nn_parameters parameters = {0};
    nn_embedding embedding = nn_embedding_new(&parameters, "embedding", 3, 2);
    ag_tensor *vectors = nn_embedding_forward(&embedding, IDS(2, 2));
    assert_same(ag_slice(vectors, 0, 1, 2), ag_slice(embedding.table, 0, 2, 3),
                "id 2 must give row 2");
    assert_gradients_check(vectors);
    ag_backward(ag_sum(ag_mul(vectors, VARIABLE(AG_SHAPE(2, 2), 1, 2, 10, 20))));
    assert_gradient(embedding.table, "row 2 was used twice, and gets both gradients", 0, 0, 0, 0,
                    11, 22);
    nn_parameters_free(&parameters);
}

TEST(a_scaled_embedding_gives_the_same_vectors_from_a_smaller_table)
{
    nn_parameters first = {0}, second = {0};
    ag_seed(1);
    nn_embedding plain = nn_embedding_new(&first, "embedding", 3, 4);
    ag_seed(1);
    nn_embedding scaled = nn_embedding_new_scaled(&second, "embedding", 3, 4);
    assert_same(nn_embedding_forward(&plain, IDS(1)), nn_embedding_forward(&scaled, IDS(1)),
                "a scaled embedding must multiply its rows by √width, and its table start that "
                "much smaller");
    ag_tensor *table = nn_embedding_new(&first, "large", 500, 4).table;
    ck_assert_msg(fabs(ag_summarize(table, AG_VALUES).norm / sqrt(2000) - 1) < 0.05,
                  "an embedding must start as standard normal numbers");
    assert_same(plain.table, ag_scale(scaled.table, 2),
                "the table must be sqrt(width) times smaller");
    nn_parameters_free(&first);
    nn_parameters_free(&second);
}

TEST(word_dropout_zeroes_whole_vectors_and_only_in_training)
{
    nn_parameters parameters = {0};
    nn_embedding embedding = nn_embedding_new(&parameters, "embedding", 1, 2);
    embedding.word_dropout = 0.25;
    ag_tensor *ids = ag_constant(AG_SHAPE(400), NULL);
    const ag_tensor *vectors = nn_embedding_forward(&embedding, ids);
    int dropped = 0;
    for (int row = 0; row < 400; row++) {
        bool zero = ag_value(vectors, 2 * row) == 0;
        ck_assert_msg(ag_value(vectors, 2 * row + 1) == (zero ? 0 : embedding.table->data[1]),
                      "word dropout must zero a whole vector or leave it as it is");
        dropped += zero;
    }
    ck_assert_msg(dropped > 70 && dropped < 130, "a word dropout of 0.25 dropped %d of 400 words",
                  dropped);

    ag_mode mode = ag_set_mode(AG_EVALUATE);
    vectors = nn_embedding_forward(&embedding, ids);
    for (int i = 0; i < 800; i++)
        ck_assert_msg(ag_value(vectors, i) == embedding.table->data[i % 2],
                      "word dropout is left on outside AG_TRAIN mode");
    ag_set_mode(mode);
    nn_parameters_free(&parameters);
}
