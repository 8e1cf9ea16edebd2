#include "nn/inspect/neighbours.h"

#include <math.h>

#include "nn/inspect/inspection.h"

static double dot(const ag_real *a, const ag_real *b, size_t width)
{
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static int nearer_first(const void *a, const void *b)
{
    const nn_neighbour *first = a, *second = b;
    return (first->similarity < second->similarity) - (first->similarity > second->similarity);
}

GArray *nn_neighbours(const nn_translator *translator, nn_side side, int id, int count)
{
    const ag_tensor *table = nn_embedding_table(translator->model, side); /* [words, width] */
    const int words = nn_vocab_size(translator->vocab[side]);
    if (ag_size(table, 0) < words)
        ag_fail("%s has %d rows, for %d tokens", table->name, ag_size(table, 0), words);
    const size_t width = ag_count(table) / ag_size(table, 0);
    const ag_real *a = table->data + id * width;
    const double length = sqrt(dot(a, a, width));

    GArray *found = g_array_new(FALSE, FALSE, sizeof(nn_neighbour));
    for (int other = NN_SPECIAL_TOKENS; other < words; other++) {
        const ag_real *b = table->data + other * width;
        nn_neighbour neighbour = {other, dot(a, b, width) / (length * sqrt(dot(b, b, width)))};
        if (other != id && isfinite(neighbour.similarity)) /* zeros point nowhere */
            g_array_append_val(found, neighbour);
    }
    g_array_sort(found, nearer_first);
    return g_array_set_size(found, MIN((int)found->len, count));
}
