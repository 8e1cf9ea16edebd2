/* The battery passes what is right, however it is written, and names what is wrong. */
#include "tests/support/peephole.h"
#include "tests/support/tensors.h"

#define assert_remark(check, words)                                          \
    do {                                                                     \
        nn_remark remark = (check);                                          \
        ck_assert_msg(!remark.ok, "no remark, where \"%s\" was due", words); \
        assert_contains(remark.text, words);                                 \
    } while (0)

static nn_state relu_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    return (nn_state){.h = ag_relu(ag_add(x_gates, ag_matmul(previous.h, cell->recurrent)))};
}

static nn_state noisy_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    previous.h = nn_dropout(previous.h, 0.3);
    return relu_step(cell, x_gates, previous);
}

static ag_tensor *distance_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    (void)attention;
    ag_tensor *gap = ag_sub(keys, ag_unsqueeze(query, 1));
    return ag_scale(ag_squeeze(ag_sum_over(ag_mul(gap, gap), 2), 2), -0.5);
}

static ag_tensor *four_head_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    (void)attention;
    const int batch = ag_size(keys, 0), source = ag_size(keys, 1), width = ag_size(keys, 2);
    ag_tensor *products = ag_mul(ag_unsqueeze(query, 1), keys);
    ag_tensor *heads = ag_sum_over(ag_reshape(products, AG_SHAPE(batch, source, 4, width / 4)), 3);
    return ag_reshape(ag_sum_over(ag_tanh(heads), 2), AG_SHAPE(batch, source));
}

TEST(correct_variants_pass)
{
    assert_no_remark(nn_check_cell(&test_peephole_lstm));
    assert_no_remark(nn_check_cell(&(nn_cell_kind){.gates = 1, .step = relu_step}));
    assert_no_remark(nn_check_cell(&(nn_cell_kind){.gates = 1, .step = noisy_step}));
    assert_no_remark(nn_check_score(&(nn_score_kind){.score = distance_score}));
    assert_no_remark(nn_check_score(&(nn_score_kind){.score = four_head_score}));
}

static ag_tensor *softmax_down_the_rows(ag_tensor *x)
{
    return ag_softmax(x, 0);
}

static ag_tensor *naive_softplus(ag_tensor *x)
{
    return ag_log(ag_add(ag_scalar(1), ag_exp(x)));
}

static ag_tensor *always_noisy(ag_tensor *x)
{
    return ag_mul(x, ag_bernoulli(x->shape, 0.5, 2));
}

static ag_tensor *unscaled_dropout(ag_tensor *x)
{
    return ag_get_mode() == AG_TRAIN ? ag_mul(x, ag_bernoulli(x->shape, 0.9, 1)) : x;
}

TEST(faulty_ops_are_named)
{
    assert_remark(nn_check_op(softmax_down_the_rows, (nn_layer_test){0}), "along the batch axis");
    assert_remark(nn_check_op(naive_softplus, (nn_layer_test){0}), "unstable");
    assert_remark(nn_check_op(ag_log, (nn_layer_test){0}), "log made a NaN");
    assert_remark(nn_check_op(always_noisy, (nn_layer_test){0}), "left on");
    assert_remark(nn_check_op(unscaled_dropout, (nn_layer_test){0}), "rescale");
}

static ag_tensor *unmasked_sum(const void *layer, ag_tensor *x, const int lengths[])
{
    (void)layer, (void)lengths;
    return ag_sum_over(x, 1);
}

static ag_tensor *mean_over_padding(const void *layer, ag_tensor *x, const int lengths[])
{
    return ag_scale(unmasked_sum(layer, nn_unpack(nn_pack(x, lengths)), lengths),
                    1.0 / ag_size(x, 1));
}

static ag_tensor *time_first(const void *layer, ag_tensor *x, const int lengths[])
{
    (void)layer, (void)lengths;
    return ag_transpose(x, 0, 1);
}

TEST(faulty_layers_are_named)
{
    assert_remark(nn_check_layer((nn_layer_test){.forward = unmasked_sum}),
                  "values in the padding");
    assert_remark(nn_check_layer((nn_layer_test){.forward = mean_over_padding}),
                  "amount of padding");
    assert_remark(nn_check_layer((nn_layer_test){.forward = time_first}),
                  "does not begin with the batch");
}

static nn_state forgetful_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    (void)cell, (void)previous;
    return (nn_state){.h = ag_tanh(x_gates)};
}

static nn_state one_gate_of_two(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    return (nn_state){.h = ag_chunk(relu_step(cell, x_gates, previous).h, 0, 2)};
}

static ag_tensor *linear_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    (void)attention;
    return ag_squeeze(ag_sum_over(ag_add(keys, ag_unsqueeze(query, 1)), 2), 2);
}

TEST(faulty_cells_and_scores_are_named)
{
    assert_remark(nn_check_cell(&(nn_cell_kind){.gates = 1, .step = forgetful_step}),
                  "ignores the previous h");
    assert_remark(nn_check_cell(&(nn_cell_kind){.gates = 2, .step = one_gate_of_two}),
                  "chunk 1 of the 2");
    assert_remark(nn_check_score(&(nn_score_kind){.score = linear_score}), "ignore the query");
}
