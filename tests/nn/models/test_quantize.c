#include "autograd/fast/int8.h"
#include "nn/models/quantize.h"
#include "tests/support/models.h"

TEST(quantizing_rounds_the_matrices_and_keeps_the_loss)
{
    nn_model_config config = test_config(1);
    config.embed = config.hidden = config.target_vocabulary = 8;
    nn_model *model = nn_seq2seq_new(config);
    nn_sequences both = nn_pack_sentences(TEST_BATCH, test_targets);
    ag_set_mode(AG_EVALUATE);
    const double before = ag_value(nn_model_loss(model, both, both), 0);
    ck_assert_msg(!nn_model_is_quantized(model), "a new model is not quantized");
    nn_model_quantize(model);
    ck_assert_msg(nn_model_is_quantized(model) && ag_get_mode() == AG_EVALUATE,
                  "quantizing must be noticed, and leave the mode as it was");
    for (int i = 0; i < model->parameters.count; i++) {
        const ag_tensor *parameter = model->parameters.tensors[i];
        ck_assert_msg(ag_is_read_only(parameter), "%s must be read-only after quantizing",
                      parameter->name);
        ck_assert_msg((ag_int8_scales(parameter, NULL) != NULL) ==
                          (parameter->shape.rank == 2 && ag_size(parameter, 1) > 1),
                      "just the matrices must be rounded, and %s is treated wrongly",
                      parameter->name);
    }
    ck_assert_msg(fabs(ag_value(nn_model_loss(model, both, both), 0) - before) < 0.01,
                  "rounding to 8 bits changes the loss too much");
    nn_model_free(model);
}

static nn_decoding nothing_to_encode(const nn_model *model, nn_sequences source)
{
    (void)model, (void)source;
    return (nn_decoding){0};
}

static nn_prediction look_up(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    (void)decoding;
    return (nn_prediction){.logits = ag_gather(model->parameters.tensors[0], previous)};
}

TEST(a_model_of_one_matrix_is_quantized)
{
    nn_model model = {.encode = nothing_to_encode, .step = look_up};
    nn_parameter_uniform(&model.parameters, "table", AG_SHAPE(8, 8), 1);
    nn_model_quantize(&model);
    ck_assert_msg(nn_model_is_quantized(&model), "the first or the last parameter is passed over");
    nn_parameters_free(&model.parameters);
}
