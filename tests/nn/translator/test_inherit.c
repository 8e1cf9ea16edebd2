/* Going on from a model: what the new translator has of its parent, before it is trained. */
#include <math.h>

#include "nn/translator/inherit.h"
#include "nn/translator/word_weights.h"
#include "tests/nn/text/files.h"
#include "tests/nn/translator/tiny.h"

static nn_corpus *corpus_of(const char *source, const char *target)
{
    nn_corpus *corpus = nn_corpus_new("new");
    nn_corpus_add(corpus, source, target, 1);
    return corpus;
}

static nn_translator *child_of(const nn_translator *parent, const char *source, const char *target)
{
    g_autoptr(nn_corpus) corpus = corpus_of(source, target);
    g_autoptr(GError) error = NULL;
    nn_settings settings = nn_settings_to_go_on(parent, nn_preset_for("quick", 1));
    settings.seed++; /* so that no weight is the parent's by chance */
    nn_translator *child = nn_translator_new_from(parent, corpus, settings, &error);
    ck_assert_msg(child, "%s", error->message);
    return child;
}

static ag_tensor *logits_of(const nn_translator *translator)
{
    nn_sentence source = nn_translator_encode(translator, NN_SOURCE, TINY_SOURCE, NULL);
    nn_sentence target = nn_translator_encode(translator, NN_TARGET, TINY_TARGET, NULL);
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_tensor *logits = nn_model_predict(translator->model, nn_pack_sentences(1, &source),
                                         nn_pack_sentences(1, &target), 1)
                            .logits;
    ag_set_mode(mode);
    nn_sentence_free(source);
    nn_sentence_free(target);
    return logits;
}

static void expect_old_words_scored_alike(nn_settings settings)
{
    g_autoptr(nn_translator) parent = tiny_translator(settings);
    const nn_parameters *parameters = &parent->model->parameters;
    for (int i = 0; i < parameters->count; i++) /* the biases start as zeros, which shows nothing */
        ag_fill_normal(parameters->tensors[i], 0.5);
    g_autoptr(nn_translator) child = child_of(parent, "斑马跑。", "Zebras gallop.");
    const int words = nn_vocab_size(parent->vocab[NN_TARGET]);
    ck_assert_int_gt(nn_vocab_size(child->vocab[NN_TARGET]), words);
    ck_assert_int_ne(nn_vocab_id(child->vocab[NN_SOURCE], "斑"), NN_UNK);

    ag_tensor *before = logits_of(parent), *after = ag_slice(logits_of(child), 1, 0, words);
    for (size_t i = 0; i < ag_count(before); i++)
        ck_assert_double_eq_tol(ag_value(after, i), ag_value(before, i), 1e-4);
}

TEST(new_words_join_and_the_old_ones_score_as_before_in_every_architecture)
{
    for (const nn_part *part = nn_parts(NN_ARCHITECTURES); part; part = part->next)
        for (int tie = 0; tie < 2; tie++) {
            nn_settings settings = tiny_settings("lstm", "concat");
            settings.architecture = part->name;
            settings.tie = tie;
            expect_old_words_scored_alike(settings);
        }
}

TEST(an_axis_that_only_has_a_vocabularys_size_does_not_grow)
{
    nn_settings settings = tiny_settings("rnn", "concat");
    g_autoptr(nn_translator) probe = tiny_translator(settings);
    settings.embed = nn_vocab_size(probe->vocab[NN_SOURCE]);
    settings.hidden = nn_vocab_size(probe->vocab[NN_TARGET]) + 3; /* as the child's will be */
    expect_old_words_scored_alike(settings);
}

TEST(a_parents_subwords_are_kept)
{
    nn_settings settings = tiny_settings("gru", "concat");
    settings.subwords = 270;
    g_autoptr(nn_translator) parent = tiny_translator(settings);
    g_autoptr(nn_translator) child = child_of(parent, "斑马跑。", "Zebras gallop.");
    g_autofree char *before = nn_subwords_json(parent->subwords[NN_TARGET]);
    g_autofree char *after = nn_subwords_json(child->subwords[NN_TARGET]);
    ck_assert_str_eq(after, before);
}

static nn_translator *prose_parent(void)
{
    nn_settings settings = nn_preset_for("quick", 4);
    settings.embed = settings.hidden = 4;
    return tiny_translator(settings);
}

TEST(the_word_table_the_case_and_the_pairs_that_were_seen_are_inherited)
{
    g_autoptr(nn_translator) parent = prose_parent();
    json_object_set_new(parent->habits.table, "猫", json_string("cats"));
    json_object_set_new(parent->habits.cues, "cats", json_string("猫 咪"));
    /* Alone, this corpus would be about letters, and would show no habit of capitals. */
    g_autoptr(nn_translator) child = child_of(parent, "斑马", "zebra");
    ck_assert(child->prose && child->placeholders && child->habits.capitals);
    ck_assert_int_ne(nn_vocab_id(child->vocab[NN_TARGET], "zebra"), NN_UNK);
    ck_assert_str_eq(nn_word_table_get(child->habits.table, (char *[]){"猫"}, 1), "cats");
    ck_assert(
        nn_cues_include(json_string_value(json_object_get(child->habits.cues, "cats")), "咪"));
    g_autoptr(nn_corpus) both = tiny_corpus();
    nn_corpus_add(both, "斑马", "Zebra", 5);
    nn_corpus_add(both, "马", "horse", 6);
    ck_assert_int_eq(nn_origin_count_seen(child->origin, both).count, 5);
}

TEST(a_side_in_another_script_gets_its_own_tokens)
{
    g_autoptr(nn_translator) parent = prose_parent();
    g_autoptr(nn_translator) russian = child_of(parent, "Кошка спит.", "Cats sleep.");
    ck_assert_int_ne(nn_vocab_id(russian->vocab[NN_SOURCE], "кошка"), NN_UNK);
    ck_assert_int_eq(nn_vocab_id(russian->vocab[NN_SOURCE], "猫"), NN_UNK);
    ck_assert_int_ne(nn_vocab_id(russian->vocab[NN_TARGET], "books"), NN_UNK);
    g_autoptr(nn_translator) japanese = child_of(parent, "図書館です。", "A library.");
    ck_assert_int_ne(nn_vocab_id(japanese->vocab[NN_SOURCE], "館"), NN_UNK);
}

TEST(vectors_keep_their_angles_and_take_the_tables_size)
{
    g_autoptr(nn_translator) translator = prose_parent();
    const ag_real *table = tiny_parameter(translator, "decoder/embedding/table")->data;
    const nn_vocab *vocab = translator->vocab[NN_TARGET];
    const ag_real *like = table + 4L * nn_vocab_id(vocab, "like");
    const ag_real *books = table + 4L * nn_vocab_id(vocab, "books");
    const double size = hypot(hypot(like[0], like[1]), hypot(books[0], books[1])), rest = like[2];

    g_autoptr(nn_vectors) vectors =
        nn_vectors_open(test_file("v", "like 10 -20\nbooks 20 40", -1), NULL);
    ck_assert_int_eq(nn_load_embeddings(translator, NN_TARGET, vectors, NULL, NULL), 2);
    const double expected[] = {0.2, -0.4, 0.4, 0.8},
                 found[] = {like[0], like[1], books[0], books[1]};
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(found[i], size * expected[i], 1e-6);
    ck_assert_double_eq(like[2], rest);
}
