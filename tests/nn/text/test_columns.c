/* Which columns are the pair, and which way round. */
#include "nn/text/corpus.h"
#include "tests/nn/text/files.h"

static nn_corpus *read_with(const char *text, nn_read_options options, GError **error)
{
    return nn_corpus_read_with((const char *[]){test_file("pairs", text, -1)}, 1, options, error);
}

static void expect_with(const char *text, nn_read_options options, const char *pairs)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(nn_corpus) corpus = read_with(text, options, &error);
    ck_assert_msg(corpus, "%s: %s", text, error->message);
    g_autoptr(GString) found = g_string_new(NULL);
    for (int i = 0; i < corpus->count; i++)
        g_string_append_printf(found, "%s=%s|", corpus->pairs[i].source, corpus->pairs[i].target);
    ck_assert_str_eq(found->str, pairs);
}

static void expect_pairs(const char *text, const char *pairs)
{
    expect_with(text, (nn_read_options){0}, pairs);
}

static void expect_refusal(const char *text, const char *columns, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert_msg(!read_with(text, (nn_read_options){.columns = columns}, &error), "%s", text);
    assert_contains(error->message, cause);
}

TEST(row_numbers_and_ids_are_passed_over_even_beside_numbers)
{
    const char *reversed = "481=184|27=72|905=509|";
    expect_pairs("1\t481\t184\n2\t27\t72\n3\t905\t509\n", reversed);
    expect_pairs(",0,1\n0,481,184\n1,27,72\n2,905,509\n", reversed);
    expect_pairs("481\t184\n27\t72\n905\t509\n", reversed);
    expect_pairs("58\t2 Jan 2004\t2004-01-02\n7\t4 Jul 1976\t1976-07-04\n",
                 "2 Jan 2004=2004-01-02|4 Jul 1976=1976-07-04|");
    expect_pairs("doc-9\teins\tone\t0.93\ndoc-4\tzwei\ttwo\t0.8\n", "eins=one|zwei=two|");
    expect_refusal("0\tA cat.\n1\tA dog.\n2\tA cow.\n", NULL, "--columns 1,2");
    expect_refusal("58\t481\t184\n7\t27\t72\n", NULL, "--columns 2,3");
}

TEST(a_header_that_names_the_sides_decides)
{
    expect_pairs("Level,English,Reading,Chinese\neasy,Snow.,xuě,雪\n", "雪=Snow.|");
    expect_pairs("target\tsource\tsource_note\ndog\tHund\tein Tier\n", "Hund=dog|");
    expect_pairs("Source text\tTranslation\nSnow.\t雪\n", "Snow.=雪|");
    expect_pairs("source\tde_DE\teng_Latn\nthe news\tHund\tdog\n", "Hund=dog|");
    expect_refusal("en\tfr\tde\ndog\tchien\tHund\n", NULL, "3: \"de\"");
    expect_refusal("en\tfr\two\ndog\tchien\txaj\n", NULL, "--columns");
    expect_refusal("source\ttext\ttranslation\nthe news\tHund\tdog\n", NULL, "--columns");
}

TEST(a_third_column_of_text_is_refused_with_the_row_and_the_flag)
{
    expect_refusal("雪\txuě\tSnow.\n雨\tyǔ\tRain.\n", NULL,
                   "Line 1 has 1: \"雪\", 2: \"xuě\", 3: \"Snow.\". Choose");
    expect_refusal("12\ttwelve\tdev\n7\tseven\tdev\n90\tninety\tdev\n3\tthree\ttest\n", NULL,
                   "--columns");
    const char *cut = "en\tde\nA dog.\tEin Hund.\nA\tcat.\tEine Katze.\n";
    expect_refusal(cut, NULL, "Line 3 has 1: \"A\", 2: \"cat.\"");
    expect_refusal(cut, NULL, "If a tab stands inside a sentence");
    g_autoptr(nn_corpus) forced = read_with(cut, (nn_read_options){.columns = "1,2"}, NULL);
    ck_assert(forced->wider.count == 1 && forced->wider.first_line == 3);
}

