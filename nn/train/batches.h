/* A dataset, dealt into batches. */
#ifndef NN_TRAIN_BATCHES_H
#define NN_TRAIN_BATCHES_H

#include "nn/translator/dataset.h"

/* One pass over a dataset: batch i is the examples order[i * size] onwards. */
typedef struct {
    const nn_dataset *dataset;
    int size, count;     /* examples in a batch, and batches */
    int *order;          /* [dataset->count] */
    int *turns;          /* [count]: the order of the batches */
    nn_example *in_hand; /* [size] */
    bool varied;         /* the dataset has variations */
    uint64_t salt;       /* of this pass's variations */
} nn_batches;

/* Shuffles by the seed and the epoch, and puts sentences of similar length together. */
nn_batches *nn_batches_new(const nn_dataset *dataset, int size, int seed, int epoch);
void nn_batches_free(nn_batches *batches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_batches, nn_batches_free)

/* The examples of a batch, and their *count. They last until the next call. */
const nn_example *nn_batches_examples(const nn_batches *batches, int index, int *count);

/* The same, packed on the tape. */
nn_batch nn_batches_get(const nn_batches *batches, int index);

#endif
