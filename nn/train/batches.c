#include "nn/train/batches.h"

#include "nn/translator/variations.h"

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
    *batches = (nn_batches){dataset,
                            size,
                            (dataset->count + size - 1) / size,
                            NULL,
                            NULL,
                            g_new0(nn_example, size),
                            dataset->variations != NULL,
                            0};
    batches->order = shuffled_numbers(&random, dataset->count);
    batches->turns = shuffled_numbers(&random, batches->count);
    batches->salt = ag_random_bits(&random);
    for (int start = 0, pool = BATCHES_IN_A_POOL * size; start < dataset->count; start += pool)
        g_qsort_with_data(batches->order + start, MIN(pool, dataset->count - start), sizeof(int),
                          longer_first, dataset->examples);
    return batches;
}

/* Variations belong to the batch, and plain examples to the dataset. */
static void let_go(nn_example *example)
{
    nn_sentence_free(example->source);
    nn_sentence_free(example->target);
}

void nn_batches_free(nn_batches *batches)
{
    for (int i = 0; batches->varied && i < batches->size; i++)
        let_go(&batches->in_hand[i]);
    g_free(batches->order);
    g_free(batches->turns);
    g_free(batches->in_hand);
    g_free(batches);
}

const nn_example *nn_batches_examples(const nn_batches *batches, int index, int *count)
{
    int start = batches->turns[index] * batches->size;
    *count = MIN(batches->size, batches->dataset->count - start);
    for (int i = 0; i < *count; i++) {
        const int example = batches->order[start + i];
        if (batches->varied) {
            let_go(&batches->in_hand[i]);
            batches->in_hand[i] = nn_vary(batches->dataset->variations, example,
                                          &(ag_random){batches->salt + example});
        } else {
            batches->in_hand[i] = batches->dataset->examples[example];
        }
    }
    return batches->in_hand;
}

nn_batch nn_batches_get(const nn_batches *batches, int index)
{
    int count;
    const nn_example *examples = nn_batches_examples(batches, index, &count);
    return nn_pack_examples(count, examples);
}
