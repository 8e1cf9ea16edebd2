/* gradus attend and gradus gradients */
#include "tests/examples/cli/command.h"
#include "tests/nn/translator/tiny.h"

#include <jansson.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define GRADIENTS(model, flags) \
    "gradus gradients " model " " TINY_SOURCE " '" TINY_TARGET "' " flags

static void save_models(void)
{
    tiny_save(tiny_translator(tiny_settings("lstm", "concat")), "with.safetensors");
    tiny_save(tiny_translator(tiny_settings("rnn", "none")), "without.safetensors");
}

static json_t *command_json(const char *line)
{
    json_t *json = json_loads(command_output(line), 0, NULL);
    ck_assert_msg(json, "%s printed no JSON", line);
    return json;
}

static double number_at(const json_t *list, int index)
{
    ck_assert(json_is_number(json_array_get(list, index)));
    return json_number_value(json_array_get(list, index));
}

static void assert_rows_sum_to_one(const json_t *matrix)
{
    ck_assert_int_eq(json_array_size(matrix), TINY_TARGETS);
    for (int t = 0; t < TINY_TARGETS; t++) {
        double sum = 0;
        for (int s = 0; s < TINY_SOURCES; s++)
            sum += number_at(json_array_get(matrix, t), s);
        ck_assert_double_eq_tol(sum, 1, 1e-5);
    }
}

TEST(attend_follows_a_given_translation_and_print_finds_the_same_weights)
{
    save_models();
    g_autoptr(json_t) attended = command_json("gradus attend with.safetensors " TINY_SOURCE
                                              " --json --target '" TINY_TARGET "'");
    ck_assert_str_eq(json_string_value(json_array_get(json_object_get(attended, "target"), 2)),
                     "cats");
    const json_t *weights = json_object_get(attended, "weights");
    assert_rows_sum_to_one(weights);

    g_autoptr(json_t) tensor = command_json(
        GRADIENTS("with.safetensors", "--json --print 'decoder/step 2/attention/weights'"));
    ck_assert_int_eq(json_array_size(json_object_get(tensor, "gradient")), TINY_SOURCES);
    for (int s = 0; s < TINY_SOURCES; s++)
        ck_assert_double_eq_tol(number_at(json_object_get(tensor, "values"), s),
                                number_at(json_array_get(weights, 2), s), 1e-5);
}

TEST(each_step_has_its_own_attention_even_where_training_attends_all_at_once)
{
    nn_settings settings = tiny_settings("lstm", "dot");
    settings.query = "current";
    tiny_save(tiny_translator(settings), "current.safetensors");
    assert_contains(command_output(GRADIENTS("current.safetensors",
                                             "--print 'decoder/step 2/attention/weights'")),
                    "\ngradient of decoder/step 2/attention/weights [1, ");
}

TEST(attend_puts_models_side_by_side_under_different_names)
{
    save_models();
    const char *page =
        command_output("gradus attend with.safetensors with.safetensors " TINY_SOURCE
                       " --out a.html >/dev/null && grep -o '\"model\":[^,]*' a.html");
    ck_assert_str_eq(page, "\"model\":\"with.safetensors\"\n\"model\":\"with.safetensors (2)\"\n");
    assert_contains(command_output("gradus attend with.safetensors without.safetensors 猫 "
                                   "--out a.png && head -c 4 a.png"),
                    "PNG");
}

TEST(a_transformers_heads_can_be_chosen_and_average_to_its_attention)
{
    nn_settings settings = tiny_settings("lstm", "dot");
    settings.architecture = "transformer";
    settings.layers = 2;
    tiny_save(tiny_translator(settings), "t.safetensors");
    const char *const flags[] = {"", "--head 0", "--layer 1 --head 1", "--layer 0"};
    double first[4];
    for (int i = 0; i < 4; i++) {
        g_autofree char *line = g_strconcat("gradus attend t.safetensors " TINY_SOURCE
                                            " --json --target '" TINY_TARGET "' ",
                                            flags[i], NULL);
        g_autoptr(json_t) json = command_json(line);
        assert_rows_sum_to_one(json_object_get(json, "weights"));
        first[i] = number_at(json_array_get(json_object_get(json, "weights"), 0), 0);
    }
    ck_assert_double_eq_tol(first[0], (first[1] + first[2]) / 2, 1e-6);
    ck_assert(fabs(first[1] - first[2]) > 1e-4 && fabs(first[0] - first[3]) > 1e-4);
    ck_assert_str_eq(
        command_output("gradus attend t.safetensors 猫 --json --heads | wc -l | xargs"), "4\n");
    assert_command_fails("gradus attend t.safetensors 猫 --json --head 2", 2, "heads 0 to 1");
}

