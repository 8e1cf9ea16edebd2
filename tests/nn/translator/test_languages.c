/* What the default preset makes of other languages, and of tasks that are no translation. */
#include "nn/translator/copying.h"
#include "nn/translator/evaluate.h"
#include "nn/translator/typos.h"
#include "tests/support/test.h"

/* The pairs are "source=target|source=target". */
static nn_corpus *corpus_of(const char *pairs)
{
    nn_corpus *corpus = nn_corpus_new("pairs");
    g_auto(GStrv) rows = g_strsplit(pairs, "|", -1);
    for (int i = 0; rows[i]; i++) {
        g_auto(GStrv) sides = g_strsplit(rows[i], "=", 2);
        nn_corpus_add(corpus, sides[0], sides[1], i + 1);
    }
    return corpus;
}

static nn_translator *translator_for(const nn_corpus *corpus, const char *source_tokenizer)
{
    nn_settings settings = nn_preset_for("quick", corpus->count);
    settings.embed = settings.hidden = 4;
    settings.source_tokenizer = source_tokenizer;
    return nn_translator_new(corpus, settings, NULL);
}

static void expect_source_tokens(const char *pairs, const char *tokenizer, const char *expected)
{
    g_autoptr(nn_corpus) corpus = corpus_of(pairs);
    g_autoptr(nn_translator) translator = translator_for(corpus, tokenizer);
    g_auto(GStrv) tokens = nn_translator_tokenize(translator, NN_SOURCE, corpus->pairs[0].source);
    g_autofree char *spaced = g_strjoinv(" ", tokens);
    ck_assert_str_eq(spaced, expected);
}

