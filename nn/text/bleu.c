#include "nn/text/bleu.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "nn/text/language.h"

nn_bleu_tokenizer nn_bleu_tokenizer_for(const char *const references[])
{
    GUnicodeScript script = nn_script_of(references);
    if (script == G_UNICODE_SCRIPT_HAN)
        return NN_BLEU_ZH;
    bool has_words = nn_script_has_spaces(script) && !nn_are_single_words(references);
    return has_words ? NN_BLEU_13A : NN_BLEU_CHAR;
}

/* How often one of the hypothesis's n-grams occurs. */
typedef struct {
    int order;
    int in_hypothesis, in_this_reference, most_in_a_reference;
} ngram_count;

/* The n-gram's text, which is its key in the table. */
static const char *ngram_text(GString *buffer, char **tokens, int order)
{
    g_string_truncate(buffer, 0);
    for (int i = 0; i < order; i++)
        g_string_append_c(g_string_append(buffer, tokens[i]), ' ');
    return buffer->str;
}

/* Counts the n-grams of a hypothesis, or those of a reference that the hypothesis also has. Returns
 * the sentence's length. */
static int count_ngrams(GHashTable *ngrams, const char *sentence, bool is_hypothesis,
                        nn_bleu_settings settings)
{
    g_auto(GStrv) tokens = nn_bleu_tokenize(sentence, settings);
    g_autoptr(GString) buffer = g_string_new(NULL);
    int length = g_strv_length(tokens);
    for (int order = 1; order <= NN_BLEU_ORDER; order++) {
        for (int start = 0; start + order <= length; start++) {
            const char *text = ngram_text(buffer, tokens + start, order);
            ngram_count *ngram = g_hash_table_lookup(ngrams, text);
            if (!ngram && is_hypothesis) {
                ngram = g_new0(ngram_count, 1);
                ngram->order = order;
                g_hash_table_insert(ngrams, g_strdup(text), ngram);
            }
            if (is_hypothesis)
                ngram->in_hypothesis++;
            else if (ngram)
                ngram->in_this_reference++;
        }
    }
    return length;
}

static void finish_reference([[maybe_unused]] void *text, void *value, [[maybe_unused]] void *data)
{
    ngram_count *ngram = value;
    ngram->most_in_a_reference = MAX(ngram->most_in_a_reference, ngram->in_this_reference);
    ngram->in_this_reference = 0;
}

/* Clipping: "the the the" earns only as many matches as one reference has "the". */
static void add_clipped([[maybe_unused]] void *text, void *value, void *data)
{
    const ngram_count *ngram = value;
    nn_bleu_counts *counts = data;
    counts->totals[ngram->order - 1] += ngram->in_hypothesis;
    counts->matches[ngram->order - 1] += MIN(ngram->in_hypothesis, ngram->most_in_a_reference);
}

void nn_bleu_add(nn_bleu_counts *counts, const char *hypothesis, const char *const *references,
                 nn_bleu_settings settings)
{
    g_autoptr(GHashTable) ngrams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int length = count_ngrams(ngrams, hypothesis, true, settings);
    int closest = 0; /* the reference length nearest to it; of two, the shorter */
    for (int i = 0; references[i]; i++) {
        int candidate = count_ngrams(ngrams, references[i], false, settings);
        g_hash_table_foreach(ngrams, finish_reference, NULL);
        int gain = abs(closest - length) - abs(candidate - length);
        if (i == 0 || gain > 0 || (gain == 0 && candidate < closest))
            closest = candidate;
    }
    g_hash_table_foreach(ngrams, add_clipped, counts);
    counts->hypothesis_length += length;
    counts->reference_length += closest;
}

/* Precision alone would reward saying little: BP = min(1, exp(1 - reference / hypothesis)). */
static double brevity_penalty(long hypothesis_length, long reference_length)
{
    if (hypothesis_length >= reference_length)
        return 1;
    return hypothesis_length ? exp(1 - (double)reference_length / hypothesis_length) : 0;
}

const char *nn_bleu_why_zero(const nn_bleu_counts *counts, nn_bleu_settings settings)
{
    if (counts->matches[0] == 0)
        return "no token matches a reference";
    if (counts->totals[NN_BLEU_ORDER - 1] == 0 && !settings.effective_order)
        return "no translation has the four tokens that a 4-gram needs";
    for (int n = 0; n < NN_BLEU_ORDER; n++)
        if (settings.unsmoothed && counts->totals[n] > 0 && counts->matches[n] == 0)
            return "n-grams of some length never match, and there is no smoothing";
    return NULL;
}

nn_bleu nn_bleu_score(const nn_bleu_counts *counts, nn_bleu_settings settings)
{
    nn_bleu bleu = {.brevity_penalty =
                        brevity_penalty(counts->hypothesis_length, counts->reference_length)};
    if (counts->matches[0] == 0)
        return bleu;
    double product = 1, smoothed_match = settings.unsmoothed ? 0 : 1;
    int orders = 0;
    for (; orders < NN_BLEU_ORDER && counts->totals[orders] > 0; orders++) {
        double matches = counts->matches[orders];
        if (matches == 0)
            matches = smoothed_match /= 2;
        bleu.precisions[orders] = 100 * matches / counts->totals[orders];
        product *= matches / counts->totals[orders];
    }
    if (orders == NN_BLEU_ORDER || settings.effective_order)
        bleu.score = 100 * bleu.brevity_penalty * pow(product, 1.0 / orders);
    return bleu;
}

double nn_sentence_bleu(const char *hypothesis, const char *const *references,
                        nn_bleu_settings settings)
{
    nn_bleu_counts counts = {0};
    nn_bleu_add(&counts, hypothesis, references, settings);
    /* Unlike sacreBLEU, NLTK takes an order that the sentence is too short for as one miss. */
    for (int n = 0; n < NN_BLEU_ORDER && !settings.effective_order; n++)
        counts.totals[n] = MAX(counts.totals[n], 1);
    return nn_bleu_score(&counts, settings).score;
}
