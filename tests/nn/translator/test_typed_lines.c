/* The layer for prose: pieces, placeholders, the review and writing. */
#include "nn/text/builtin/builtin.h"
#include "nn/train/batches.h"
#include "nn/translator/copying.h"
#include "nn/translator/placeholders.h"
#include "nn/translator/review.h"
#include "nn/translator/variations.h"
#include "nn/translator/writing.h"

#include "tests/nn/translator/tiny.h"

static nn_settings prose_settings(void)
{
    nn_settings settings = tiny_settings("lstm", "dot");
    settings.prose = settings.simplify = settings.latin_words = true;
    return settings;
}

/* Untrained. */
static nn_translator *translator_of(const nn_corpus *corpus)
{
    nn_translator *translator = nn_translator_new(corpus, prose_settings(), NULL);
    ck_assert(translator && translator->prose && translator->placeholders);
    return translator;
}

static nn_translator *small_translator(void)
{
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    nn_corpus_add(corpus, "我喜欢你和猫。", "So you and cats like Anna, and me.", 5);
    return translator_of(corpus);
}

static nn_sentence ids_of(const nn_translator *translator, const char *spaced)
{
    g_auto(GStrv) tokens = g_strsplit(spaced, " ", -1);
    int count = g_strv_length(tokens), *ids = ag_scratch((count + 1) * sizeof *ids);
    for (int i = 0; i < count; i++)
        ids[i] = nn_vocab_id(translator->vocab[NN_TARGET], tokens[i]);
    ids[count] = NN_EOS;
    return (nn_sentence){ids, count + 1};
}

/* `looks` has a digit for each target token: the source position that it attends to. */
static void expect_written(const char *source, const char *target, const char *looks,
                           const char *expected)
{
    g_autoptr(nn_translator) translator = small_translator();
    g_autoptr(GArray) pieces = nn_pieces_new(translator, source, false, NULL);
    const nn_piece *piece = (nn_piece *)pieces->data;
    nn_sentence ids = ids_of(translator, target);
    g_autofree float *attention = g_new0(float, ids.length * piece->sentence.length);
    for (int step = 0; looks[step]; step++)
        attention[step * piece->sentence.length + looks[step] - '0'] = 1;
    g_autofree char *text = nn_write(translator, piece, ids, attention, NULL);
    ck_assert_str_eq(text, expected);
}

TEST(a_gap_gets_the_word_that_it_attends_to_as_typed)
{
    expect_written("eBay喜欢R&D。", "<word> like <word> .", "0134", "eBay like R&D.");
    expect_written("eBay喜欢R&D。", "<word> like <word> .", "3104", "R&D like eBay.");
    expect_written("你看６４书。", "you read <number> books .", "01234", "You read 64 books.");
    expect_written("我喜欢龍鳳。", "I like <unk> .", "0135", "I like 龍鳳.");
}

TEST(a_word_goes_on_over_characters_that_nothing_translates)
{
    g_autoptr(nn_corpus) corpus = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 1500, 3, 10, NULL);
    g_autoptr(nn_translator) translator = translator_of(corpus);
    g_autoptr(GArray) pieces = nn_pieces_new(translator, "魑猫茶", false, NULL);
    const float attention[3][4] = {{1, 0, 0, 0}, {0, 0.1F, 0.9F, 0}, {0, 0, 0, 1}};
    g_autofree char *text = nn_write(translator, (nn_piece *)pieces->data,
                                     ids_of(translator, "<word> tea"), attention[0], NULL);
    ck_assert_str_eq(text, "魑猫 tea");
}

TEST(a_number_takes_its_own_kind_of_gap)
{
    expect_written("Bo看64书。", "<word> read <number> books", "2103", "Bo read 64 books");
}

TEST(what_the_model_left_out_is_put_in_and_a_spare_gap_is_dropped)
{
    expect_written("你看64书。", "you read books .", "0124", "You read 64 books.");
    expect_written("你看64。", "you read <number> <number> .", "01223", "You read 64.");
}

TEST(only_a_first_word_that_is_usually_small_loses_its_capital)
{
    g_autoptr(nn_translator) translator = small_translator();
    const char *cases[][2] = {{"Cats like Anna", "cats like Anna"},
                              {"Anna and You", "Anna and You"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) tokens = nn_translator_tokenize(translator, NN_TARGET, cases[i][0]);
        g_autofree char *spaced = g_strjoinv(" ", tokens);
        ck_assert_str_eq(spaced, cases[i][1]);
    }
}

/* Returns the winner among translations of equal score. */
static char *reviewed(const nn_translator *translator, const char *source, const char *first,
                      const char *second)
{
    g_autoptr(GArray) pieces = nn_pieces_new(translator, source, false, NULL);
    nn_hypothesis found[2];
    for (int i = 0; i < 2; i++) {
        nn_sentence ids = ids_of(translator, i && second ? second : first);
        found[i] = (nn_hypothesis){.ids = (int *)ids.ids, .length = ids.length};
    }
    nn_review(translator, (nn_piece *)pieces->data,
              &(nn_search_result){.hypotheses = found, .count = 2});
    return nn_decode_target(translator, (nn_sentence){found[0].ids, found[0].length}, NULL);
}

