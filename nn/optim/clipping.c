#include "nn/optim/clipping.h"

#include <math.h>

#include "autograd/fast/maths.h"

enum { PARTS = 16, BLOCK = 2048 };

/* The array is summed in a fixed number of parts, so the rounding does not depend on the threads.
 */
typedef struct {
    const ag_real *x;
    size_t count;
    double sum[PARTS];
} squares;

AG_VECTORIZED static void sum_parts(void *job, int begin, int end)
{
    squares *s = job;
    size_t part_size = (s->count + PARTS * BLOCK - 1) / BLOCK / PARTS * BLOCK;
    for (int part = begin; part < end; part++) {
        double sum = 0;
        for (size_t at = part * part_size; at < (part + 1) * part_size && at < s->count;
             at += BLOCK)
            sum +=
                ag_dot(s->count - at < BLOCK ? s->count - at : BLOCK, s->x + at, 1, s->x + at, 1);
        s->sum[part] = sum;
    }
}

double nn_sum_of_squares(const ag_real *x, size_t count)
{
    squares job = {x, count, {0}};
    ag_parallel(PARTS, count / PARTS, sum_parts, &job);
    double sum = 0;
    for (int part = 0; part < PARTS; part++)
        sum += job.sum[part];
    return sum;
}

double nn_gradient_norm(const nn_parameters *parameters)
{
    double sum = 0;
    for (int i = 0; i < parameters->count; i++)
        if (!ag_is_read_only(parameters->tensors[i]))
            sum +=
                nn_sum_of_squares(parameters->tensors[i]->grad, ag_count(parameters->tensors[i]));
    return sqrt(sum);
}

double nn_clip_factor(double norm, double max_norm)
{
    return max_norm > 0 ? fmin(max_norm / norm, 1) : 1;
}
