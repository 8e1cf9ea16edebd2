#include "nn/text/builtin/builtin.h"
#include "nn/translator/evaluate.h"
#include "tests/nn/text/files.h"
#include "tests/nn/translator/tiny.h"

static void expect_tokens(const nn_translator *translator, nn_side side, const char *text,
                          const char *expected)
{
    g_auto(GStrv) tokens = nn_translator_tokenize(translator, side, text);
    g_autofree char *spaced = g_strjoinv(" ", tokens);
    ck_assert_str_eq(spaced, expected);
}

static int count_id(const nn_translator *translator, nn_side side, const char *text, int id)
{
    nn_sentence sentence = nn_translator_encode(translator, side, text, NULL);
    int count = 0;
    for (int i = 0; i < sentence.length; i++)
        count += sentence.ids[i] == id;
    nn_sentence_free(sentence);
    return count;
}

TEST(only_a_chinese_source_is_simplified_and_has_its_latin_words_lowercased)
{
    nn_settings settings = tiny_settings("gru", "dot");
    g_autoptr(nn_translator) classic = tiny_translator(settings);
    expect_tokens(classic, NN_SOURCE, "我們和Tom", "我 們 和 T o m");

    settings.simplify = settings.latin_words = true;
    g_autoptr(nn_translator) from_chinese = tiny_translator(settings);
    expect_tokens(from_chinese, NN_SOURCE, "我們和Tom", "我 们 和 tom");

    g_autoptr(nn_corpus) corpus = tiny_corpus();
    nn_corpus_reverse(corpus);
    g_autoptr(nn_translator) to_chinese = nn_translator_new(corpus, settings, NULL);
    expect_tokens(to_chinese, NN_TARGET, "我們和Tom", "我 們 和 Tom");
    expect_tokens(to_chinese, NN_SOURCE, "Write 們", "write 們");
}

TEST(subwords_alone_give_bpe_to_the_side_that_is_not_chinese)
{
    nn_settings settings = tiny_settings("gru", "dot");
    settings.subwords = 300;
    settings.min_count = 2;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    ck_assert_str_eq(translator->settings.source_tokenizer, "chars");
    ck_assert_str_eq(translator->settings.target_tokenizer, "bpe");
    expect_tokens(translator, NN_TARGET, "Cats watch", "▁cats ▁ w a t c h"); /* seen once */
    ck_assert_int_eq(count_id(translator, NN_TARGET, "Zoë reads 𠮷 <unk>", NN_UNK), 0);
}

TEST(a_tokenizer_file_is_not_needed_after_training)
{
    const char *file = test_file("vocab.txt", "[UNK]\ncat\n##s\n", -1);
    nn_settings settings = tiny_settings("gru", "dot");
    settings.target_tokenizer = file;
    tiny_save(tiny_translator(settings), "model");
    ck_assert_int_eq(remove(file), 0);
    g_autofree char *path = g_build_filename(test_folder(), "model", NULL);
    g_autoptr(nn_translator) loaded = nn_translator_load(path, NULL);
    expect_tokens(loaded, NN_TARGET, "Cats", "cat ##s");

    g_autoptr(nn_corpus) corpus = tiny_corpus();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_translator_new(corpus, settings, &error));
    assert_contains(error->message, "vocab.txt\" is no file");
}

TEST(a_typed_eos_does_not_end_the_sentence)
{
    const char *const tokenizers[] = {"chars", "treebank", "bpe", "wordpiece"};
    for (size_t i = 0; i < G_N_ELEMENTS(tokenizers); i++) {
        nn_settings settings = tiny_settings("gru", "dot");
        settings.target_tokenizer = tokenizers[i];
        g_autoptr(nn_translator) translator = tiny_translator(settings);
        ck_assert_int_eq(count_id(translator, NN_TARGET, "I <eos> like", NN_EOS), 1);
    }
}

TEST(subwords_know_every_language_and_still_tell_the_direction)
{
    g_autoptr(nn_corpus) corpus = nn_corpus_new("pairs");
    nn_corpus_add(corpus, "der Hund schläft", "the dog sleeps", 1);
    nn_settings settings = tiny_settings("gru", "dot");
    settings.subwords = 300;
    g_autoptr(nn_translator) t = nn_translator_new(corpus, settings, NULL);
    ck_assert(!nn_corpus_is_backwards(corpus, t));
    nn_corpus_reverse(corpus);
    ck_assert(nn_corpus_is_backwards(corpus, t));
}

TEST(the_builtin_corpus_keeps_its_links_and_glosses_with_both_chinese_settings)
{
    nn_settings settings = tiny_settings("gru", "dot");
    settings.simplify = settings.latin_words = true;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    g_autoptr(nn_corpus) test = nn_builtin_corpus(NN_BUILTIN_TEST);
    for (const nn_pair *pair = test->pairs; pair < test->pairs + test->count; pair++) {
        g_auto(GStrv) plain = nn_tokenize_for_model(&nn_chars_tokenizer, pair->source);
        g_autofree char *spaced = g_strjoinv(" ", plain);
        expect_tokens(translator, NN_SOURCE, pair->source, spaced);
    }
    g_autoptr(nn_reading) reading = nn_read(translator, "tiny", test->pairs->source,
                                            test->pairs->target, nn_search_with_beam(1), NULL);
    ck_assert_ptr_nonnull(reading->pair.links);
    ck_assert_int_gt(reading->pair.gloss_count, 0);
}

static gpointer count_wrong_tokenizations(gpointer translator)
{
    int wrong = 0;
    for (int i = 0; i < 300; i++) {
        g_auto(GStrv) tokens = nn_translator_tokenize(translator, NN_SOURCE, "你看書");
        wrong += !g_strv_equal((const char **)tokens, (const char *[]){"你看书", NULL});
    }
    return GINT_TO_POINTER(wrong);
}

TEST(threads_can_share_the_simplifier_and_the_subwords)
{
    nn_settings settings = tiny_settings("gru", "dot");
    settings.simplify = true;
    settings.source_tokenizer = "bpe";
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, count_wrong_tokenizations, translator);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        ck_assert_int_eq(GPOINTER_TO_INT(g_thread_join(threads[i])), 0);
}
