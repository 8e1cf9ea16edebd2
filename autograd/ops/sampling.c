/* Random tensors. Each element is a hash of a key and its index, so the loop vectorizes and its
 * result is the same on any number of threads. */
#include "autograd/fast/maths.h"
#include "autograd/fast/parallel.h"
#include "autograd/ops/ops.h"
#include "autograd/random.h"
#include "autograd/tape.h"

typedef struct {
    ag_tensor *y;
    uint64_t key;
} draw;

/* MurmurHash3's final mix: each bit of the input flips about half of the output's. */
AG_INLINE uint32_t mix(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return bits ^ bits >> 16;
}

AG_VECTORIZED static void bernoulli_range(void *job, int begin, int end)
{
    const draw *d = job;
    const uint32_t low = d->key, high = d->key >> 32;
    const int32_t threshold = d->y->inputs[0]->data[0] * (1 << 24);
    const ag_real value = d->y->attributes.constant;
    ag_real *restrict y = d->y->data;
    for (int i = begin; i < end; i++)
        y[i] = (int32_t)(mix(mix(i + low) ^ high) >> 8) < threshold ? value : 0;
}

static void bernoulli_forward(ag_tensor *y)
{
    ag_random random = ag_random_new();
    ag_parallel(ag_count(y), 2, bernoulli_range, &(draw){y, ag_random_bits(&random)});
}

ag_tensor *ag_bernoulli(ag_shape shape, ag_real probability, ag_real value)
{
    static const ag_op op = {.name = "bernoulli", .forward = bernoulli_forward};
    return ag_apply(&op, shape, 1, (ag_tensor *[]){ag_scalar(probability)},
                    (ag_attributes){.constant = value});
}