TEST(attend_refuses_what_it_cannot_draw)
{
    save_models();
    assert_command_fails("gradus attend without.safetensors 猫 --out a.png", 1, "has no attention");
    assert_command_fails("gradus attend with.safetensors 猫 --out a.jpg", 2, "FILE.png");
    assert_command_fails("gradus attend with.safetensors 猫 --json --layer 0", 2, "no Transformer");
    assert_command_fails("gradus attend with.safetensors ' ' --json", 1, "empty");
    assert_command_fails("gradus attend with.safetensors 猫 --out no/a.png", 1, "no/a.png");
}

TEST(gradients_draws_charts_and_saliency_also_without_attention)
{
    save_models();
    g_autoptr(json_t) flow = command_json(GRADIENTS("without.safetensors", "--json --out g.png"));
    assert_rows_sum_to_one(json_object_get(flow, "saliency"));
    ck_assert(json_is_null(json_object_get(flow, "weights")));
    ck_assert_int_eq(json_object_size(json_object_get(flow, "by_layer")), 7);
    ck_assert_int_eq(json_array_size(json_object_get(flow, "by_source_step")), TINY_SOURCES);
    command_output("test -s g.png && test -s g.saliency.png");
}

TEST(gradients_lists_draws_and_checks_the_tape)
{
    save_models();
    const char *said = command_output(GRADIENTS(
        "with.safetensors", "--list --open 'decoder/step 1' --graph t.dot --alone --check "
                            "--trace-nans --print decoder/output/bias && cat t.dot"));
    assert_contains(said, "\ndecoder/step 1/layer 0/forget ");
    assert_contains(said, "\ngradient of decoder/output/bias [");
    assert_contains(said, "the gradients are right");
    assert_contains(said, "every gradient is finite");
    assert_contains(said, "label=\"attention\";");
    ck_assert_ptr_null(strstr(said, "step 2"));

    assert_command_fails(GRADIENTS("with.safetensors", "--print nowhere"), 2, "no tensor \"nowh");
    assert_command_fails(GRADIENTS("with.safetensors", "--list --open de"), 2, "no layer \"de\"");
    assert_command_fails(GRADIENTS("with.safetensors", "--depth 2"), 2, "with --graph");
    assert_command_fails(GRADIENTS("with.safetensors with.safetensors", "--list"), 2, "one model");
}

TEST(a_model_that_overflows_is_traced_to_the_op)
{
    nn_translator *translator = tiny_translator(tiny_settings("lstm", "concat"));
    const char *const names[] = {"decoder/embedding/table", "decoder/layer 0/input/weight"};
    for (int i = 0; i < 2; i++)
        ag_fill_uniform(tiny_parameter(translator, names[i]), 1e30);
    tiny_save(translator, "huge.safetensors");
    const char *cause = "the forward of matmul in decoder/layer 0/input made";
    assert_command_fails(GRADIENTS("huge.safetensors", "--trace-nans"), 1, cause);
    assert_contains(command_output(GRADIENTS("huge.safetensors", "--list")), "not finite");

    translator = tiny_translator(tiny_settings("lstm", "concat"));
    ag_tensor *bias = tiny_parameter(translator, "decoder/output/bias");
    for (size_t i = 0; i < ag_count(bias); i++)
        bias->data[i] = i == NN_UNK ? 3e38 : -3e38;
    tiny_save(translator, "sure.safetensors");
    cause = "cross_entropy in loss made an infinity";
    assert_command_fails(GRADIENTS("sure.safetensors", "--json"), 1, cause);
    assert_command_fails("gradus attend sure.safetensors 猫 --target cats --json", 1, cause);
}
