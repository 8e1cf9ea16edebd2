#include "nn/translator/translator.h"

#include "nn/text/chinese.h"
#include "nn/translator/architecture.h"
#include "nn/translator/languages.h"
#include "nn/translator/memory.h"

static const char *sentence_of(const nn_corpus *corpus, int index, nn_side side)
{
    return side == NN_SOURCE ? corpus->pairs[index].source : corpus->pairs[index].target;
}

typedef struct {
    const nn_translator *translator;
    const nn_corpus *corpus;
    nn_side side;
    char ***sentences; /* [pairs] */
} tokenizing;

static void tokenize_range(void *job, int begin, int end)
{
    const tokenizing *t = job;
    for (int i = begin; i < end; i++)
        t->sentences[i] =
            nn_translator_tokenize(t->translator, t->side, sentence_of(t->corpus, i, t->side));
}

/* An array of each sentence's tokens. */
static GPtrArray *tokenize_side(const nn_translator *translator, const nn_corpus *corpus,
                                nn_side side)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_set_size(sentences, corpus->count);
    ag_parallel(corpus->count, NN_SENTENCE_COST, tokenize_range,
                &(tokenizing){translator, corpus, side, (char ***)sentences->pdata});
    return sentences;
}

/* Of a large tokenizer, such as GPT-2's, the model gets only the tokens that the corpus can teach
 * it, and the alphabet to spell the others with. A parent's tokens keep their ids. */
static nn_vocab *build_vocab(const nn_translator *translator, const nn_translator *parent,
                             nn_side side, char **const *sentences, int count)
{
    g_autoptr(nn_vocab) vocab = nn_vocab_build(sentences, count, translator->settings.min_count);
    if (translator->subwords[side]) {
        g_auto(GStrv) alphabet = nn_subwords_alphabet(translator->subwords[side]);
        nn_vocab_extend(vocab, alphabet);
    }
    return parent ? nn_vocab_join(parent->vocab[side], vocab) : g_steal_pointer(&vocab);
}

static bool reads_and_writes_words(const nn_translator *translator)
{
    return nn_vocab_is_of_words(translator->vocab[NN_SOURCE]) &&
           nn_vocab_is_of_words(translator->vocab[NN_TARGET]);
}

/* Sets the vocabularies and the habits. */
static void count_corpus(nn_translator *translator, const nn_translator *const parents[2],
                         const nn_corpus *corpus)
{
    g_autoptr(GPtrArray) source_array = tokenize_side(translator, corpus, NN_SOURCE);
    g_autoptr(GPtrArray) target_array = tokenize_side(translator, corpus, NN_TARGET);
    char ***sources = (char ***)source_array->pdata, ***targets = (char ***)target_array->pdata;
    nn_habits *habits = &translator->habits;
    habits->long_sentence = nn_long_sentence(sources, corpus->count);
    habits->long_numerals = nn_teaches_long_numerals(corpus);
    if (parents[NN_TARGET]) {
        habits->capitals = parents[NN_TARGET]->habits.capitals;
        for (int i = 0; habits->capitals && i < corpus->count; i++)
            nn_uncapitalize(targets[i], parents[NN_TARGET]->vocab[NN_TARGET]);
    } else {
        habits->capitals = translator->tokenizer[NN_TARGET] == &nn_words_tokenizer &&
                           nn_take_capitals_off(targets, corpus->count);
    }
    translator->vocab[NN_SOURCE] =
        build_vocab(translator, parents[NN_SOURCE], NN_SOURCE, sources, corpus->count);
    translator->vocab[NN_TARGET] =
        build_vocab(translator, parents[NN_TARGET], NN_TARGET, targets, corpus->count);

    /* Subwords and copying have their own ways with rare words. */
    if (translator->subwords[NN_SOURCE] || translator->subwords[NN_TARGET] ||
        !reads_and_writes_words(translator))
        return;
    habits->table = nn_word_table_count(sources, targets, corpus->count, &habits->cues);
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
        if (translator->settings.prose && !translator->settings.copy && !parents[side])
            nn_vocab_extend(translator->vocab[side],
                            (char *[]){NN_NUMBER_TOKEN, NN_WORD_TOKEN, NULL});
}

static nn_subwords *learn_subwords(const nn_translator *translator, nn_subword_kind kind,
                                   const nn_corpus *corpus, nn_side side, GError **error)
{
    const nn_settings *settings = &translator->settings;
    g_auto(GStrv) texts = g_new0(char *, corpus->count + 1);
    for (int i = 0; i < corpus->count; i++)
        texts[i] = nn_normalize_for_model(settings, translator->origin, side,
                                          sentence_of(corpus, i, side), true);
    bool chinese = nn_corpus_is_chinese(corpus, side);
    nn_subword_plan plan = {kind, settings->subwords ? settings->subwords : NN_DEFAULT_SUBWORDS,
                            .lowercase = side == NN_SOURCE || !chinese, .prefix_space = !chinese};
    return nn_subwords_learn((const char *const *)texts, corpus->count, plan, error);
}

static const char **tokenizer_name(nn_translator *translator, nn_side side)
{
    nn_settings *settings = &translator->settings;
    return side == NN_SOURCE ? &settings->source_tokenizer : &settings->target_tokenizer;
}