TEST(text_without_words_to_learn_goes_by_characters_as_typed)
{
    const char *const cases[][2] = {
        {"駅は「東」？=Is it east?|勉強中=I am studying.", "駅 は 「 東 」 ？"},
        {"はい。=Yes, it is.", "は い 。"},
        {"물을 마셔요.=I drink water.", "물 을 ▁ 마 셔 요 ."},
        {"แมวนอน=The cat sleeps.", "แ ม ว น อ น"},
        {"3 May 21=2021-05-03", "3 ▁ M a y ▁ 2 1"},
        {"3 May 21=May 3, 2021", "3 ▁ M a y ▁ 2 1"},
        {"21年5月=2021-05", "2 1 年 5 月"},
        {"Pariss=Paris", "P a r i s s"},
        {"a big huose=a big house|the gardin is green=the garden is green",
         "a ▁ b i g ▁ h u o s e"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_source_tokens(cases[i][0], "auto", cases[i][1]);
    expect_source_tokens("Go Tom=汤姆走吧。", "chars", "G o ▁ T o m");
}

TEST(sentences_with_spaces_go_by_words)
{
    const char *const corpora[] = {"Кошка спит.=The cat sleeps.", "Go!=Geh!|Run.=Lauf.",
                                   "I have 37 books.=我有37本书。", "one two three=three two one"};
    for (size_t i = 0; i < G_N_ELEMENTS(corpora); i++) {
        g_autoptr(nn_corpus) corpus = corpus_of(corpora[i]);
        ck_assert_msg(nn_corpus_tokenizer(corpus, NN_SOURCE) != &nn_chars_tokenizer, "%s",
                      corpora[i]);
    }
}

TEST(a_target_comes_back_as_written_and_the_search_has_room_for_it)
{
    const char *const pairs[] = {"He said so.=彼は「図書館へ行く」と言った。",
                                 "Is it OK?=それ は ＯＫ です か ？",
                                 "Thank you.=정말 감사합니다.",
                                 "Thank you.=ขอบคุณมากครับ ยินดีที่ได้รู้จักคุณในวันนี้",
                                 "はい=Hi, 王芳!|いいえ=No, thanks.|うん=Yes, please.",
                                 "Tokyo?=「東京」?|Yes, it is.=はい。|No, it is not.=いいえ。",
                                 "777=Seven hundred and seventy-seven|17=Seventeen"};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(nn_corpus) corpus = corpus_of(pairs[i]);
        g_autoptr(nn_translator) translator = translator_for(corpus, "auto");
        g_auto(GStrv) tokens = NULL;
        nn_sentence source = nn_encode_source(translator, corpus->pairs[0].source, &tokens);
        nn_sentence target = nn_encode_target(translator, corpus->pairs[0].target, tokens, NULL);
        g_autofree char *text = nn_decode_target(translator, target, tokens);
        ck_assert_str_eq(text, corpus->pairs[0].target);
        ck_assert_int_le(target.length, translator->model->length_ratio * source.length + 10);
        nn_sentence_free(source);
        nn_sentence_free(target);
    }
}

TEST(a_model_of_the_first_version_keeps_its_own_normalization)
{
    g_autoptr(nn_corpus) corpus = corpus_of("はい。=Yes, it is.");
    g_autoptr(nn_translator) translator = translator_for(corpus, "auto");
    translator->settings.text_rules = 1;
    g_auto(GStrv) tokens = nn_translator_tokenize(translator, NN_SOURCE, "はい。");
    ck_assert_str_eq(tokens[2], ".");
}

TEST(pairs_that_training_saw_are_counted_in_any_spelling)
{
    g_autoptr(nn_corpus) train = corpus_of("请开门。=Open the door.|我爱你。=I love you.");
    g_autoptr(nn_corpus) test =
        corpus_of("请开窗。=Open the door.|請開門.=OPEN  the door.|我爱你。=I love you.");
    g_autoptr(nn_translator) translator = translator_for(train, "auto");
    nn_skipped seen = nn_origin_count_seen(translator->origin, test);
    ck_assert(seen.count == 2 && seen.first_line == 2);
}

TEST(misspellings_of_one_word_may_stand_on_both_sides_of_the_split)
{
    g_autoptr(nn_corpus) corpus = nn_corpus_new("misspellings");
    for (int i = 0; i < 20; i++)
        nn_corpus_add(corpus, (char[]){'c', 'a' + i, 't', 0}, "cat", i + 1);
    g_autoptr(nn_corpus) valid = nn_corpus_split_validation(corpus, 1);
    ck_assert_int_eq(valid->count, 2);
}

TEST(typos_are_made_up_only_where_the_task_is_spelling)
{
    const char *const others[] = {"walked=walk|walks=walk", "abcde=edcba|Abcde=edcba",
                                  "12345=12346|12336=12346", "gardin=garden|huose=house",
                                  "we home go=we go home|home we go=we go home"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(nn_corpus) corpus = corpus_of(others[i]);
        g_autoptr(nn_translator) translator = translator_for(corpus, "auto");
        ck_assert_msg(translator->settings.typos == 0, "%s", others[i]);
    }
    g_autoptr(nn_corpus) corpus = corpus_of("gardin=garden|gadren=garden");
    g_autoptr(nn_translator) translator = translator_for(corpus, "auto");
    ck_assert(translator->settings.typos > 0);

    nn_sentence target = nn_translator_encode(translator, NN_TARGET, "garden", NULL);
    g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ag_random random = {1};
    for (int i = 0; i < 3000; i++) {
        nn_sentence wrong = nn_mistype(translator, target, &random);
        ck_assert(abs(wrong.length - target.length) <= 3 && wrong.ids[wrong.length - 1] == NN_EOS);
        GString *text = g_string_new(NULL);
        for (int at = 0; at < wrong.length - 1; at++)
            g_string_append(text, nn_vocab_token(translator->vocab[NN_SOURCE], wrong.ids[at]));
        g_hash_table_add(made, g_string_free(text, FALSE));
        nn_sentence_free(wrong);
    }
    const char *const expected[] = {"arden", "gardena", "gerden", "gardne"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        ck_assert_msg(g_hash_table_contains(made, expected[i]), "%s", expected[i]);
    nn_sentence_free(target);
}

TEST(the_best_epoch_is_chosen_by_chrf_where_bleu_is_always_zero)
{
    g_autoptr(nn_corpus) corpus = corpus_of("12+7=19|3+4=7|11+80=91");
    g_autoptr(nn_translator) translator = translator_for(corpus, "auto");
    g_autoptr(nn_evaluation) evaluation = nn_evaluate(translator, corpus, nn_search_with_beam(1));
    ck_assert_double_eq(evaluation->merit, evaluation->chrf - 1e-6 * evaluation->loss);
}