TEST(circles_are_cut_unless_the_source_has_them)
{
    g_autoptr(nn_translator) translator = small_translator();
    const char *cases[][3] = {
        {"我喜欢猫。", "I like cats cats cats cats .", "I like cats."},
        {"我喜欢猫。", "I like cats and cats and cats and books .", "I like cats and books."},
        {"我喜欢猫。", "you like cats , you like cats and you like cats .", "you like cats."},
        {"我喜欢猫。", "I like like cats .", "I like like cats."},
        {"猫，猫，猫！", "cats , cats , cats , me", "cats, cats, cats, me"},
        {"猫猫猫", "cats cats cats cats cats cats", "cats cats cats"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = reviewed(translator, cases[i][0], cases[i][1], NULL);
        ck_assert_str_eq(text, cases[i][2]);
    }
}

TEST(the_translation_that_accounts_for_more_wins)
{
    g_autoptr(nn_corpus) corpus = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 1500, 3, 10, NULL);
    g_autoptr(nn_translator) translator = translator_of(corpus);
    g_autofree char *word = reviewed(translator, "他昨天喝茶。", "he tea .", "he tea yesterday .");
    ck_assert_str_eq(word, "he tea yesterday.");
    g_autofree char *number = reviewed(translator, "64茶。", "tea .", "<number> tea .");
    ck_assert_str_eq(number, "<number> tea.");
}

TEST(training_sees_placeholders_on_both_sides_and_sources_without_a_stop)
{
    g_autoptr(nn_corpus) corpus = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 1500, 3, 10, NULL);
    nn_corpus_add(corpus, "他喜欢Big Ben。", "He likes Big Ben.", 0);
    g_autoptr(nn_translator) translator = translator_of(corpus);
    g_autoptr(nn_dataset) varied = nn_dataset_for_training(translator, corpus);
    g_autoptr(nn_dataset) plain = nn_dataset_new(translator, corpus, 100);
    int swapped = 0, shorter = 0;
    g_autoptr(nn_batches) batches = nn_batches_new(varied, varied->count, 1, 1);
    int count;
    const nn_example *examples = nn_batches_examples(batches, 0, &count);
    for (const nn_example *e = examples; e < examples + count; e++) {
        int in_source = 0, in_target = 0;
        for (int i = 0; i < e->source.length; i++)
            in_source += nn_is_placeholder(translator, NN_SOURCE, e->source.ids[i]);
        for (int i = 0; i < e->target.length; i++)
            in_target += nn_is_placeholder(translator, NN_TARGET, e->target.ids[i]);
        ck_assert_int_eq(in_source, in_target);
        swapped += in_source > 0;
        int last = e->source.ids[e->source.length - 2];
        shorter += !strstr("。？", nn_vocab_token(translator->vocab[NN_SOURCE], last));
    }
    ck_assert_int_gt(swapped, 10);
    ck_assert(shorter > 150 && shorter < 300);
    g_autofree char *last = nn_decode_target(translator, plain->examples[1500].target, NULL);
    ck_assert_str_eq(last, "he likes <word>.");
}

TEST(a_swap_changes_a_word_on_both_sides_alike)
{
    g_autoptr(nn_corpus) corpus = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 2500, 3, 10, NULL);
    nn_corpus_add(corpus, "他喜欢香蕉。", "He likes bananas.", 0);
    nn_corpus_add(corpus, "她喜欢北京。", "She likes Beijing.", 0); /* the same neighbours */
    g_autoptr(nn_translator) translator = translator_of(corpus);
    translator->settings.swap = 1;
    g_autoptr(nn_dataset) dataset = nn_dataset_for_training(translator, corpus);
    int swapped = 0;
    for (int trial = 0; trial < 40; trial++) {
        nn_example e = nn_vary(dataset->variations, 2500, &(ag_random){trial});
        char *source[16] = {0};
        for (int i = 0; i < e.source.length; i++)
            source[i] = (char *)nn_vocab_token(translator->vocab[NN_SOURCE], e.source.ids[i]);
        const char *word = nn_vocab_token(translator->vocab[NN_TARGET], e.target.ids[2]);
        int count = e.source.length - 4 - !g_strcmp0(source[e.source.length - 2], "。");
        if (!g_str_equal(word, NN_WORD_TOKEN))
            ck_assert_pstr_eq(nn_word_table_get(translator->habits.table, source + 3, count), word);
        swapped += !g_str_equal(word, "bananas") && !g_str_equal(word, NN_WORD_TOKEN);
        nn_sentence_free(e.source);
        nn_sentence_free(e.target);
    }
    ck_assert_int_gt(swapped, 10);
}

