#include "nn/translator/evaluate.h"

#include <string.h>

#include "nn/text/normalize.h"
#include "nn/translator/dataset.h"

static int shorter_first(const void *a, const void *b)
{
    return ((const nn_example *)a)->target.length - ((const nn_example *)b)->target.length;
}

static double mean_loss(const nn_translator *translator, const nn_corpus *corpus)
{
    g_autoptr(nn_dataset) dataset = nn_dataset_new(translator, corpus, NN_MAX_SENTENCE_TOKENS);
    /* Attention's memory grows with source times target, so long sentences take small batches. */
    int most_cells = 1;
    for (int i = 0; i < dataset->count; i++)
        most_cells = MAX(most_cells,
                         dataset->examples[i].source.length * dataset->examples[i].target.length);
    const int size = CLAMP(20000 / most_cells, 1, 32);
    if (dataset->count > 0)
        qsort(dataset->examples, dataset->count, sizeof *dataset->examples, shorter_first);

    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_mark start = ag_tape_mark();
    double sum = 0, tokens = 0;
    for (int i = 0; i < dataset->count; i += size) {
        nn_batch batch = nn_pack_examples(MIN(size, dataset->count - i), dataset->examples + i);
        ag_tensor *loss = nn_model_loss(translator->model, batch.source, batch.target);
        sum += ag_value(loss, 0) * (double)ag_count(batch.target.rows);
        tokens += ag_count(batch.target.rows);
        ag_tape_rewind(start, NULL, 0);
    }
    ag_set_mode(mode);
    return tokens > 0 ? sum / tokens : 0;
}

static void translate_items(nn_evaluation *evaluation, const nn_translator *translator,
                            nn_search_settings settings)
{
    const nn_items *items = evaluation->items;
    g_autofree const char **sources = g_new(const char *, items->count);
    g_autofree nn_translation *translations = g_new(nn_translation, items->count);
    for (int i = 0; i < items->count; i++)
        sources[i] = items->items[i].source;
    nn_translate_all(translator, items->count, sources, settings, translations);

    evaluation->translations = g_new0(char *, items->count + 1);
    for (int i = 0; i < items->count; i++) {
        evaluation->translations[i] = g_strdup(translations[i].texts[0]);
        if (translations[i].error && evaluation->too_long.count++ == 0)
            evaluation->too_long.first_line = items->items[i].line;
        nn_translation_clear(&translations[i]);
    }
}

char *nn_length_band_label(const nn_length_band *band)
{
    return band->longest == G_MAXINT ? g_strdup_printf("%d+", band->shortest)
                                     : g_strdup_printf("%d-%d", band->shortest, band->longest);
}

/* Texts too short for a 4-gram get BLEU 0 however right they are, so there chrF decides. */
static void measure_references(nn_evaluation *evaluation)
{
    static const int longest[NN_LENGTH_BANDS] = {5, 10, 15, 20, 30, 40, G_MAXINT};
    for (int band = 0; band < NN_LENGTH_BANDS; band++)
        evaluation->by_length[band] = (nn_length_band){.shortest = band ? longest[band - 1] + 1 : 1,
                                                       .longest = longest[band]};
    int too_short = 0, count = evaluation->items->count;
    evaluation->bands = g_new0(int, count);
    for (int i = 0; i < count; i++) {
        const char *reference = evaluation->items->items[i].references[0];
        g_auto(GStrv) tokens = nn_bleu_tokenize(reference, evaluation->bleu_settings);
        int length = g_strv_length(tokens);
        while (length > longest[evaluation->bands[i]])
            evaluation->bands[i]++;
        evaluation->by_length[evaluation->bands[i]].sentences++;
        too_short += length < NN_BLEU_ORDER;
    }
    evaluation->metric = 2 * too_short > count ? NN_CHRF : NN_BLEU;
}

nn_tally nn_evaluation_total(const nn_evaluation *evaluation, int band)
{
    nn_tally total = {0};
    for (int i = 0; i < evaluation->items->count; i++)
        if (band == NN_ALL_LENGTHS || evaluation->bands[i] == band)
            nn_tally_add(&total, &evaluation->tallies[i]);
    return total;
}

