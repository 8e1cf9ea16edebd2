#include "nn/translator/translator.h"

#include "nn/text/chinese.h"
#include "nn/text/normalize.h"
#include "nn/translator/architecture.h"
#include "nn/translator/languages.h"
#include "nn/translator/memory.h"

char **nn_translator_tokenize(const nn_translator *translator, nn_side side, const char *text)
{
    const nn_tokenizer *tokenizer = translator->tokenizer[side];
    bool latin_words = translator->settings.latin_words && tokenizer == &nn_chars_tokenizer;
    g_autofree char *normal = nn_normalize_for_model(&translator->settings, side, text);
    g_autofree char *lowercase = side == NN_SOURCE && latin_words ? nn_lowercase(normal) : NULL;
    g_autofree char *prepared = tokenizer->prepare(lowercase ? lowercase : normal);
    char **tokens = nn_tokenize(tokenizer, prepared);
    if (latin_words)
        nn_join_latin_words(tokens);
    if (!translator->subwords[side] || !translator->vocab[side])
        return tokens;
    char **known = nn_subwords_fit(translator->subwords[side], tokens, translator->vocab[side]);
    g_strfreev(tokens);
    return known;
}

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

/* Of a large tokenizer, such as GPT-2's, the model gets only the tokens that the corpus can teach
 * it, and the alphabet to spell the others with. */
static nn_vocab *build_vocab(const nn_translator *translator, const nn_corpus *corpus, nn_side side)
{
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_set_size(sentences, corpus->count);
    ag_parallel(corpus->count, NN_SENTENCE_COST, tokenize_range,
                &(tokenizing){translator, corpus, side, (char ***)sentences->pdata});
    nn_vocab *vocab = nn_vocab_build((char **const *)sentences->pdata, corpus->count,
                                     translator->settings.min_count);
    if (translator->subwords[side]) {
        g_auto(GStrv) alphabet = nn_subwords_alphabet(translator->subwords[side]);
        nn_vocab_extend(vocab, alphabet);
    }
    return vocab;
}

static nn_subwords *learn_subwords(const nn_settings *settings, nn_subword_kind kind,
                                   const nn_corpus *corpus, nn_side side, GError **error)
{
    g_auto(GStrv) texts = g_new0(char *, corpus->count + 1);
    for (int i = 0; i < corpus->count; i++)
        texts[i] = nn_normalize_for_model(settings, side, sentence_of(corpus, i, side));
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
    if (g_str_equal(*name, "auto"))
        *name = translator->settings.subwords && !nn_corpus_is_chinese(corpus, side)
                    ? nn_subword_kind_names[NN_BPE]
                    : nn_corpus_tokenizer(corpus, side)->name;
    if (nn_tokenizer_named(*name, NULL))
        return find_tokenizer(translator, side, error);

    nn_subword_kind kind = NN_BPE;
    while (nn_subword_kind_names[kind] && !g_str_equal(*name, nn_subword_kind_names[kind]))
        kind++;
    if (nn_subword_kind_names[kind])
        translator->subwords[side] =
            learn_subwords(&translator->settings, kind, corpus, side, error);
    else if (g_file_test(*name, G_FILE_TEST_EXISTS))
        translator->subwords[side] = nn_subwords_read(*name, error);
    else
        nn_fail(
            error, NN_ERROR_USAGE,
            "the tokenizer \"%s\" is no file, nor one of auto, chars, treebank, bpe and wordpiece",
            *name);
    return translator->subwords[side] && find_tokenizer(translator, side, error);
}

nn_translator *nn_translator_new(const nn_corpus *corpus, nn_settings settings, GError **error)
{
    if (!nn_settings_check(&settings, error) || !nn_architecture_check(&settings, error))
        return NULL;
    nn_settings_fit_languages(&settings, corpus);
    if (settings.simplify && !nn_simplify_load(error))
        return NULL;
    g_autoptr(nn_translator) translator =
        g_memdup2(&(nn_translator){.settings = settings, .origin = nn_origin_new(corpus)},
                  sizeof *translator);
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        if (!choose_tokenizer(translator, corpus, side, error))
            return NULL;
        translator->vocab[side] = build_vocab(translator, corpus, side);
    }
    ag_seed(settings.seed);
    if (!nn_translator_complete(translator, false, error)) {
        g_prefix_error(error, "%s: ", corpus->name);
        return NULL;
    }
    return g_steal_pointer(&translator);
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
    if (translator->settings.simplify && !nn_simplify_load(error))
        return false;
    if (!blank && !nn_check_model_fits(translator, error))
        return false;
    translator->model = nn_architecture_new(translator, blank);
    translator->model->length_ratio = translator->settings.length_ratio;
    return true;
}

void nn_translator_free(nn_translator *translator)
{
    if (!translator)
        return;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        nn_subwords_free(translator->subwords[side]);
        nn_vocab_free(translator->vocab[side]);
    }
    nn_model_free(translator->model);
    nn_origin_free(translator->origin);
    g_free(translator);
}

nn_sentence nn_translator_encode(const nn_translator *translator, nn_side side, const char *text,
                                 char ***tokens)
{
    char **split = nn_translator_tokenize(translator, side, text);
    int count = g_strv_length(split), *ids = g_new(int, count + 1);
    for (int i = 0; i < count; i++)
        ids[i] = nn_vocab_id(translator->vocab[side], split[i]);
    ids[count] = NN_EOS;
    if (tokens)
        *tokens = split;
    else
        g_strfreev(split);
    return (nn_sentence){ids, count + 1};
}

void nn_sentence_free(nn_sentence sentence)
{
    g_free((int *)sentence.ids);
}

bool nn_sentence_check(nn_sentence sentence, GError **error)
{
    int tokens = sentence.length - 1;
    if (tokens == 0)
        return nn_fail(error, NN_ERROR_DATA, "the sentence is empty");
    if (tokens > NN_MAX_SENTENCE_TOKENS)
        return nn_fail(error, NN_ERROR_DATA,
                       "the sentence has %d tokens, and the limit is %d: split it", tokens,
                       NN_MAX_SENTENCE_TOKENS);
    return true;
}