TEST(a_line_is_its_sentences_translated_alone)
{
    g_autoptr(nn_translator) translator = small_translator();
    g_autofree char *first = nn_translate(translator, "你看64书。", 0, NULL);
    g_autofree char *second = nn_translate(translator, "猫看我", 0, NULL);
    g_autofree char *both = nn_translate(translator, "你看64书。猫看我", 0, NULL);
    g_autofree char *expected = g_strjoin(*second ? " " : "", first, second, NULL);
    ck_assert_str_eq(both, expected);
    ck_assert(strstr(both, "64") && !strstr(both, "<"));
}

TEST(a_long_numeral_is_carried_in_digits_unless_the_corpus_teaches_it)
{
    g_autoptr(nn_translator) untaught = small_translator();
    g_autofree char *text = nn_translate(untaught, "你看六十四书。", 0, NULL);
    ck_assert_ptr_nonnull(strstr(text, "64"));

    g_autoptr(nn_corpus) corpus = tiny_corpus();
    nn_corpus_add(corpus, "你看七十二书。", "You read seventy-two books.", 5);
    g_autoptr(nn_translator) taught = translator_of(corpus);
    g_autoptr(GArray) pieces = nn_pieces_new(taught, "你看六十四书。", true, NULL);
    ck_assert_str_eq(g_array_index(pieces, nn_piece, 0).text, "你看六十四书。");
}

TEST(only_a_long_sentence_is_cut_at_its_commas)
{
    g_autoptr(nn_translator) translator = small_translator();
    g_autoptr(GArray) whole = nn_pieces_new(translator, "我喜欢猫，你看书。", true, NULL);
    ck_assert_uint_eq(whole->len, 1);
    g_autoptr(GArray) cut =
        nn_pieces_new(translator, "猫，我喜欢猫，你喜欢书，猫看我。", true, NULL);
    ck_assert_uint_eq(cut->len, 3);
    const nn_piece *middle = &g_array_index(cut, nn_piece, 1);
    ck_assert_str_eq(middle->text, "你喜欢书");
    g_autofree char *text =
        nn_write(translator, middle, ids_of(translator, "you like books ."), NULL, NULL);
    ck_assert_str_eq(text, "you like books,");
}

TEST(a_reading_of_two_sentences_has_a_block_for_each_and_the_same_text)
{
    g_autoptr(nn_translator) translator = small_translator();
    const char *line = "你看Zed。猫看我。";
    g_autoptr(nn_reading) reading =
        nn_read(translator, "m", line, NULL, nn_search_with_beam(NN_DEFAULT_BEAM), NULL);
    g_autofree char *text = nn_translate(translator, line, 0, NULL);
    ck_assert_str_eq(reading->translation, text);
    ck_assert_str_eq(reading->search, "beam 5");
    ck_assert(reading->piece_count == 2 && nn_reading_add_saliency(reading, translator, NULL));

    const nn_reading_piece *second = &reading->pieces[1];
    for (int t = 0; t < reading->target.length; t++) {
        double attention = 0, saliency = 0;
        for (int s = 0; s < reading->source.length; s++) {
            bool same_piece = (t < second->first_target) == (s < second->first_source);
            attention += same_piece * reading->attention[t * reading->source.length + s];
            saliency += same_piece * reading->saliency[t * reading->source.length + s];
        }
        ck_assert_double_eq_tol(attention, 1, 1e-4);
        ck_assert_double_eq_tol(saliency, 1, 1e-4);
    }
}

TEST(a_saved_translator_keeps_its_glosses_and_capitals)
{
    g_autoptr(nn_corpus) corpus = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 1500, 3, 10, NULL);
    tiny_save(translator_of(corpus), "m");
    g_autofree char *path = g_build_filename(test_folder(), "m", NULL);
    g_autoptr(nn_translator) translator = nn_translator_load(path, NULL);
    ck_assert(translator->habits.capitals && translator->habits.cues);
    g_autoptr(nn_reading) reading = tiny_reading(translator, "龙昨天"); /* not in the lexicon */
    ck_assert_int_eq(reading->pair.gloss_count, 1);
    ck_assert(reading->pair.glosses[0].first == 1 && reading->pair.glosses[0].count == 2);
    ck_assert_str_eq(reading->pair.glosses[0].text, "yesterday");
}

TEST(classic_and_a_task_about_digits_get_none_of_it)
{
    g_autoptr(nn_translator) classic = tiny_translator(tiny_settings("lstm", "dot"));
    ck_assert(!classic->prose && !classic->habits.capitals);
    g_autoptr(nn_corpus) digits = nn_corpus_new("digits");
    nn_corpus_add(digits, "1 1 1 2", "2 1 1 1", 1);
    g_autoptr(nn_translator) reverser = nn_translator_new(digits, prose_settings(), NULL);
    ck_assert(!reverser->prose && !reverser->placeholders);
}

TEST(bytes_that_are_not_text_are_an_error)
{
    g_autoptr(nn_translator) translator = small_translator();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_translate(translator, "我\xff", 0, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "UTF-8"));
}
