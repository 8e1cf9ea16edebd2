#include "nn/translator/review.h"

#include <string.h>

#include "nn/text/prose.h"
#include "nn/translator/copying.h"
#include "nn/translator/writing.h"

/* What accounting for the whole source adds to a score, which is a log probability for each token.
 */
static const double FULL_ACCOUNT = 0.8;

/* A phrase of `size` tokens that stands `times` times, from position `first` to position `last`. */
typedef struct {
    int size, times, first, last;
} repeat;

/* The phrase that comes most often: back to back, or else anywhere. */
static repeat most_repeated(const int ids[], int length, int size, bool back_to_back)
{
    repeat most = {size, 1, 0, 0};
    for (int first = 0; first + size * most.times < length; first++) {
        repeat r = {size, 1, first, first};
        for (int at = first + size; at + size <= length; at++) {
            if (memcmp(ids + first, ids + at, size * sizeof *ids) == 0) {
                r = (repeat){size, r.times + 1, first, at};
                at += size - 1;
            } else if (back_to_back) {
                break;
            }
        }
        most = r.times > most.times ? r : most;
    }
    return most;
}

/* Keeps only the last time, and so goes on as the model did when it found its way out. */
static int cut(int ids[], int length, int size, bool back_to_back, int allowed)
{
    for (repeat r; (r = most_repeated(ids, length, size, back_to_back)).times > MAX(allowed, 2);) {
        int start = r.first + (back_to_back && allowed > 2 ? (allowed - 1) * size : 0);
        memmove(ids + start, ids + r.last, (length - r.last) * sizeof *ids);
        length -= r.last - start;
    }
    return length;
}

static int cut_circles(const nn_piece *source, int ids[], int length)
{
    g_autofree int *words = g_new(int, source->sentence.length);
    int count = 0, in_a_row = 1;
    for (int i = 0; source->tokens[i]; i++)
        if (nn_is_word(source->tokens[i]))
            words[count++] = source->sentence.ids[i];
    for (int size = 1; size <= 4; size++)
        in_a_row = MAX(in_a_row, most_repeated(words, count, size, true).times);
    int anywhere = MAX(in_a_row, most_repeated(words, count, 2, false).times);

    length = cut(ids, length, 1, true, in_a_row);
    length = cut(ids, length, 2, true, in_a_row);
    return cut(ids, length, 3, false, anywhere);
}

/* A gap accounts for one token that the model could not read. */
static double share_accounted_for(const nn_translator *translator, const nn_piece *source,
                                  const nn_hypothesis *found)
{
    g_autofree const char **cues = g_new(const char *, found->length);
    int gaps = 0, accounted = 0;
    for (int step = 0; step < found->length; step++) {
        const char *word = nn_target_token(translator, found->ids[step], source->tokens);
        cues[step] = json_string_value(json_object_get(translator->habits.cues, word));
        gaps += nn_is_gap(translator, found->ids[step]);
    }
    for (int position = 0; source->tokens[position]; position++) {
        bool carried = nn_is_carried(translator, source, position), cued = carried && gaps-- > 0;
        for (int step = 0; step < found->length && !carried && !cued; step++)
            cued = nn_cues_include(cues[step], source->tokens[position]);
        accounted += cued;
    }
    return (double)accounted / (source->sentence.length - 1);
}

void nn_review(const nn_translator *translator, const nn_piece *source, nn_search_result *result)
{
    for (int n = 0; translator->prose && n < result->count; n++) {
        nn_hypothesis found = result->hypotheses[n];
        found.length = cut_circles(source, found.ids, found.length);
        found.score += FULL_ACCOUNT * share_accounted_for(translator, source, &found);
        int place = n;
        for (; place > 0 && result->hypotheses[place - 1].score < found.score; place--)
            result->hypotheses[place] = result->hypotheses[place - 1];
        result->hypotheses[place] = found;
    }
}
