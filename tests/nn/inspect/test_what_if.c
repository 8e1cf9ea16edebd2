#include <math.h>

#include "tests/nn/translator/tiny.h"

static nn_translator *prose_translator(void)
{
    nn_settings settings = tiny_settings("lstm", "dot");
    settings.prose = settings.latin_words = true;
    return tiny_translator(settings);
}

static nn_reading *read_after(const nn_translator *translator, const char *source,
                              const char *target, nn_what_if what_if)
{
    g_autoptr(GError) error = NULL;
    nn_reading *reading =
        nn_read_what_if(translator, "", source, target, nn_search_with_beam(3), what_if, &error);
    ck_assert_msg(reading, "%s", error->message);
    return reading;
}

static void assert_refused(const nn_translator *translator, const char *source, nn_what_if what_if,
                           const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert(
        !nn_read_what_if(translator, "", source, NULL, nn_search_with_beam(3), what_if, &error));
    ck_assert_msg(strstr(error->message, cause), "%s", error->message);
}

#define HIDE(...) ((nn_what_if){.hide = (const char *[]){__VA_ARGS__, NULL}})

TEST(a_hidden_token_reads_as_one_that_the_model_never_saw)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "dot"));
    g_autoptr(nn_reading) hidden = read_after(translator, TINY_SOURCE, TINY_TARGET, HIDE("猫"));
    g_autoptr(nn_reading) unknown = tiny_reading(translator, "我喜欢狗。");
    g_autoptr(nn_reading) whole = tiny_reading(translator, TINY_SOURCE);
    ck_assert_double_eq(hidden->log_probability, unknown->log_probability);
    ck_assert_double_ne(hidden->log_probability, whole->log_probability);
    ck_assert_str_eq(hidden->pair.source[3], "猫");
    ck_assert(hidden->pair.hidden[3] && !hidden->pair.source_unknown[3]);
}

TEST(a_text_is_hidden_in_every_piece_or_only_at_its_numbered_place)
{
    g_autoptr(nn_translator) translator = prose_translator();
    const struct {
        nn_what_if what_if;
        const char *flags;
    } cases[] = {{HIDE("喜欢"), "011000011000"},
                 {HIDE("喜欢#2"), "000000011000"},
                 {HIDE("我", "。#1", "我喜"), "110010000000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(nn_reading) reading =
            read_after(translator, "我喜欢猫。你喜欢书。", NULL, cases[i].what_if);
        for (int s = 0; s < reading->source.length; s++) {
            ck_assert_int_eq(reading->pair.hidden[s], cases[i].flags[s] - '0');
            ck_assert_int_eq(reading->source.ids[s] == NN_UNK, reading->pair.hidden[s]);
        }
    }
    assert_refused(translator, TINY_SOURCE, HIDE("狗"), "tokens: 我 喜 欢 猫 。");
    assert_refused(translator, TINY_SOURCE, HIDE("猫#2"), "no \"猫#2\"");
    assert_refused(translator, TINY_SOURCE, HIDE(" "), "no \" \"");
    assert_refused(translator, TINY_SOURCE, HIDE("\xff"), "not UTF-8");
}

TEST(a_hidden_number_or_name_is_not_carried_into_the_translation)
{
    g_autoptr(nn_translator) translator = prose_translator();
    g_autoptr(nn_reading) reading = read_after(translator, "Zed看37书。", NULL, HIDE("Zed"));
    g_autofree char *lower = g_ascii_strdown(reading->translation, -1);
    ck_assert_msg(strstr(lower, "37") && !strstr(lower, "zed") && !strchr(lower, '_'), "%s", lower);
}

TEST(every_hypothesis_has_the_start_and_pays_for_it)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "dot"));
    g_autoptr(nn_reading) reading =
        read_after(translator, TINY_SOURCE, NULL, (nn_what_if){.start = "Books watch"});
    ck_assert(g_str_has_prefix(reading->translation, "books watch"));
    ck_assert_int_eq(reading->pair.forced_count, 2);
    ck_assert_int_eq(reading->ranking_count, 3);
    for (int i = 2; i < reading->tree_size; i++)
        ck_assert_int_ge(reading->tree[i].parent, 1);
    ck_assert_double_eq_tol(reading->tree[reading->ranking[0].node].log_probability,
                            reading->log_probability, 1e-3);
}

TEST(a_start_goes_through_pieces_placeholders_and_the_review)
{
    g_autoptr(nn_translator) translator = prose_translator();
    const char *const starts[] = {"You read 37 books. Cats", "You me me me"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(nn_reading) reading =
            read_after(translator, "你看37书。猫看我。", NULL, (nn_what_if){.start = starts[i]});
        ck_assert_msg(g_str_has_prefix(reading->translation, starts[i]), "%s",
                      reading->translation);
        ck_assert_int_eq(reading->pair.forced_count, i == 0 ? 7 : 4);
    }
    assert_refused(translator, "猫", (nn_what_if){.start = "Zebras"}, "cannot write \"Zebras\"");
    assert_refused(translator, "猫", (nn_what_if){.start = " "}, "the start is empty");
    assert_refused(translator, "猫。猫。", (nn_what_if){.start = "Cats. Cats. Cats"}, "no more");
    assert_refused(
        translator, "猫",
        (nn_what_if){.start = "me me me me me me me me me me me me me me me me me me me"},
        "the start is longer");
}
