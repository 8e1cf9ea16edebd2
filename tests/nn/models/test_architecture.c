#include "tests/support/models.h"

static nn_model_kind kind;
static nn_model_config config;

static void make_model(void)
{
    nn_model_new(&kind, config, 0);
}

static int left_out;

static void create_without_one_thing(nn_model *model, const nn_model_config *given)
{
    ((const nn_model_kind *)nn_kind_named(NN_ARCHITECTURES, "recurrent"))->create(model, given);
    model->encode = left_out == 0 ? NULL : model->encode;
    model->step = left_out == 1 ? NULL : model->step;
    model->parameters.count *= left_out != 2;
    model->parameters.kept = left_out == 3 ? NULL : model->parameters.kept;
}

TEST(an_unfinished_architecture_is_refused)
{
    config = test_config(0);
    kind = (nn_model_kind){.size = sizeof(nn_model)};
    assert_aborts(make_model, "needs `create`");
    kind = (nn_model_kind){.size = 1, .create = create_without_one_thing};
    assert_aborts(make_model, "the size of its struct");
    kind.size = ((const nn_model_kind *)nn_kind_named(NN_ARCHITECTURES, "recurrent"))->size;
    for (left_out = 0; left_out < 4; left_out++)
        assert_aborts(make_model, "must set model->encode and model->step");
}

static void create_nothing(nn_model *model, const nn_model_config *given)
{
    (void)model, (void)given;
}

TEST(an_architecture_needs_no_fields_of_its_own)
{
    config = test_config(0);
    kind = (nn_model_kind){.size = sizeof(nn_model), .create = create_nothing};
    assert_aborts(make_model, "must set model->encode and model->step");
}

TEST(options_that_do_not_go_together_are_refused)
{
    kind = *(const nn_model_kind *)nn_kind_named(NN_ARCHITECTURES, "recurrent");
    for (int option = 0; option < 5; option++) {
        config = test_config(0);
        config.input_feeding = option == 0;
        config.lexical = option == 1;
        config.local = option == 2 ? NN_MONOTONIC : NN_GLOBAL;
        config.coverage = option == 3;
        config.copy = option == 4 ? test_config(TEST_COPYING).copy : NULL;
        assert_aborts(make_model, "all need attention");
    }
    config = test_config(1);
    config.input_feeding = true;
    assert_aborts(make_model, "needs --query current");
    kind = *(const nn_model_kind *)nn_kind_named(NN_ARCHITECTURES, "transformer");
    for (config.heads = 0; config.heads <= 3; config.heads += 3)
        assert_aborts(make_model, "does not divide");
}

TEST(a_model_knows_whether_it_attends_and_fills_later_parameters)
{
    for (int variant = 0; variant < 2; variant++) {
        nn_model *model =
            nn_model_new(nn_kind_named(NN_ARCHITECTURES, "recurrent"), test_config(variant), 1);
        ck_assert_msg(nn_model_attends(model) == variant, "a model attends just if it has a score");
        ck_assert_msg(!ag_tape_last() && ag_get_mode() == AG_TRAIN,
                      "asking must leave the tape and the mode as they were");
        ck_assert_msg(model->parameters.most_to_fill == 0,
                      "the limit on filling must end with the model's making");
        nn_model_free(model);
    }
}
