/* A corpus as ids. */
#ifndef NN_TRANSLATOR_DATASET_H
#define NN_TRANSLATOR_DATASET_H

#include "nn/translator/variations.h"

typedef struct {
    nn_example *examples; /* [count] */
    int count;
    nn_skipped too_long;       /* the pairs left out for having a side of more than max_tokens */
    nn_variations *variations; /* or NULL */
} nn_dataset;

nn_dataset *nn_dataset_new(const nn_translator *translator, const nn_corpus *corpus,
                           int max_tokens);

/* The same, and for prose with variations, which its batches then show. */
nn_dataset *nn_dataset_for_training(const nn_translator *translator, const nn_corpus *corpus);

void nn_dataset_free(nn_dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_dataset, nn_dataset_free)

typedef struct {
    nn_sequences source, target;
} nn_batch;

/* Packs examples on the tape: see nn/layers/sequences.h. */
nn_batch nn_pack_examples(int count, const nn_example examples[]);

/* How many tokens their targets have, with <eos>. */
double nn_target_tokens(int count, const nn_example examples[]);

#endif
