#include "nn/translator/dataset.h"

#include "nn/translator/copying.h"
#include "nn/translator/placeholders.h"
#include "nn/translator/variations.h"

/* A smaller corpus has no example to spare for a variation. */
enum { FEWEST_PAIRS_TO_VARY = 1000 };

typedef struct {
    const nn_translator *translator;
    const nn_corpus *corpus;
    nn_example *examples; /* [pairs] */
} encoding;

static nn_example encode_pair(const nn_translator *translator, const nn_pair *pair)
{
    g_auto(GStrv) tokens = NULL;
    nn_sentence source = nn_encode_source(translator, pair->source, &tokens);
    if (!translator->placeholders)
        return (nn_example){source, nn_encode_target(translator, pair->target, tokens, NULL)};

    g_auto(GStrv) target_tokens = NULL;
    nn_sentence target = nn_translator_encode(translator, NN_TARGET, pair->target, &target_tokens);
    nn_tokens matched = {target_tokens, (int *)target.ids, target.length};
    nn_match_placeholders(translator, tokens, (int *)source.ids, &matched);
    return (nn_example){source, {matched.ids, matched.length}};
}

static void encode_range(void *job, int begin, int end)
{
    const encoding *e = job;
    for (int i = begin; i < end; i++)
        e->examples[i] = encode_pair(e->translator, &e->corpus->pairs[i]);
}

nn_dataset *nn_dataset_new(const nn_translator *translator, const nn_corpus *corpus, int max_tokens)
{
    nn_dataset *dataset = g_new0(nn_dataset, 1);
    dataset->examples = g_new(nn_example, corpus->count);
    ag_parallel(corpus->count, NN_SENTENCE_COST, encode_range,
                &(encoding){translator, corpus, dataset->examples});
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

nn_dataset *nn_dataset_for_training(const nn_translator *translator, const nn_corpus *corpus)
{
    nn_dataset *dataset = nn_dataset_new(translator, corpus, translator->settings.max_tokens);
    if ((translator->prose && dataset->count >= FEWEST_PAIRS_TO_VARY) ||
        translator->settings.typos > 0)
        dataset->variations = nn_variations_new(translator, dataset->examples, dataset->count);
    return dataset;
}

void nn_dataset_free(nn_dataset *dataset)
{
    for (int i = 0; i < dataset->count; i++) {
        nn_sentence_free(dataset->examples[i].source);
        nn_sentence_free(dataset->examples[i].target);
    }
    g_clear_pointer(&dataset->variations, nn_variations_free);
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
