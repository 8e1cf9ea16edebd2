#include "autograd/random.h"

#include <math.h>

#include "autograd/context.h"
#include "autograd/parameter.h"
#include "autograd/scope.h"

static thread_local uint64_t period; /* changes when the scopes' counts of draws must restart */

void ag_seed(uint64_t seed)
{
    ag_context context = ag_get_context();
    context.seed = seed;
    ag_set_context(context);
    ag_set_step(0);
}

void ag_set_step(uint64_t step)
{
    ag_context context = ag_get_context();
    context.step = step;
    ag_set_context(context);
    period++;
}

uint64_t ag_get_step(void)
{
    return ag_get_context().step;
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t ag_random_bits(ag_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

ag_random ag_random_new(void)
{
    ag_scope *scope = ag_current_scope();
    if (scope->draws_period != period) {
        scope->draws_period = period;
        scope->draws = 0;
    }
    const uint64_t key[] = {ag_get_step(), scope->hash, scope->draws++};
    ag_random random = {ag_get_context().seed};
    for (int i = 0; i < 3; i++)
        random.state = ag_random_bits(&random) ^ key[i];
    return (ag_random){ag_random_bits(&random)};
}

double ag_random_uniform(ag_random *random)
{
    return (double)(ag_random_bits(random) >> 11) * 0x1p-53;
}

int ag_random_below(ag_random *random, int limit)
{
    return (int)(ag_random_uniform(random) * limit);
}

void ag_random_shuffle(ag_random *random, int *items, int count)
{
    for (int i = count - 1; i > 0; i--) {
        int j = ag_random_below(random, i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

/* Returns the number of elements. */
static size_t prepare_to_fill(ag_tensor *x)
{
    ag_require_alive("fill", x);
    if (!ag_is_dense(x))
        ag_fail("fill: the tensor is a view with gaps; fill its base");
    if (ag_is_parameter(x->base))
        ag_parameter_changed(x->base);
    return ag_count(x);
}

ag_tensor *ag_fill_uniform(ag_tensor *x, double bound)
{
    ag_random random = ag_random_new();
    for (size_t i = 0, count = prepare_to_fill(x); i < count; i++)
        x->data[i] = (2 * ag_random_uniform(&random) - 1) * bound;
    return x;
}

/* The Box-Muller transform. */
ag_tensor *ag_fill_normal(ag_tensor *x, double deviation)
{
    ag_random random = ag_random_new();
    for (size_t i = 0, count = prepare_to_fill(x); i < count; i++) {
        double radius = sqrt(-2 * log(1 - ag_random_uniform(&random)));
        x->data[i] = deviation * radius * cos(2 * M_PI * ag_random_uniform(&random));
    }
    return x;
}