static bool find_tokenizer(nn_translator *translator, nn_side side, GError **error)
{
    const char **name = tokenizer_name(translator, side);
    translator->tokenizer[side] = translator->subwords[side]
                                      ? nn_subwords_tokenizer(translator->subwords[side])
                                      : nn_tokenizer_named(*name, error);
    if (translator->tokenizer[side])
        *name = translator->tokenizer[side]->name;
    return translator->tokenizer[side];
}

static bool choose_tokenizer(nn_translator *translator, const nn_corpus *corpus, nn_side side,
                             GError **error)
{
    const char **name = tokenizer_name(translator, side);
    if (translator->subwords[side]) /* a parent's */
        return find_tokenizer(translator, side, error);
    const bool chosen_here = g_str_equal(*name, "auto");
    if (chosen_here)
        *name = translator->settings.subwords && !nn_corpus_is_chinese(corpus, side)
                    ? nn_subword_kind_names[NN_BPE]
                    : nn_corpus_tokenizer(corpus, side)->name;
    if (chosen_here && translator->settings.prose && g_str_equal(*name, nn_treebank_tokenizer.name))
        *name = nn_words_tokenizer.name;
    if (nn_tokenizer_named(*name, NULL))
        return find_tokenizer(translator, side, error);

    nn_subword_kind kind = NN_BPE;
    while (nn_subword_kind_names[kind] && !g_str_equal(*name, nn_subword_kind_names[kind]))
        kind++;
    if (nn_subword_kind_names[kind])
        translator->subwords[side] = learn_subwords(translator, kind, corpus, side, error);
    else if (g_file_test(*name, G_FILE_TEST_EXISTS))
        translator->subwords[side] = nn_subwords_read(*name, error);
    else
        nn_fail(error, NN_ERROR_USAGE,
                "the tokenizer \"%s\" is no file, nor one of auto, chars, words, treebank, bpe and "
                "wordpiece",
                *name);
    return translator->subwords[side] && find_tokenizer(translator, side, error);
}

bool nn_translator_build(nn_translator *translator, const nn_translator *const parents[2],
                         const nn_corpus *corpus, GError **error)
{
    const nn_settings *settings = &translator->settings;
    if (!nn_architecture_check(settings, error) ||
        (settings->simplify && !nn_simplify_load(error)) ||
        !choose_tokenizer(translator, corpus, NN_SOURCE, error) ||
        !choose_tokenizer(translator, corpus, NN_TARGET, error))
        return false;
    count_corpus(translator, parents, corpus);
    ag_seed(settings->seed);
    if (nn_translator_complete(translator, false, error))
        return true;
    g_prefix_error(error, "%s: ", corpus->name);
    return false;
}

nn_translator *nn_translator_new(const nn_corpus *corpus, nn_settings settings, GError **error)
{
    if (!nn_settings_check(&settings, error))
        return NULL;
    nn_settings_fit_languages(&settings, corpus);
    g_autoptr(nn_translator) translator =
        g_memdup2(&(nn_translator){.settings = settings, .origin = nn_origin_new(corpus)},
                  sizeof *translator);
    const nn_translator *const no_parents[2] = {0};
    return nn_translator_build(translator, no_parents, corpus, error) ? g_steal_pointer(&translator)
                                                                      : NULL;
}

bool nn_translator_complete(nn_translator *translator, bool blank, GError **error)
{
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        if (!find_tokenizer(translator, side, error))
            return false;
        if (nn_vocab_size(translator->vocab[side]) > NN_MAX_VOCABULARY)
            return nn_fail(error, NN_ERROR_DATA,
                           "a vocabulary of %d tokens is past the limit of %d: raise --min-count",
                           nn_vocab_size(translator->vocab[side]), NN_MAX_VOCABULARY);
    }
    translator->prose = translator->settings.prose && reads_and_writes_words(translator);
    translator->placeholders = translator->prose;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        const nn_vocab *vocab = translator->vocab[side];
        translator->unspaced[side] = nn_vocab_is_unspaced(vocab);
        translator->placeholders &= nn_vocab_id(vocab, NN_NUMBER_TOKEN) != NN_UNK &&
                                    nn_vocab_id(vocab, NN_WORD_TOKEN) != NN_UNK;
    }
    if (translator->settings.simplify && !nn_simplify_load(error))
        return false;
    translator->model = nn_architecture_new(&translator->settings, translator->vocab[NN_SOURCE],
                                            translator->vocab[NN_TARGET],
                                            blank ? 1 : nn_most_weights(&translator->settings));
    translator->model->length_ratio = translator->settings.length_ratio;
    return blank ||
           nn_check_weights_fit(&translator->settings, &translator->model->parameters, error);
}

void nn_translator_free(nn_translator *translator)
{
    if (!translator)
        return;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        nn_subwords_free(translator->subwords[side]);
        nn_vocab_free(translator->vocab[side]);
    }
    json_decref(translator->habits.table);
    json_decref(translator->habits.cues);
    json_decref(translator->record);
    nn_model_free(translator->model);
    nn_origin_free(translator->origin);
    g_free(translator);
}
