#include "nn/text/subwords/subwords.h"
#include "tests/nn/text/files.h"

#include <jansson.h>

static nn_subwords *learn(nn_subword_kind kind, int size, const char *text)
{
    return nn_subwords_learn(&text, 1, (nn_subword_plan){.kind = kind, .size = size}, NULL);
}

static void expect_tokens(const nn_subwords *subwords, const char *text, const char *expected)
{
    g_autoptr(GArray) ids = nn_subwords_encode(subwords, text);
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (guint i = 0; i < ids->len; i++)
        g_string_append_printf(spaced, "%s%s", i ? " " : "",
                               nn_subwords_token(subwords, g_array_index(ids, int, i)));
    ck_assert_str_eq(spaced->str, expected);
}

static void expect_decoded(const nn_subwords *subwords, const char *text, const char *expected)
{
    g_autoptr(GArray) ids = nn_subwords_encode(subwords, text);
    g_autofree char *decoded = nn_subwords_decode(subwords, (int *)ids->data, (int)ids->len);
    ck_assert_str_eq(decoded, expected);
}

/* Takes the tokens. */
static void expect_list(char **tokens, const char *expected)
{
    g_autofree char *spaced = g_strjoinv(" ", tokens);
    g_strfreev(tokens);
    ck_assert_str_eq(spaced, expected);
}

TEST(bpe_learns_the_most_frequent_pair_first)
{
    /* "e s" and "s t" stand three times each, and the earlier letters win. */
    g_autoptr(nn_subwords) bpe = learn(NN_BPE, 259, "newest\nwidest\nlowest\nlow");
    ck_assert_int_eq(nn_subwords_size(bpe), 259);
    ck_assert_str_eq(nn_subwords_token(bpe, 256), "es");
    ck_assert_str_eq(nn_subwords_token(bpe, 257), "est");
    expect_tokens(bpe, "a slowest", "a Ġ s lo w est");
}

TEST(bpe_merges_in_the_order_learned_and_then_from_the_left)
{
    g_autoptr(nn_subwords) bpe = learn(NN_BPE, 259, "bc\nbc\nbc\naa\naa\nab");
    expect_tokens(bpe, "abc", "a bc");
    expect_tokens(bpe, "aaa", "aa a");
}

TEST(no_token_crosses_the_edge_of_a_gpt2_word)
{
    const char *text = "I'll  pay $350!! 'Tis\t ";
    g_autoptr(nn_subwords) bpe = learn(NN_BPE, 1000, text);
    expect_tokens(bpe, text, "I 'll Ġ Ġpay Ġ$ 350 !! Ġ' Tis ĉĠ");
}

TEST(any_text_comes_back_from_bpe_also_after_saving)
{
    g_autoptr(nn_subwords) learned = learn(NN_BPE, 300, "测试，和, a\u2028b a\u2028b \"\\");
    g_autofree char *json = nn_subwords_json(learned);
    g_autoptr(nn_subwords) bpe = nn_subwords_read(test_file("tokenizer.json", json, -1), NULL);
    expect_decoded(bpe, "测试，和,", "测试，和,");
    expect_decoded(bpe, "a\u2028b", "a\u2028b");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < round % 20; i++)
            g_string_append_unichar(text, g_rand_int_range(random, 1, i % 2 ? 0x100 : 0xD000));
        expect_decoded(bpe, text->str, text->str);
    }
}

TEST(wordpiece_learns_pieces_that_know_their_place)
{
    g_autoptr(nn_subwords) wordpiece = learn(NN_WORDPIECE, 100, "walking talked, 我");
    expect_tokens(wordpiece, "walking,我们 kate", "walking , 我 [UNK] [UNK]");
    expect_tokens(wordpiece, "dig", "d ##i ##g");

    g_autoptr(GError) error = NULL;
    nn_subword_plan plan = {.kind = NN_BPE, .size = 255};
    ck_assert_ptr_null(nn_subwords_learn((const char *[]){"a"}, 1, plan, &error));
    assert_contains(error->message, "needs 256 tokens");
}

TEST(vocab_txt_gives_the_longest_piece_and_lowercases_only_if_it_has_no_capitals)
{
    const char *lines = "[UNK]\n[SEP]\nun\nuna\n##ff\n##able\ncafe\ndon\n'\nt\n.\n3\n\"\n我\n";
    g_autoptr(nn_subwords) uncased = nn_subwords_read(test_file("vocab.txt", lines, -1), NULL);
    expect_tokens(uncased, "Unaffable CAFÉ[SEP]unx", "una ##ff ##able cafe [SEP] [UNK]");
    expect_decoded(uncased, "don't \"unaff\" 3.3. 我我", "don't \"unaff\" 3.3.我我");
    g_autoptr(nn_subwords) cased =
        nn_subwords_read(test_file("cased.txt", "\uFEFF[UNK]\r\ntom\r\nTom\r\n", -1), NULL);
    expect_tokens(cased, "Tom tom TOM", "Tom tom [UNK]");
}

