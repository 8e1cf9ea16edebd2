#include "nn/text/prose.h"

#include "tests/support/test.h"

/* `marked` has a | at each cut. */
static void expect_cuts(char **(*split)(const char *), const char *marked)
{
    g_auto(GStrv) expected = g_strsplit(marked, "|", -1);
    g_autofree char *text = g_strjoinv("", expected);
    g_auto(GStrv) parts = split(text);
    g_autofree char *found = g_strjoinv("|", parts);
    ck_assert_str_eq(found, marked);
}

TEST(a_sentence_ends_at_its_stop_and_any_closing_mark)
{
    expect_cuts(nn_split_sentences, "天黑了。|你饿吗？！|他说：“走吧。”|好");
    expect_cuts(nn_split_sentences, "天黑了.|你饿吗?|好");
    expect_cuts(nn_split_sentences, "It is late.| we left!| So did I.| I am 12.| \"Go.\"| Now");
    expect_cuts(nn_split_sentences, "！！好。 。 ");
}

TEST(an_abbreviation_a_number_or_an_address_ends_none)
{
    expect_cuts(nn_split_sentences, "Dr. J. Wu left at 3 p.m. with 2.5 kg for a.org today.");
    expect_cuts(nn_split_sentences, "Sie kommt z. B. am 4. Juli.");
    expect_cuts(nn_split_sentences, "\"Why?\" she asked.");
}

TEST(a_clause_ends_at_a_comma_outside_a_number)
{
    expect_cuts(nn_split_clauses, "下雨了，|我有3,000元；|他有1，000元,|猫、狗");
    expect_cuts(nn_split_clauses, "At 10:30,| he left");
}

static void expect_literals(const char *text, const char *expected)
{
    g_auto(GStrv) literals = NULL;
    g_autofree char *rest = nn_take_literals(text, &literals);
    g_autofree char *found = g_strjoinv("|", literals);
    ck_assert_str_eq(found, expected);
    g_auto(GStrv) between = g_strsplit(rest, NN_LITERAL_MARK, -1);
    ck_assert_uint_eq(g_strv_length(between), g_strv_length(literals) + 1);
}

TEST(a_literal_is_whole_and_leaves_the_punctuation_around_it)
{
    expect_literals("他在8:15用C++和R&D,Ann买了1,200个。", "8:15|C++|R&D|Ann|1,200");
    expect_literals("去San José看https://b.net/a?x=1，涨２５％.",
                    "San José|https://b.net/a?x=1|２５％");
    expect_literals("你好！", "");
}

TEST(only_a_month_is_spelled_out)
{
    g_autofree char *spelled = nn_spell_months("2031年11月2日，04月，3个月，13月");
    ck_assert_str_eq(spelled, "2031年十一月2日，四月，3个月，13月");
}

TEST(a_long_numeral_becomes_digits_unless_it_is_unclear)
{
    g_autofree char *digits = nn_long_numerals_to_digits(
        "六十八岁，一百零五，三百五，兩千零一十，十二万三千，一万五，九千九百九十九万，二〇三一年");
    ck_assert_str_eq(digits, "68岁，105，350，2010，123000，15000，99990000，2031年");
    ck_assert(
        !nn_has_long_numeral("十五，七八十，十五十六，二十几，千万别，星期三十二点，3万五千"));
    ck_assert(!nn_has_long_numeral("一二三，三亿五千万"));
}

TEST(a_question_shows_in_its_words)
{
    ck_assert(nn_looks_like_question("你饿吗") && nn_looks_like_question("你去不去"));
    ck_assert(nn_looks_like_question("Where is it") && !nn_looks_like_question("Island life"));
    ck_assert(!nn_looks_like_question("我不去"));
}
