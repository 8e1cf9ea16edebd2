#include "nn/train/batches.h"

/* Lengths are sorted within this many batches' worth of shuffled pairs: enough to make a batch's
 * lengths alike, while its members still change from epoch to epoch. */
enum { BATCHES_IN_A_POOL = 50 };

static int longer_first(const void *a, const void *b, void *examples)
{
    const nn_example *first = (nn_example *)examples + *(const int *)a;
    const nn_example *second = (nn_example *)examples + *(const int *)b;
    int difference = second->target.length - first->target.length;
    return difference ? difference : second->source.length - first->source.length;
}

static int *shuffled_numbers(ag_random *random, int count)
{
    int *numbers = g_new(int, count);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    ag_random_shuffle(random, numbers, count);
    return numbers;
}

nn_batches *nn_batches_new(const nn_dataset *dataset, int size, int seed, int epoch)
{
    ag_random random = {(uint64_t)seed << 32 | (uint32_t)epoch};
    nn_batches *batches = g_new(nn_batches, 1);
    *batches = (nn_batches){dataset, size, (dataset->count + size - 1) / size,
                            NULL,    NULL, g_new(nn_example, size)};
    batches->order = shuffled_numbers(&random, dataset->count);
    batches->turns = shuffled_numbers(&random, batches->count);
    for (int start = 0, pool = BATCHES_IN_A_POOL * size; start < dataset->count; start += pool)
        g_qsort_with_data(batches->order + start, MIN(pool, dataset->count - start), sizeof(int),
                          longer_first, dataset->examples);
    return batches;
}

void nn_batches_free(nn_batches *batches)
{
    g_free(batches->order);
    g_free(batches->turns);
    g_free(batches->in_hand);
    g_free(batches);
}

const nn_example *nn_batches_examples(const nn_batches *batches, int index, int *count)
{
    int start = batches->turns[index] * batches->size;
    *count = MIN(batches->size, batches->dataset->count - start);
    for (int i = 0; i < *count; i++)
        batches->in_hand[i] = batches->dataset->examples[batches->order[start + i]];
    return batches->in_hand;
}

nn_batch nn_batches_get(const nn_batches *batches, int index)
{
    int count;
    const nn_example *examples = nn_batches_examples(batches, index, &count);
    return nn_pack_examples(count, examples);
}