TEST(vocab_json_is_read_with_the_merges_beside_it)
{
    g_autoptr(nn_subwords) learned = learn(NN_BPE, 258, "## ##");
    g_autofree char *json = nn_subwords_json(learned);
    const char *start = strstr(json, "\"vocab\":") + strlen("\"vocab\":");
    const char *vocab = test_file("vocab.json", start, strstr(start, ",\"merges\"") - start);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_subwords_read(vocab, &error));
    assert_contains(error->message, "merges.txt");

    const char *merges = test_file("merges.txt", "#version: 0.2\n# #\nĠ ##\n", -1);
    const char *const paths[] = {vocab, merges, test_folder()};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(nn_subwords) bpe = nn_subwords_read(paths[i], NULL);
        expect_tokens(bpe, "# ###", "# Ġ## #");
    }
}

TEST(what_is_not_implemented_is_refused_by_name)
{
    g_autoptr(nn_subwords) learned = learn(NN_BPE, 257, "ab");
    g_autofree char *json = nn_subwords_json(learned);
    const char *const cases[][3] = {
        {"\"BPE\"", "\"Unigram\"", "model \"Unigram\""},
        {"\"normalizer\":null", "\"normalizer\":{\"type\":\"NFKC\"}", "normalizer \"NFKC\""},
        {"\"ByteLevel\"", "\"Metaspace\"", "pre_tokenizer \"Metaspace\""},
        {"\"decoder\":{\"type\":\"ByteLevel\"", "\"decoder\":{\"type\":\"CTC\"", "decoder \"CTC\""},
        {"\"use_regex\":true", "\"use_regex\":false", "use_regex"},
        {"\"version\"", "\"truncation\":{},\"version\"", "truncation"},
        {"\"vocab\"", "\"dropout\":0.1,\"vocab\"", "dropout"},
        {"\"vocab\"", "\"end_of_word_suffix\":\"</w>\",\"vocab\"", "end_of_word_suffix"},
        {"\"vocab\"", "\"ignore_merges\":true,\"vocab\"", "ignore_merges"},
        {"[]", "[{\"id\":257,\"content\":\"<m>\",\"lstrip\":true}]", "lstrip"},
        {"\"!\":0,", "", "lacks the byte 0x21"},
        {"\"!\":0", "\"!\":1", "share an id"},
        {"\"!\":0", "\"!\":9000000000", "no id from 0"},
        {"\"a b\"", "\"a c\"", "merge 1 "},
        {"{", "", "not valid JSON"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) changed = g_string_new(json);
        ck_assert_int_eq(g_string_replace(changed, cases[i][0], cases[i][1], 1), 1);
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(nn_subwords_read(test_file("odd.json", changed->str, -1), &error));
        assert_contains(error->message, "odd.json: ");
        assert_contains(error->message, cases[i][2]);
    }
}

TEST(a_model_sees_readable_tokens_and_writes_one_valid_line)
{
    g_autoptr(nn_subwords) bpe = learn(NN_BPE, 300, "a 我们");
    const nn_tokenizer *tokenizer = nn_subwords_tokenizer(bpe);
    g_auto(GStrv) tokens = nn_tokenize(tokenizer, "a 我们 é▁");
    g_autofree char *joined = nn_detokenize(tokenizer, (const char **)tokens);
    expect_list(g_steal_pointer(&tokens), "a ▁我们 ▁ ‹C3› ‹A9› ‹E2› ‹96› ‹81›");
    assert_contains(joined, "a 我们 é");

    g_autofree char *line =
        nn_detokenize(tokenizer, (const char *[]){"▁a", "‹0A›", "‹E6›", "‹1B›", "b", NULL});
    ck_assert_str_eq(line, "a \uFFFDb");
}

TEST(a_token_that_the_model_lacks_is_cut_into_pieces_that_it_has)
{
    g_autoptr(nn_subwords) bpe = learn(NN_BPE, 300, "a lowest");
    g_autoptr(nn_vocab) vocab = nn_vocab_build((char **[]){(char *[]){"▁low", NULL}}, 1, 1);
    g_auto(GStrv) alphabet = nn_subwords_alphabet(bpe);
    nn_vocab_extend(vocab, alphabet);
    ck_assert_int_eq(nn_vocab_size(vocab), NN_SPECIAL_TOKENS + 1 + 256);
    expect_list(nn_subwords_fit(bpe, (char *[]){"▁lowest", "é", NULL}, vocab),
                "▁low e s t ‹C3› ‹A9›");

    g_autoptr(nn_subwords) wordpiece = learn(NN_WORDPIECE, 100, "lowest KNU[]");
    g_auto(GStrv) letters = nn_subwords_alphabet(wordpiece);
    nn_vocab_extend(vocab, letters);
    expect_list(nn_subwords_fit(wordpiece, (char *[]){"lo", "##st", "[UNK]", NULL}, vocab),
                "l ##o ##s ##t [UNK]");
}

TEST(added_tokens_that_are_not_normalized_are_found_first)
{
    g_autoptr(nn_subwords) bytes = learn(NN_BPE, 256, "a");
    g_autofree char *text = nn_subwords_json(bytes);
    json_auto_t *document = json_loads(text, 0, NULL);
    json_object_set_new(document, "added_tokens",
                        json_pack("[{si ss sb} {si ss sb}]", "id", 256, "content", "ab<",
                                  "normalized", true, "id", 257, "content", "<s>", "normalized",
                                  false));
    char *changed = json_dumps(document, 0);
    g_autoptr(nn_subwords) subwords = nn_subwords_from_json(changed, NULL);
    free(changed);
    expect_tokens(subwords, "ab<s>ab<", "a b <s> ab<");
}
