/* Tiny untrained translators, for the suites of the tools that look inside one. */
#ifndef TESTS_NN_TRANSLATOR_TINY_H
#define TESTS_NN_TRANSLATOR_TINY_H

#include "nn/inspect/reading.h"
#include "nn/store/model_file.h"

#include "tests/support/test.h"

/* No character stands twice in the source. */
#define TINY_SOURCE "我喜欢猫。"
#define TINY_TARGET "I like cats."
enum { TINY_SOURCES = 6, TINY_TARGETS = 5 }; /* tokens, with <eos> */

static inline nn_corpus *tiny_corpus(void)
{
    nn_corpus *corpus = nn_corpus_new("tiny");
    nn_corpus_add(corpus, TINY_SOURCE, TINY_TARGET, 1);
    nn_corpus_add(corpus, "你看书。", "You read books.", 2);
    nn_corpus_add(corpus, "猫看我。", "Cats watch me.", 3);
    nn_corpus_add(corpus, "你喜欢书。", "You like books.", 4);
    return corpus;
}

static inline nn_settings tiny_settings(const char *cell, const char *attention)
{
    nn_settings settings = nn_preset("classic");
    settings.cell = cell;
    settings.attention = attention;
    settings.embed = 4;
    settings.hidden = 6;
    settings.heads = settings.batch = settings.epochs = 2;
    settings.lr = 0.05;
    return settings;
}

static inline nn_translator *tiny_translator(nn_settings settings)
{
    g_autoptr(nn_corpus) corpus = tiny_corpus();
    g_autoptr(GError) error = NULL;
    nn_translator *translator = nn_translator_new(corpus, settings, &error);
    ck_assert_msg(translator, "%s", error->message);
    return translator;
}

static inline nn_reading *tiny_reading(const nn_translator *translator, const char *source)
{
    nn_reading *reading =
        nn_read(translator, "tiny", source, TINY_TARGET, nn_search_with_beam(1), NULL);
    ck_assert_ptr_nonnull(reading);
    return reading;
}

static inline ag_tensor *tiny_parameter(const nn_translator *translator, const char *name)
{
    ag_tensor *parameter = nn_parameters_find(&translator->model->parameters, name);
    ck_assert_msg(parameter, "there is no parameter %s", name);
    return parameter;
}

/* Saves the translator in the test's folder, and frees it. */
static inline void tiny_save(nn_translator *translator, const char *name)
{
    g_autofree char *path = g_build_filename(test_folder(), name, NULL);
    ck_assert(nn_translator_save(translator, path, NULL));
    nn_translator_free(translator);
}

#endif
