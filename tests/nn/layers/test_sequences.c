#include "tests/support/tensors.h"

/* 1 2, then 3 4 5, then 6. */
static nn_sequences three_sentences(void)
{
    return nn_pack_sentences(3, (nn_sentence[]){SENTENCE(1, 2), SENTENCE(3, 4, 5), SENTENCE(6)});
}

TEST(sentences_are_sorted_by_length_and_can_be_found_again)
{
    const nn_packing *packing =
        nn_pack_sentences(
            4, (nn_sentence[]){SENTENCE(1), SENTENCE(2, 2, 2), SENTENCE(3, 3), SENTENCE(4, 4)})
            .packing;
    assert_values(ag_ids(4, packing->order),
                  "`order` must list the sentences longest first, and equal ones as they came", 1,
                  2, 3, 0);
    assert_values(ag_ids(4, packing->rank),
                  "`rank` must be the inverse of `order`: each sentence's place in it", 3, 0, 1, 2);
    assert_near(packing->steps, 3, "the number of steps is the longest sentence's length");
    assert_values(
        ag_ids(4, packing->first_row),
        "a time step must have a row for just the sentences that are longer than the time", 0, 4, 7,
        8);
    assert_values(packing->places, "a row's place in the grid is sentence * steps + time", 3, 6, 9,
                  0, 4, 7, 10, 5);
    assert_values(nn_token_positions(packing),
                  "a token's position counts from 0 within its sentence", 0, 0, 0, 0, 1, 1, 1, 2);
}

TEST(packing_goes_by_time_and_then_by_length)
{
    nn_sequences packed = three_sentences();
    assert_values(packed.rows, "rows go by time, the longest sentence first", 3, 1, 6, 4, 2, 5);
    assert_values(nn_unpack(packed), "unpacking restores the order, with zeros as padding", 1, 2, 0,
                  3, 4, 5, 6, 0, 0);
    assert_same(nn_pack(nn_unpack(packed), (int[]){2, 3, 1}).rows, packed.rows,
                "pack must undo unpack");
}

TEST(the_padding_mask_marks_real_tokens)
{
    ag_tensor *mask = nn_padding_mask(three_sentences().packing);
    const double expected[] = {1, 1, 0, 1, 1, 1, 1, 0, 0};
    const double turned[] = {1, 1, 1, 1, 1, 0, 0, 1, 0}, inverted[] = {0, 0, 1, 0, 0, 0, 0, 1, 1};
    ck_assert_msg(test_mismatch(mask, AG_VALUES, turned, 9),
                  "the mask lies on the wrong axis: it is [time, batch]");
    ck_assert_msg(test_mismatch(mask, AG_VALUES, inverted, 9),
                  "the mask is inverted: it is 1 at the padding");
    ck_assert_msg(ag_value(mask, 2) == 0,
                  "the mask lets in the padding just past a sentence's end");
    ck_assert_msg(!test_mismatch(mask, AG_VALUES, expected, 9),
                  "the mask must be 1 at real tokens and 0 at padding");
}

TEST(packing_drops_padding_beyond_the_longest_sentence)
{
    ag_tensor *padded = ag_reshape(ag_range(16), AG_SHAPE(2, 4, 2));
    assert_values(nn_pack(padded, (int[]){1, 2}).rows,
                  "a grid that is wider than the longest sentence must be cut to it first", 8, 9, 0,
                  1, 10, 11);
    nn_sequences one_each = nn_one_token_each(ag_reshape(ag_range(6), AG_SHAPE(2, 3)));
    ck_assert_msg(ag_shape_equal(nn_unpack(one_each)->shape, AG_SHAPE(2, 1, 3)),
                  "one token each must unpack to [batch, 1, ...]");
    assert_same(nn_pack_like(one_each, nn_unpack(one_each)), one_each.rows,
                "pack must undo unpack");
}

static void no_sentence(void)
{
    nn_pack_sentences(0, NULL);
}

static void empty_sentence(void)
{
    nn_pack(ag_constant(AG_SHAPE(1, 2), NULL), (int[]){0});
}

static void too_long(void)
{
    nn_pack(ag_constant(AG_SHAPE(1, 2), NULL), (int[]){3});
}

static void no_room_for_time(void)
{
    nn_unpack(nn_with_rows(three_sentences(), ag_constant(AG_SHAPE(6, 1, 1, 1), NULL)));
}

TEST(what_cannot_be_packed_is_refused)
{
    assert_aborts(no_sentence, "at least one sentence");
    assert_aborts(empty_sentence, "sentence 0 has length 0");
    assert_aborts(too_long, "a length of 3", "[1, 2]");
    assert_aborts(no_room_for_time, "no room for a time axis");
}
