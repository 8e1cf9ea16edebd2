/* Threads that each take a part of the batch through the whole model, on tapes of their own.
 *
 * A small model's ops take microseconds: too short to share out, when moving a number from one core
 * to another costs more than computing it. In lanes, only the finished gradients move. */
#ifndef NN_TRAIN_PARALLEL_THREADS_H
#define NN_TRAIN_PARALLEL_THREADS_H

#include "nn/translator/translator.h"

/* Lane 0 has the model itself. The others have twins: the same weights, but gradients of their own.
 */
typedef struct {
    int count;
    nn_model **models; /* [count] */
    GPtrArray *unused; /* the twins' own, untouched weights */
} nn_lanes;

/* A lane for each thread; or just one, for a model so large that its ops keep all threads busy. */
nn_lanes nn_lanes_new(const nn_translator *translator);
void nn_lanes_free(nn_lanes *lanes);

/* Calls work(job, lane) for all lanes at once, each with random numbers of its own, and then adds
 * the twins' gradients to the model's. Under an observer they take turns on this thread instead. */
void nn_lanes_run(const nn_lanes *lanes, int seed, void (*work)(void *job, int lane), void *job);

#endif
