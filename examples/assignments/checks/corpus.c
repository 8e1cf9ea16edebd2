#include "examples/assignments/checks/corpus.h"

#include "nn/base/file.h"

enum { PAIRS = 6000, MOST_WORDS = 12, FEWEST_TO_TEST = 10 };

void expect_no_error(const GError *error)
{
    EXPECT(!error, "This message comes from the library.", "%s", error->message);
}

nn_settings check_settings(void)
{
    nn_settings settings = nn_preset("classic");
    settings.embed = 32;
    settings.hidden = 64;
    settings.dropout = 0;
    settings.min_count = 2;
    settings.max_tokens = 50;
    settings.batch = 32;
    settings.epochs = 3;
    settings.lr = 0.01;
    settings.schedule = "decay";
    settings.seed = (int)ag_get_context().seed;
    return settings;
}

static void read_own_pairs(check_corpus *corpus)
{
    const char *hint = "DATA= takes a file of about 120 pairs or more that needs no flags. "
                       "`gradus corpus FILE FLAGS > pairs.tsv` makes one.";
    GError *error = NULL;
    corpus->training = nn_corpus_read(check_data(), NULL, &error);
    EXPECT(!error, hint, "%s", error->message);
    char *reports[] = {nn_corpus_describe_direction(corpus->training),
                       nn_corpus_describe_skipped(corpus->training),
                       nn_corpus_describe_markup(corpus->training)};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        if (reports[i])
            printf("  %s: %s\n", check_data(), reports[i]);
    corpus->test = nn_corpus_split_validation(corpus->training, 1);
    corpus->validation = nn_corpus_split_validation(corpus->training, 2);
    EXPECT(corpus->validation->count >= FEWEST_TO_TEST, hint, "%s has too few different pairs",
           check_data());
}

static nn_corpus *builtin_pairs(nn_builtin_part part, int count)
{
    return nn_builtin_generate(part, 1, count, NN_BUILTIN_MIN_WORDS, MOST_WORDS, NULL);
}

check_corpus check_corpus_new(nn_settings settings)
{
    check_corpus corpus = {0};
    if (check_data()) {
        read_own_pairs(&corpus);
    } else {
        corpus.training = builtin_pairs(NN_BUILTIN_TRAIN, PAIRS);
        corpus.validation = builtin_pairs(NN_BUILTIN_VALID, 50);
        corpus.test = builtin_pairs(NN_BUILTIN_TEST, 300);
    }
    GError *error = NULL;
    corpus.translator = nn_translator_new(corpus.training, settings, &error);
    expect_no_error(error);
    corpus.training_ids = nn_dataset_new(corpus.translator, corpus.training, settings.max_tokens);
    corpus.test_ids = nn_dataset_new(corpus.translator, corpus.test, settings.max_tokens);
    EXPECT(MIN(corpus.training_ids->count, corpus.test_ids->count) > 0,
           "These small models need a corpus of short sentences.",
           "Too few pairs have %d tokens or fewer", settings.max_tokens);
    printf("  Training on %d pairs of %s.\n", corpus.training_ids->count,
           check_data() ? check_data() : "the built-in corpus, which is far easier than real text");
    return corpus;
}

static bool print_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)listener, (void)error;
    printf("  After epoch %d, the validation BLEU is %.1f.\n", progress->epoch,
           progress->valid_bleu);
    return true;
}

void check_train(const check_corpus *corpus)
{
    GError *error = NULL;
    nn_listener printer = {.after_epoch = print_epoch};
    g_autofree char *path = g_strdup(check_path("model.safetensors"));
    nn_train(corpus->translator, corpus->training, corpus->validation, path,
             (nn_listener *[]){&printer, NULL}, &error);
    expect_no_error(error);
}

void check_write(const char *name, const char *text)
{
    GError *error = NULL;
    nn_file_write(check_path(name), text, strlen(text), &error);
    expect_no_error(error);
}

void expect_bleu(const check_corpus *corpus, double mark, const char *hint)
{
    g_autoptr(nn_evaluation) result =
        nn_evaluate(corpus->translator, corpus->test, nn_search_with_beam(1));
    const nn_item *items = result->items->items;
    for (int i = 0; i < MIN(3, result->items->count); i++)
        printf("    source     %s\n    reference  %s\n    yours      %s\n\n", items[i].source,
               items[i].references[0], result->translations[i]);

    int shown = 0; /* a sentence that is long enough to be worth a look */
    while (shown + 1 < result->items->count && strlen(items[shown].references[0]) / 20 != 2)
        shown++;
    check_write("sentence.txt", items[shown].source);
    expect_mark("test BLEU", result->bleu, result->bleu >= mark, mark, hint);
}

char *check_text_of(const nn_translator *translator, const int ids[], int length)
{
    g_autofree const char **tokens = g_new0(const char *, length + 1);
    for (int i = 0; i < length && ids[i] != NN_EOS; i++)
        tokens[i] = nn_vocab_token(translator->vocab[NN_TARGET], ids[i]);
    return nn_detokenize(translator->tokenizer[NN_TARGET], tokens);
}
