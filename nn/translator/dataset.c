#include "nn/translator/dataset.h"

#include "nn/text/prose.h"
#include "nn/translator/copying.h"
#include "nn/translator/placeholders.h"

/* A smaller corpus has no example to spare for a variation. */
enum { FEWEST_PAIRS_TO_VARY = 1000 };
static const double STOPS_DROPPED = 0.15;

typedef struct {
    const nn_translator *translator;
    const nn_corpus *corpus;
    GHashTable *numerals; /* NULL unless the pairs are to be varied */
    nn_example *examples; /* [pairs] */
} encoding;

static nn_example plain_example(const nn_translator *translator, const nn_pair *pair)
{
    g_auto(GStrv) tokens = NULL;
    nn_sentence source = nn_encode_source(translator, pair->source, &tokens);
    return (nn_example){source, nn_encode_target(translator, pair->target, tokens, NULL)};
}

static nn_tokens tokens_of(const nn_translator *translator, nn_side side, const char *text)
{
    char **tokens;
    nn_sentence sentence = nn_translator_encode(translator, side, text, &tokens);
    return (nn_tokens){tokens, (int *)sentence.ids, sentence.length};
}

static nn_example example_with_swaps(const encoding *e, const nn_pair *pair, ag_random *random)
{
    nn_tokens source = tokens_of(e->translator, NN_SOURCE, pair->source);
    nn_tokens target = tokens_of(e->translator, NN_TARGET, pair->target);
    nn_match_placeholders(e->translator, source.tokens, source.ids, &target);
    nn_swap_words(e->translator, e->numerals, random, &source, &target);
    g_strfreev(source.tokens);
    g_strfreev(target.tokens);
    return (nn_example){{source.ids, source.length}, {target.ids, target.length}};
}

static void drop_stop(const nn_vocab *vocab, nn_sentence *source)
{
    int *last = (int *)source->ids + source->length - 2; /* before <eos> */
    if (source->length > 2 && *last < nn_vocab_size(vocab) &&
        nn_is_stop(nn_vocab_token(vocab, *last))) {
        *last = NN_EOS;
        source->length--;
    }
}

static void encode_range(void *job, int begin, int end)
{
    const encoding *e = job;
    for (int i = begin; i < end; i++) {
        const nn_pair *pair = &e->corpus->pairs[i];
        ag_random random = {(uint64_t)e->translator->settings.seed << 32 | (uint32_t)i};
        e->examples[i] = e->numerals && e->translator->placeholders
                             ? example_with_swaps(e, pair, &random)
                             : plain_example(e->translator, pair);
        if (e->numerals && ag_random_uniform(&random) < STOPS_DROPPED)
            drop_stop(e->translator->vocab[NN_SOURCE], &e->examples[i].source);
    }
}

static nn_dataset *encode(const nn_translator *translator, const nn_corpus *corpus, int max_tokens,
                          bool vary)
{
    g_autoptr(GHashTable) numerals = vary ? nn_numerals_new(translator) : NULL;
    nn_dataset *dataset = g_new0(nn_dataset, 1);
    dataset->examples = g_new(nn_example, corpus->count);
    ag_parallel(corpus->count, NN_SENTENCE_COST, encode_range,
                &(encoding){translator, corpus, numerals, dataset->examples});
    for (int i = 0; i < corpus->count; i++) {
        nn_example example = dataset->examples[i];
        if (MAX(example.source.length, example.target.length) - 1 <= max_tokens) {
            dataset->examples[dataset->count++] = example;
            continue;
        }
        if (dataset->too_long.count++ == 0)
            dataset->too_long.first_line = corpus->pairs[i].line;
        nn_sentence_free(example.source);
        nn_sentence_free(example.target);
    }
    return dataset;
}

nn_dataset *nn_dataset_new(const nn_translator *translator, const nn_corpus *corpus, int max_tokens)
{
    return encode(translator, corpus, max_tokens, false);
}

nn_dataset *nn_dataset_for_training(const nn_translator *translator, const nn_corpus *corpus)
{
    return encode(translator, corpus, translator->settings.max_tokens,
                  translator->prose && corpus->count >= FEWEST_PAIRS_TO_VARY);
}

void nn_dataset_free(nn_dataset *dataset)
{
    for (int i = 0; i < dataset->count; i++) {
        nn_sentence_free(dataset->examples[i].source);
        nn_sentence_free(dataset->examples[i].target);
    }
    g_free(dataset->examples);
    g_free(dataset);
}

nn_batch nn_pack_examples(int count, const nn_example examples[])
{
    nn_sentence *sources = ag_scratch(2 * sizeof *sources * count), *targets = sources + count;
    for (int i = 0; i < count; i++) {
        sources[i] = examples[i].source;
        targets[i] = examples[i].target;
    }
    return (nn_batch){nn_pack_sentences(count, sources), nn_pack_sentences(count, targets)};
}

double nn_target_tokens(int count, const nn_example examples[])
{
    double tokens = 0;
    for (int i = 0; i < count; i++)
        tokens += examples[i].target.length;
    return tokens;
}