void nn_evaluation_score(nn_evaluation *evaluation, bool caseless)
{
    const nn_items *items = evaluation->items;
    evaluation->caseless = caseless;
    for (int i = 0; i < items->count; i++)
        evaluation->tallies[i] =
            nn_tally_of(evaluation->translations[i], items->items[i].references,
                        evaluation->bleu_settings, caseless);
    for (int band = 0; band < NN_LENGTH_BANDS; band++) {
        nn_tally total = nn_evaluation_total(evaluation, band);
        evaluation->by_length[band].bleu = nn_tally_score(&total, NN_BLEU);
    }
    nn_tally total = nn_evaluation_total(evaluation, NN_ALL_LENGTHS);
    evaluation->bleu = nn_tally_score(&total, NN_BLEU);
    evaluation->chrf = nn_tally_score(&total, NN_CHRF);
    evaluation->exact = nn_tally_score(&total, NN_EXACT) / 100;
    /* The loss only breaks ties, as between the zeros that BLEU starts with. */
    evaluation->merit = nn_tally_score(&total, evaluation->metric) - 1e-6 * evaluation->loss;
}

static bool writes_no_capitals(const nn_translator *translator)
{
    g_auto(GStrv) capitals = nn_translator_tokenize(translator, NN_TARGET, "A The");
    g_auto(GStrv) small = nn_translator_tokenize(translator, NN_TARGET, "A the");
    return g_strv_equal((const char *const *)capitals, (const char *const *)small);
}

nn_evaluation *nn_evaluate(const nn_translator *translator, const nn_corpus *corpus,
                           nn_search_settings settings)
{
    nn_evaluation *evaluation = g_new0(nn_evaluation, 1);
    evaluation->items = nn_corpus_items(corpus);
    g_autofree const char **targets = nn_corpus_sample(corpus, NN_TARGET);
    evaluation->bleu_settings =
        (nn_bleu_settings){.tokenizer = nn_bleu_tokenizer_for(targets), .lowercase = true};
    evaluation->tallies = g_new(nn_tally, evaluation->items->count);
    evaluation->loss = mean_loss(translator, corpus);
    translate_items(evaluation, translator, settings);
    measure_references(evaluation);
    nn_evaluation_score(evaluation, writes_no_capitals(translator));
    return evaluation;
}

void nn_evaluation_free(nn_evaluation *evaluation)
{
    nn_items_free(evaluation->items);
    g_strfreev(evaluation->translations);
    g_free(evaluation->tallies);
    g_free(evaluation->bands);
    g_free(evaluation);
}

/* Single letters, marks and BPE's ‹bytes› say nothing: a Chinese vocabulary has them too. */
static bool is_chinese_vocab(const nn_vocab *vocab)
{
    int chinese = 0, other_words = 0;
    for (int id = NN_SPECIAL_TOKENS; id < MIN(nn_vocab_size(vocab), 500); id++) {
        const char *token = nn_vocab_token(vocab, id);
        if (nn_is_chinese(token))
            chinese++;
        else if (g_utf8_strlen(token, -1) > 1 && !strstr(token, "‹"))
            other_words++;
    }
    return chinese > other_words;
}

/* How badly the model's `side` suits the corpus's `column`: its tokens, an unknown one counting as
 * its bytes. Subwords know every token of any language, but need more of them for a foreign one. */
static long spelling_cost(const nn_translator *translator, nn_side side, const nn_corpus *corpus,
                          nn_side column)
{
    g_autofree const char **sample = nn_corpus_sample(corpus, column);
    long cost = 0;
    for (int i = 0; sample[i] && i < 100; i++) {
        g_auto(GStrv) tokens = nn_translator_tokenize(translator, side, sample[i]);
        for (char **token = tokens; *token; token++)
            cost += 1 + (nn_vocab_id(translator->vocab[side], *token) == NN_UNK) * strlen(*token);
    }
    return cost;
}

bool nn_corpus_is_backwards(const nn_corpus *corpus, const nn_translator *translator)
{
    int model_runs = is_chinese_vocab(translator->vocab[NN_SOURCE]) -
                     is_chinese_vocab(translator->vocab[NN_TARGET]);
    int corpus_runs =
        nn_corpus_is_chinese(corpus, NN_SOURCE) - nn_corpus_is_chinese(corpus, NN_TARGET);
    if (model_runs && corpus_runs)
        return model_runs != corpus_runs;
    long as_it_is = 0, swapped = 0;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        as_it_is += spelling_cost(translator, side, corpus, side);
        swapped += spelling_cost(translator, side, corpus, !side);
    }
    return swapped < 0.65 * as_it_is;
}
