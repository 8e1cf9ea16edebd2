#include "tests/support/tensors.h"

TEST(sinusoids_alternate_sine_and_cosine_ever_slower)
{
    assert_values(nn_sinusoids(IDS(0), 4),
                  "sine and cosine must alternate, so position 0 is 0, 1, 0, 1: check the phase", 0,
                  1, 0, 1);
    ag_tensor *y = nn_sinusoids(IDS(2), 6);
    ck_assert_msg(!nn_same_values(ag_chunk(y, 0, 3), ag_chunk(y, 1, 3)),
                  "all pairs of columns turn at the same speed: the exponent 2i / width is a "
                  "division of whole numbers, which gives 0");
    assert_values(ag_slice(y, 1, 0, 1), "the first column is sin(position)", sin(2));
    assert_values(
        ag_slice(y, 1, 1, 2),
        "a sine and its cosine must share one frequency: the exponent counts pairs of columns",
        cos(2));
    assert_values(nn_sinusoids(IDS(2), 4),
                  "the frequencies are wrong: pair i turns at 1 / 10000^(2i / width)", sin(2),
                  cos(2), sin(0.02), cos(0.02));
    assert_values(ag_chunk(nn_sinusoids(IDS(300), 4), 1, 2), "the frequencies' base is 10000",
                  sin(3), cos(3));
}

TEST(each_token_gets_the_sinusoids_of_its_place_in_its_sentence)
{
    nn_sequences x = nn_pack_sentences(2, (nn_sentence[]){SENTENCE(7), SENTENCE(7, 7, 7)});
    assert_same(
        nn_token_sinusoids(x.packing, 5), nn_sinusoids(IDS(0, 0, 1, 2), 5),
        "each token must get the position in its own sentence, from 0, and not its row's number");
}