TEST(what_is_no_side_is_never_taken_for_one)
{
    expect_refusal("red\t12\ttwelve\nblue\t7\tseven\nred\t90\tninety\nblue\t3\tthree\n", NULL,
                   "--columns 2,3");
    expect_refusal("09.05.1998\t1998-05-09\teasy\n01.06.1991\t1991-06-01\thard\n", NULL,
                   "--columns");
    expect_refusal("Simplified,Traditional,Meaning\n书,書,book\n", NULL, "--columns");
    expect_pairs("Simplified,Traditional\n书,書\n", "书=書|");
    expect_pairs("url,id,en,de\nexample.org/a,ab,dog,Hund\n", "dog=Hund|");
    expect_pairs("-0.5\ta dog\tein Hund\n1e-3\ta cat\teine Katze\n",
                 "a dog=ein Hund|a cat=eine Katze|");
}

TEST(a_header_is_skipped_wherever_it_stands_and_a_pair_is_not)
{
    expect_pairs("en\tde\ndog\tHund\nen\tde\ncat\tKatze\n", "dog=Hund|cat=Katze|");
    expect_pairs("English words/sentences,French words/sentences\nHi.,Salut\n", "Hi.=Salut|");
    expect_pairs("Christmas\t12-25\n1 May\t05-01\n2 May\t05-02\n",
                 "Christmas=12-25|1 May=05-01|2 May=05-02|");
}

TEST(columns_are_chosen_by_number_or_name_and_in_that_direction)
{
    const char *text = "Kanji\tKana\tEnglish\n雪\tゆき\tsnow\n";
    expect_with(text, (nn_read_options){.columns = "en,KANJI"}, "snow=雪|");
    expect_with(text, (nn_read_options){.columns = "kana, 3"}, "ゆき=snow|");
    expect_with(text, (nn_read_options){.columns = "3,1", .header = NN_HEADER_PRESENT}, "snow=雪|");
    const char *const wrong[] = {"1", "1,1", "0,1", "1,4", "1,2,3", "kanji,romaji", ","};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        expect_refusal(text, wrong[i], "does not name two of its columns");
}

TEST(a_first_row_is_a_header_or_is_said_to_be_a_pair)
{
    expect_pairs("typed\tmeant\n1 Jan 90\t1990-01-01\n2 Feb 91\t1991-02-02\n",
                 "1 Jan 90=1990-01-01|2 Feb 91=1991-02-02|");
    const char *text = "typed\tmeant\nteh\tthe\n";
    g_autoptr(nn_corpus) corpus = read_with(text, (nn_read_options){0}, NULL);
    g_autofree char *report = nn_corpus_describe_direction(corpus);
    ck_assert_str_eq(report, "from column 1 to column 2. Line 1 is read as a pair, \"typed\" to "
                             "\"meant\"; if it is a header, --header skips it");
    expect_with(text, (nn_read_options){.header = NN_HEADER_PRESENT}, "teh=the|");
    expect_with("it\tes\n", (nn_read_options){.header = NN_HEADER_ABSENT}, "it=es|");
}

TEST(a_sentences_own_comma_or_semicolon_divides_nothing)
{
    expect_pairs("cold; chilly,冷\nhot; warm,热\n", "冷=cold; chilly|热=hot; warm|");
    expect_pairs("Ja, gern;Yes, please\nNein, nie;No, never\n",
                 "Ja, gern=Yes, please|Nein, nie=No, never|");
    expect_refusal("cold;chilly,冷\n", NULL, "--separator comma");
    expect_with("cold;chilly,冷\n", (nn_read_options){.separator = ','}, "冷=cold;chilly|");
}

