#include <math.h>

#include "nn/text/builtin/builtin.h"
#include "tests/nn/translator/tiny.h"

TEST(a_reading_of_the_searchs_winner_has_its_path_and_probability)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "dot"));
    g_autoptr(nn_reading) reading =
        nn_read(translator, "", TINY_SOURCE, NULL, nn_search_with_beam(3), NULL);
    int length = 0;
    double log_probability = 0;
    for (int i = 0; i < reading->tree_size; i++)
        if (reading->tree[i].winning) {
            ck_assert_str_eq(reading->tree[i].token, reading->pair.target[length++]);
            log_probability = reading->tree[i].log_probability;
        }
    ck_assert_int_eq(length, reading->target.length);
    ck_assert_double_eq_tol(reading->log_probability, log_probability, 1e-3);
}

TEST(a_forced_reading_lists_each_written_token_among_its_alternatives)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "dot"));
    g_autoptr(nn_reading) reading = tiny_reading(translator, "我喜欢狗。");
    ck_assert(reading->pair.source_unknown[3] && !reading->pair.source_unknown[2]);
    ck_assert_str_eq(reading->unknown[0], "狗");
    double log_probability = 0;
    for (int i = 0; i < TINY_TARGETS * NN_ALTERNATIVES; i++)
        if (g_str_equal(reading->alternatives[i].token, reading->pair.target[i / NN_ALTERNATIVES]))
            log_probability += log((double)reading->alternatives[i].probability);
    ck_assert_double_eq_tol(reading->log_probability, log_probability, 1e-3);
}

TEST(an_empty_sentence_is_refused)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("rnn", "dot"));
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_read(translator, "", " ", NULL, nn_search_with_beam(1), &error));
    ck_assert_str_eq(error->message, "the sentence is empty");
}

TEST(alignments_are_counted_only_with_attention_and_known_links)
{
    g_autoptr(nn_translator) attending = tiny_translator(tiny_settings("rnn", "dot"));
    g_autoptr(nn_translator) vanilla = tiny_translator(tiny_settings("rnn", "none"));
    g_autoptr(nn_corpus) corpus = nn_corpus_new("mixed");
    nn_corpus_add(corpus, "猫看我。", "Cats watch me.", 1);
    nn_alignment_counts found = {0}, diagonal = {0};
    ck_assert(!nn_count_alignments(attending, corpus, &found, &diagonal));

    g_autoptr(nn_corpus) valid = nn_builtin_corpus(NN_BUILTIN_VALID);
    nn_corpus_add(corpus, valid->pairs[0].source, valid->pairs[0].target, 2);
    ck_assert(!nn_count_alignments(vanilla, corpus, &found, &diagonal));
    ck_assert(nn_count_alignments(attending, corpus, &found, &diagonal));
    ck_assert(found.aligned > 0 && found.aligned == diagonal.aligned);
}

TEST(the_ranking_has_the_scores_that_translate_prints_and_their_terms_add_up)
{
    nn_settings settings = tiny_settings("gru", "dot");
    settings.prose = true;
    g_autoptr(nn_translator) translator = tiny_translator(settings);
    const nn_search_settings search = {
        .beam = 4, .length_penalty = 0.6, .coverage_penalty = 0.3, .max_length = 4};
    const char *const sentences[] = {"猫看我。", "你看37书。"};
    nn_translation alone[2];
    nn_translate_all(translator, 2, sentences, search, alone);
    g_autoptr(nn_reading) reading =
        nn_read(translator, "", "猫看我。你看37书。", NULL, search, NULL);
    ck_assert_int_eq(reading->ranking_count, 8);
    double coverage = 0, review = 0;
    for (int i = 0; i < 8; i++) {
        nn_explorer_result result = reading->ranking[i];
        const nn_explorer_node *last = &reading->tree[result.node];
        int length = 0;
        for (int node = result.node; node >= 0; node = reading->tree[node].parent)
            length++;
        ck_assert(last->piece == i / 4 && last->winning == (i % 4 == 0));
        ck_assert_double_eq_tol(result.score, alone[i / 4].scores[i % 4], 1e-4);
        ck_assert_double_eq_tol(result.by_length, last->log_probability / pow(length, 0.6), 1e-4);
        ck_assert_double_eq_tol(result.by_length + result.coverage + result.review, result.score,
                                1e-4);
        coverage += result.coverage;
        review += result.review;
    }
    ck_assert_msg(coverage < 0 && review > 0, "%g and %g", coverage, review);
    nn_translation_clear(&alone[0]);
    nn_translation_clear(&alone[1]);
}
