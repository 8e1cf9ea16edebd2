#include "nn/text/chrf.h"

#include <stdlib.h>

#include "nn/text/normalize.h"

static char **words_of(const char *text, bool lowercase)
{
    g_autofree char *cased = lowercase ? nn_lowercase(text) : g_strdup(text);
    return nn_split_on_spaces(cased);
}

/* The characters from one place in a sentence, then zeros. Its first n are an n-gram. */
typedef struct {
    gunichar characters[NN_CHRF_ORDER];
} window;

static int compare_ngrams(const window *a, const window *b, int n)
{
    for (int i = 0; i < n; i++)
        if (a->characters[i] != b->characters[i])
            return a->characters[i] < b->characters[i] ? -1 : 1;
    return 0;
}

static int compare_windows(const void *a, const void *b)
{
    return compare_ngrams(a, b, NN_CHRF_ORDER);
}

/* A window for each character. Sorting them sorts the n-grams of every order at once. */
static window *sorted_windows(const char *text, bool lowercase, long *length)
{
    g_auto(GStrv) words = words_of(text, lowercase);
    g_autofree char *joined = g_strjoinv("", words);
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(joined, -1, length);
    window *windows = g_new0(window, *length + 1);
    for (long start = 0; start < *length; start++)
        for (int i = 0; i < NN_CHRF_ORDER && start + i < *length; i++)
            windows[start].characters[i] = characters[start + i];
    qsort(windows, *length, sizeof *windows, compare_windows);
    return windows;
}

static nn_chrf_counts count_sentence(const char *hypothesis, const char *reference, bool lowercase)
{
    long our_length = 0, their_length = 0;
    g_autofree window *ours = sorted_windows(hypothesis, lowercase, &our_length);
    g_autofree window *theirs = sorted_windows(reference, lowercase, &their_length);
    nn_chrf_counts counts = {0};
    /* As in sacreBLEU, an order that the reference is too short for is not held against us. */
    for (int n = 1; n <= NN_CHRF_ORDER && n <= their_length; n++) {
        counts.in_hypothesis[n - 1] = MAX(our_length - n + 1, 0);
        counts.in_reference[n - 1] = their_length - n + 1;
        /* Walking both lists in step uses each n-gram for one match at most. */
        for (long i = 0, j = 0; i < our_length && j < their_length;) {
            int order = compare_ngrams(&ours[i], &theirs[j], n);
            counts.matches[n - 1] += order == 0 && ours[i].characters[n - 1];
            i += order <= 0;
            j += order >= 0;
        }
    }
    return counts;
}

void nn_chrf_add(nn_chrf_counts *counts, const char *hypothesis, const char *const *references,
                 bool lowercase)
{
    nn_chrf_counts best = {0};
    for (int i = 0; references[i]; i++) {
        nn_chrf_counts these = count_sentence(hypothesis, references[i], lowercase);
        if (i == 0 || nn_chrf_score(&these) > nn_chrf_score(&best))
            best = these;
    }
    for (int n = 0; n < NN_CHRF_ORDER; n++) {
        counts->matches[n] += best.matches[n];
        counts->in_hypothesis[n] += best.in_hypothesis[n];
        counts->in_reference[n] += best.in_reference[n];
    }
}

double nn_chrf_score(const nn_chrf_counts *counts)
{
    if (counts->matches[0] == 0)
        return 0;
    double precision = 0, recall = 0;
    int n = 0;
    for (; n < NN_CHRF_ORDER && counts->in_hypothesis[n] > 0; n++) {
        precision += (double)counts->matches[n] / counts->in_hypothesis[n];
        recall += (double)counts->matches[n] / counts->in_reference[n];
    }
    precision /= n;
    recall /= n;
    return 100 * (5 * precision * recall / (4 * precision + recall));
}

bool nn_is_exact_match(const char *hypothesis, const char *const *references, bool lowercase)
{
    g_auto(GStrv) ours = words_of(hypothesis, lowercase);
    for (; *references; references++) {
        g_auto(GStrv) theirs = words_of(*references, lowercase);
        if (g_strv_equal((const char *const *)ours, (const char *const *)theirs))
            return true;
    }
    return false;
}
