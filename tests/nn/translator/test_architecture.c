#include "nn/translator/architecture.h"

#include "tests/nn/translator/tiny.h"

/* Checks the settings, and then the flag if there is one. */
static const char *complaint(nn_settings settings, const char *flag)
{
    g_autoptr(GError) error = NULL;
    if (nn_architecture_check(&settings, &error) &&
        (!flag || nn_architecture_check_used(&settings, flag, &error)))
        return "";
    ck_assert_int_eq(error->code, NN_ERROR_USAGE);
    return g_intern_string(error->message);
}

TEST(what_builds_on_attention_is_refused_without_it)
{
    ck_assert_str_eq(complaint(tiny_settings("lstm", "none"), NULL), "");
    const char *const flags[] = {"copy", "coverage", "lexical", "local", "coverage-loss"};
    for (int i = 0; i < 5; i++) {
        nn_settings settings = tiny_settings("lstm", "none");
        settings.copy = i == 0;
        settings.coverage = i == 1;
        settings.lexical = i == 2;
        settings.local = i == 3 ? "predictive" : "none";
        settings.coverage_loss = i == 4;
        g_autofree char *expected =
            g_strdup_printf("--%s has no effect with --attention none", flags[i]);
        ck_assert_str_eq(complaint(settings, NULL), expected);
        settings.attention = "dot";
        ck_assert_str_eq(complaint(settings, NULL), "");
    }
}

TEST(a_flag_that_would_be_ignored_is_refused_but_a_presets_value_is_not)
{
    nn_settings settings = tiny_settings("gru", "none");
    ck_assert_str_eq(complaint(settings, "query"), "--query has no effect with --attention none");
    ck_assert_str_ne(complaint(settings, "window"), "");
    ck_assert_str_ne(complaint(settings, "heads"), "");
    ck_assert_str_eq(complaint(settings, "cell"), "");

    settings.architecture = "transformer";
    ck_assert_str_eq(complaint(settings, "heads"), "");
    ck_assert_str_eq(complaint(settings, "cell"),
                     "--cell has no effect with --architecture transformer");
    settings.copy = true;
    ck_assert_str_eq(complaint(settings, NULL),
                     "--copy has no effect with --architecture transformer");
    settings.copy = false;
    settings.heads = 3;
    ck_assert_ptr_nonnull(strstr(complaint(settings, NULL), "3 does not divide 4"));
}

TEST(each_setting_reaches_the_model)
{
    nn_settings settings = tiny_settings("gru", "dot");
    settings.query = "current";
    settings.local = "predictive";
    settings.copy = settings.coverage = settings.lexical = true;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    tiny_parameter(translator, "decoder/copy/gate/weight");
    tiny_parameter(translator, "decoder/coverage/weight");
    tiny_parameter(translator, "decoder/lexical/weight");
    tiny_parameter(translator, "decoder/local/centre/weight");
    ck_assert_ptr_null(
        nn_parameters_find(&translator->model->parameters, "decoder/context/weight"));
}
