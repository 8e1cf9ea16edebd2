/* A batch's gradient is the sum of its examples' gradients. So a batch can be shared out among
 * machines, and on each among threads: the workers. Each takes its share through the whole model,
 * on a tape of its own.
 *
 * A small model's ops take microseconds: too short to share out, when moving a number from one core
 * to another costs more than computing it. Between workers, only the finished gradients move. */
#ifndef NN_TRAIN_PARALLEL_WORKERS_H
#define NN_TRAIN_PARALLEL_WORKERS_H

#include "autograd/stand_ins.h"
#include "nn/train/parallel/team.h"
#include "nn/translator/dataset.h"

typedef struct {
    const nn_parameters *parameters;
    int count;
    ag_stand_ins *stand_ins; /* [count]; worker 0 has none, and uses the parameters themselves */
    double most_cost;        /* see pieces.h */
    const nn_team *team;     /* NULL on one machine */
} nn_workers;

/* A worker for each thread; or just one, for a model so large that its ops keep all threads busy.
 */
nn_workers nn_workers_new(const nn_translator *translator, const nn_dataset *dataset);
void nn_workers_free(nn_workers *workers);

/* Adds the gradient of `share` times the examples' mean loss to the parameters, and returns that
 * product. */
typedef double nn_gradient_function(const void *job, int count, const nn_example examples[],
                                    double share);

/* Does what find(job, count, examples, 1) would, by calling it on pieces of the examples, each with
 * its share of their target tokens. */
double nn_share_out(const nn_workers *workers, nn_gradient_function *find, const void *job,
                    int count, const nn_example examples[]);

#endif