TEST(json_lines_are_read_by_key_in_either_form)
{
    const char *pairs = "雪=\"Snow\" falls.|雨=Rain|";
    expect_pairs(
        "\uFEFF{\"id\": 1, \"en\": \"\\\"Snow\\\"\\nfalls.\", \"zh\": \"\\u96ea\"}\r\n\r\n"
        "{\"zh\": \"雨\", \"en\": \"Rain\", \"tags\": [\"a\"]}\r\n{\"zh\": \"风\", \"en\": null}",
        pairs);
    expect_pairs(
        "{\"url\": \"a b\", \"translation\": {\"en\": \"\\\"Snow\\\" falls.\", \"zh\": \"雪\"}}\n"
        "{\"translation\": {\"zh\": \"雨\", \"en\": \"Rain\"}}\n",
        pairs);
    expect_pairs("{\"text\": \"Hund\", \"translation\": \"dog\"}", "Hund=dog|");
    expect_pairs("{\"number\": 12, \"words\": \"twelve\"}", "12=twelve|");
    expect_pairs("{\"b\": \"lost\"}\n{\"a\": \"x\", \"b\": \"y\"}", "x=y|");
    expect_refusal("```json\n{\"a\": \"x\", \"b\": \"y\"}", NULL, "line 1 is not one JSON");
    expect_pairs("{name} came.\t{name}来了。\n", "{name}来了。={name} came.|");
    expect_refusal("{\"a\": \"x\", \"b\": \"y\", \"c\": \"z\"}", NULL, "Its keys are 1: \"a\"");
    expect_refusal("{\"a\": \"x\", \"b\": \"y\"}\n{\"a\": \"x\", \"b\"", NULL,
                   "line 2 is not one JSON");
    expect_refusal("{'a': 'x', 'b': 'y'}", NULL, "line 1 is not one JSON");
    expect_refusal("[\n  {\"a\": \"x\",\n", NULL, "a JSON list");
    expect_refusal("[{\"a\": \"x\", \"b\": \"y\"}]", NULL, "a JSON list");
    expect_refusal("<tmx version=\"1.4\">\n\t<body>\n", NULL, "is TMX");
}

TEST(too_many_columns_are_refused_but_empty_ones_are_not)
{
    g_autoptr(GString) empty = g_string_new("Hund\tdog"), full = g_string_new("Hund\tdog");
    for (int i = 0; i < 300; i++) {
        g_string_append(empty, "\t");
        g_string_append(full, "\tx");
    }
    expect_pairs(empty->str, "Hund=dog|");
    expect_refusal(full->str, NULL, "limit of 256 columns");
}

static void expect_like(const char *training, const char *columns, const char *text,
                        const char *pairs)
{
    g_autoptr(nn_corpus) corpus = read_with(training, (nn_read_options){.columns = columns}, NULL);
    nn_layout like = nn_corpus_layout(corpus);
    expect_with(text, (nn_read_options){.like = &like}, pairs);
}

TEST(a_later_corpus_follows_trainings_scripts_names_or_order)
{
    expect_like("we was\twe were\n", NULL, "he were\the was\n", "he were=he was|");
    expect_like("we was\twe were\n", "2,1", "he were\the was\n", "he was=he were|");
    expect_like("a dog\tсобака\n", NULL, "кошка\ta cat\n", "a cat=кошка|");
    expect_like("a dog\t狗\n", "1,2", "猫\ta cat\n", "a cat=猫|");
    expect_like("de\ten\nHund\tdog\n", NULL, "English\tGerman\ncat\tKatze\n", "Katze=cat|");
    expect_like("bad\tgood\nteh\tthe\n", "bad,good", "good\tbad\nand\tadn\n", "adn=and|");
    expect_like("chien\tdog\tHund\n", "3,1", "chat\tcat\tKatze\n", "Katze=chat|");
    expect_like("chien\tdog\tHund\n", "3,1", "chat\tKatze\n", "Katze=chat|");
}

TEST(markup_is_named_and_plain_signs_are_not)
{
    const char *const cases[][2] = {{"It &#39;s", "escapes, such as \"&#39;\", on 1 line (line 2)"},
                                    {"a<br />b", "HTML markup"},
                                    {"[sound:x.mp3]", "Anki"},
                                    {"sun@@ flower", "already split"},
                                    {"AT&T; a < b > c, me@example.org [1]", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("a b\tc d\ne f\t", cases[i][0], NULL);
        g_autoptr(nn_corpus) corpus = read_with(text, (nn_read_options){0}, NULL);
        g_autofree char *report = nn_corpus_describe_markup(corpus);
        ck_assert(cases[i][1] ? report && strstr(report, cases[i][1]) : !report);
    }
}
