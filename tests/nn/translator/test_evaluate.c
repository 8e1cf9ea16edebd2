#include "nn/translator/evaluate.h"

#include <math.h>

#include "nn/train/train.h"
#include "tests/nn/translator/tiny.h"

TEST(evaluating_twice_gives_the_same_despite_dropout)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("lstm", "dot"));
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    g_autoptr(nn_evaluation) first = nn_evaluate(translator, corpus, nn_search_with_beam(2));
    g_autoptr(nn_evaluation) second = nn_evaluate(translator, corpus, nn_search_with_beam(2));
    ck_assert(translator->settings.dropout > 0 && first->loss == second->loss);
    ck_assert(
        g_strv_equal((const char **)first->translations, (const char **)second->translations));
    ck_assert_int_eq(ag_get_mode(), AG_TRAIN);
}

TEST(an_even_guess_has_the_vocabularys_size_as_its_perplexity)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("rnn", "none"));
    ag_fill_uniform(tiny_parameter(translator, "decoder/output/weight"), 0);
    ag_fill_uniform(tiny_parameter(translator, "decoder/output/bias"), 0);
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    g_autoptr(nn_evaluation) evaluation = nn_evaluate(translator, corpus, nn_search_with_beam(1));
    ck_assert_double_eq_tol(exp(evaluation->loss), nn_vocab_size(translator->vocab[NN_TARGET]),
                            1e-3);
}

TEST(any_reference_of_a_source_counts_and_the_first_chooses_its_band)
{
    nn_settings settings = tiny_settings("gru", "dot");
    settings.hidden = 16;
    settings.dropout = 0;
    settings.epochs = 1;
    settings.batch = 4;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    g_autoptr(nn_corpus) learned = tiny_corpus();
    g_autoptr(nn_corpus) repeated = nn_corpus_new("repeated");
    for (int i = 0; i < 400; i++)
        nn_corpus_add(repeated, learned->pairs[i % 4].source, learned->pairs[i % 4].target, i + 1);
    g_autofree char *path = g_build_filename(test_folder(), "model", NULL);
    ck_assert(nn_train(translator, repeated, learned, path, NULL, NULL));

    g_autoptr(nn_corpus) corpus = nn_corpus_new("test");
    nn_corpus_add(corpus, TINY_SOURCE, "Cats are what I like most.", 1);
    nn_corpus_add(corpus, "你看书。", "YOU READ BOOKS.", 2);
    nn_corpus_add(corpus, TINY_SOURCE, TINY_TARGET, 3);
    g_autoptr(nn_evaluation) evaluation = nn_evaluate(translator, corpus, nn_search_with_beam(1));
    ck_assert_int_eq(evaluation->items->count, 2);
    ck_assert_str_eq(evaluation->translations[1], "you read books.");
    ck_assert_double_eq_tol(evaluation->bleu, 100, 1e-6);
    ck_assert_int_eq(evaluation->by_length[0].sentences, 1);
    ck_assert_int_eq(evaluation->by_length[1].sentences, 1);
    g_autofree char *label = nn_length_band_label(&evaluation->by_length[NN_LENGTH_BANDS - 1]);
    ck_assert_str_eq(label, "41+");
}
