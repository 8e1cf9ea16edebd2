/* A corpus as ids, dealt into batches. */
#ifndef NN_TRANSLATOR_DATASET_H
#define NN_TRANSLATOR_DATASET_H

#include "nn/translator/translator.h"

typedef struct {
    nn_sentence source, target;
} nn_example;

typedef struct {
    nn_example *examples; /* [count] */
    int count;
    nn_skipped too_long; /* the pairs left out for having a side of more than max_tokens */
} nn_dataset;

nn_dataset *nn_dataset_new(const nn_translator *translator, const nn_corpus *corpus,
                           int max_tokens);

/* The same, but for prose some pairs are varied, by the seed, to look more like what people type:
 * a source loses its final stop, or a word becomes a placeholder on both sides. */
nn_dataset *nn_dataset_for_training(const nn_translator *translator, const nn_corpus *corpus);

void nn_dataset_free(nn_dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_dataset, nn_dataset_free)

/* One pass over a dataset: batch i is the examples order[i * size] onwards. */
typedef struct {
    const nn_dataset *dataset;
    int size, count; /* examples in a batch, and batches */
    int *order;      /* [dataset->count] */
    int *turns;      /* [count]: the order of the batches */
} nn_batches;

/* Shuffles by the seed and the epoch, and puts sentences of similar length together. */
nn_batches *nn_batches_new(const nn_dataset *dataset, int size, int seed, int epoch);
void nn_batches_free(nn_batches *batches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_batches, nn_batches_free)

typedef struct {
    nn_sequences source, target;
} nn_batch;

/* Packs a batch on the tape. */
nn_batch nn_batches_get(const nn_batches *batches, int index);

#endif
