#include "nn/translator/circles.h"

#include <string.h>

#include "nn/text/prose.h"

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

int nn_cut_circles(const nn_translator *translator, const nn_piece *source, int ids[], int length)
{
    if (!translator->prose)
        return length;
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
